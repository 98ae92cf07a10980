"""The HTML report, in Chromium."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from tests.e2e.audit.checkout import OPEN, TEN, UP_TO_N, function

HOSTILE = "</script><img src=x onerror=document.title=1><!--"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    for flag in ["--headless", "--disable-gpu", "--no-first-run", *QUIET, *as_root]:
        options.add_argument(flag)
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


def show(browser, checkout, *arguments, status):
    done = checkout.scev(*arguments, "--format", "html", cwd=checkout.root)
    assert done.returncode == status, done.stderr
    checkout.write({"page.html": done.stdout})
    browser.get((checkout.root / "page.html").as_uri())


def texts(browser, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(it => it.textContent)"
    return browser.execute_script(script, selector)


def test_the_table_sorts_filters_and_leads_to_the_source_by_keyboard(browser, checkout):
    checkout.write({"a.c": function(TEN, "// scevd: bound 3 a guess", OPEN, OPEN)})
    show(browser, checkout, "audit", "a.c", "--max", "10", status=1)
    assert "at most 10" in texts(browser, "dd")[-1]
    assert texts(browser, "#loops td:first-child") == ["failed", "declared", "proved"]
    browser.find_element(By.XPATH, "//*[@id='loops']//button[.='Place']").send_keys(Keys.ENTER)
    assert texts(browser, "#loops a") == ["a.c:3", "a.c:5", "a.c:6"]
    browser.find_element(By.CSS_SELECTOR, "#loops input").send_keys("a.c:5")
    browser.find_element(By.CSS_SELECTOR, "#loops a").send_keys(Keys.ENTER)
    assert texts(browser, "#loops a") == ["a.c:5"]
    assert browser.switch_to.active_element.get_attribute("data-line") == "5"
    assert "by the same amount on each trip" in texts(browser, ".note")[0]
    assert "bound 3 (a guess)" in texts(browser, "#premises td")


def test_users_text_stays_text(browser, checkout):
    source = function(f"// scevd: accept {HOSTILE}", OPEN).encode() + b"// caf\xe9\r\n"
    checkout.write({"<b>é .c": source})
    show(browser, checkout, "audit", "<b>é .c", status=0)
    assert texts(browser, "img, b") == []
    assert HOSTILE in texts(browser, ".line")[2]
    assert texts(browser, "#loops a") == ["<b>é .c:4"]


def test_the_picture_gives_each_part_its_share(browser, checkout):
    entry = "void entry(void) { f(30); f(10); }"
    checkout.write({"a.c": function(UP_TO_N) + entry})
    show(browser, checkout, "work", "a.c", status=0)
    (figure,) = browser.find_elements(By.TAG_NAME, "figure")
    heavy, light = (it.size["width"] for it in figure.find_elements(By.CSS_SELECTOR, ".bar.call"))
    assert heavy / light == pytest.approx(3, rel=0.05)
    assert texts(browser, "#loops td:first-child") == ["exact"]


def test_a_long_report_starts_short_and_prints_whole(browser, checkout):
    checkout.write({"a.c": "".join(function(*[TEN] * 10, name=f"f{i}") for i in range(25))})
    show(browser, checkout, "audit", "a.c", status=0)
    assert len(texts(browser, "#loops a")) == 200
    browser.execute_script("dispatchEvent(new Event('beforeprint'))")
    assert len(texts(browser, "#loops a")) == len(texts(browser, ".note")) == 250
