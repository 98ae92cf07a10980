"""The work of calls in an editor."""

import pytest

from tests.support.daemon import wait_for
from tests.support.editor import MARKDOWN, diagnostics, hover_text, labels, received, span

LENSES = {**MARKDOWN, "workspace": {"codeLens": {"refreshSupport": True}}}
TEXT = """#include <string.h>
int sum;
static void row(unsigned n) { for (unsigned i = 0; i < n; i++) sum++; }
void triangle(unsigned n) { for (unsigned i = 0; i < n; i++) row(i); }
void frame(void) { /* \N{GRINNING FACE} */ triangle(64); }
int letters(char *s) { int all = 0; for (size_t i = 0; i < strlen(s); i++) all++; return all; }
"""


@pytest.fixture
def opened(editor, tmp_path):
    return lambda **settings: editor(LENSES, **settings).open(
        TEXT, (tmp_path / "a.c").as_uri(), "c"
    )


def work_lenses(document):
    lenses = document.ask("textDocument/codeLens")
    titles = {it["range"]["start"]["line"]: it["command"]["title"] for it in lenses}
    return {line: title for line, title in titles.items() if title.startswith("O(")}


def test_the_lens_comes_after_the_hints_and_follows_edits(opened):
    document = opened()
    assert labels(document)
    lenses = wait_for(lambda: work_lenses(document))
    assert lenses[3] == "O(n²) · ≤ n * (n + 1) / 2 trips"
    assert lenses[4] == "O(1) · ≤ 2080 trips"
    assert received(document.client, "workspace/codeLens/refresh")
    document.replace("64", "10")
    assert wait_for(lambda: work_lenses(document))[4] == "O(1) · ≤ 55 trips"


def test_a_hover_on_a_call_has_its_arguments_put_in(opened):
    document = opened()
    assert "at most `2080` trips" in hover_text(document, "triangle(64)")
    in_loop = hover_text(document, "row(i)")
    assert "at most `i` trips" in in_loop
    assert "In one call of `triangle`" in in_loop


def test_quadratic_work_is_a_warning_at_the_call(opened):
    document = opened()
    (warning,) = wait_for(lambda: diagnostics(document))
    assert (warning["code"], warning["range"]) == ("quadratic-work", span(document, "strlen(s)"))
    assert "Take the length once" in warning["message"]


def test_the_setting_turns_it_off(opened):
    document = opened()
    wait_for(lambda: work_lenses(document))
    settings = {"settings": {"scevd": {"work": False}}}
    document.client.notify("workspace/didChangeConfiguration", settings)
    assert work_lenses(document) == {}
