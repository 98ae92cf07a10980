"""What passes, what fails, and what a comment changes."""

import pytest

from tests.e2e.audit.checkout import (
    CONDITIONAL,
    ENDLESS,
    OPEN,
    PRELUDE,
    TEN,
    UP_TO_N,
    function,
    places,
)
from tests.support import ROOT

ACCEPT = "// scevd: accept the device answers"


@pytest.mark.parametrize(
    ("comment", "loop", "options", "verdict"),
    [
        ("", TEN, "", "proved"),
        ("", UP_TO_N, "--strict", "proved"),
        ("", OPEN, "", "unbounded"),
        ("", OPEN, "--max " + "9" * 30, "unbounded"),
        ("", ENDLESS, "", "endless"),
        ("", TEN, "--max 10", "proved"),
        ("", TEN, "--max 9", "over-max"),
        ("", UP_TO_N, "--max 1000", "over-max"),
        ("", CONDITIONAL, "", "proved"),
        ("", CONDITIONAL, "--strict", "conditional"),
        (ACCEPT, OPEN, "--max 1", "accepted"),
        (ACCEPT, ENDLESS, "", "accepted"),
        (ACCEPT, TEN, "", "proved"),
        ("/** scevd: accept why **/", OPEN, "", "accepted"),
        (
            "/*\n * Polls.\n * scevd: accept why\n */\n\n// more\n#pragma nounroll",
            OPEN,
            "",
            "accepted",
        ),
        ("// scevd: bound 50", OPEN, "--strict --max 50", "declared"),
        ("/* scevd: bound 50: the queue's size */", UP_TO_N, "", "declared"),
        ("// scevd: bound 50", OPEN, "--max 49", "over-max"),
        ("// scevd: bound 50", TEN, "--max 10", "proved"),
        ("// scevd: bound 010", TEN, "", "proved"),
        ("// scevd: bound 9", TEN, "", "refuted-bound"),
        ("// scevd: bound 9", ENDLESS, "", "refuted-bound"),
        ("// scevd: bound 9", "for (int i = 0; i < 10 && more(); i++) use(i);", "", "declared"),
        ("// scevd: bound 255", CONDITIONAL, "--strict", "declared"),
    ],
)
def test_verdict(checkout, comment, loop, options, verdict):
    checkout.write({"a.c": function(comment, loop)})
    assert checkout.verdicts("a.c", *options.split()) == [verdict]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["// scevd: accept", OPEN], "needs a reason"),
        (["/* scevd: accept */", OPEN], "needs a reason"),
        (["// scevd: bound many", OPEN], "undeclared identifier"),
        (["// scevd: bound -1", OPEN], "one word"),
        (["// scevd: bound 10 * 4", OPEN], "one word"),
        (["// scevd: acept why", OPEN], "must be"),
        ([ACCEPT, "use(1);", OPEN], "above no loop"),
        (["use(1); " + ACCEPT, OPEN], "not after code"),
    ],
)
def test_a_bad_comment_is_a_finding_and_excuses_nothing(checkout, lines, cause):
    checkout.write({"a.c": function(*lines)})
    comment, loop = checkout.report("a.c", status=1)["findings"]
    assert (comment["rule"], loop["rule"]) == ("bad-comment", "unbounded")
    assert cause in comment["message"]
    assert places([comment]) == [("a.c", 3)]


def test_a_loop_takes_one_comment(checkout):
    checkout.write({"a.c": function("// scevd: bound 20", ACCEPT, TEN)})
    assert places(checkout.report("a.c", status=1)["findings"]) == [("a.c", 4)]


def test_a_comment_covers_no_inner_loop_and_a_string_is_no_comment(checkout):
    strings = 'use(1\'000); use(*R"(\n// scevd: accept why)" + *"/* scevd: x */");'
    checkout.write({"a.cpp": function(ACCEPT, "while (more()) " + OPEN, strings, OPEN)})
    report = checkout.report("a.cpp", status=1)
    assert [loop["status"] for loop in report["loops"]] == ["accepted", "failed", "failed"]
    assert len(report["findings"]) == 2


def test_a_comment_on_a_loop_that_is_not_compiled_is_no_finding(checkout):
    checkout.write({"a.c": function("#if 0", ACCEPT, OPEN, "#endif", TEN)})
    assert checkout.verdicts("a.c") == ["proved"]


def test_each_loop_of_a_macro_is_listed(checkout):
    checkout.write({"a.c": f"#define BOTH {TEN} {OPEN}\n" + function("BOTH")})
    assert checkout.verdicts("a.c") == ["proved", "unbounded"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1"])
def test_a_file_as_windows_saves_it_gives_the_same_report(checkout, encoding):
    text = "// scevd: déjà\n" + function("// scevd: accept café", OPEN, "// scevd: bound 3", TEN)
    checkout.write({"a.c": text})
    clean = checkout.run("a.c", "--all").stdout
    assert "Reason given: café\n" in clean
    assert "2 findings" in clean
    checkout.write({"a.c": text.replace("\n", "\r\n").encode(encoding)})
    assert checkout.run("a.c", "--all").stdout == clean


def test_comments_in_ir(checkout):
    text = (ROOT / "docs/examples/loops.ll").read_text()
    checkout.write({"a.ll": text.replace("\nloop:", "\n; scevd: bound 99\nloop:", 2)})
    assert checkout.verdicts("a.ll")[:3] == ["refuted-bound", "declared", "proved"]


def test_a_template_has_the_verdict_of_its_worst_instance(checkout):
    checkout.write(
        {
            "a.cpp": PRELUDE
            + f"""
template <int n> void fill() {{ {UP_TO_N} }}
template <int n> void unused() {{ {UP_TO_N} }}
void all() {{ fill<4>(); fill<400>(); fill<40>(); }}
"""
        }
    )
    fill, unused = checkout.report("a.cpp", status=1)["loops"]
    assert (fill["status"], fill["tripCount"]["constantMax"]) == ("proved", "400")
    assert unused["rule"] == "not-instantiated"
    assert checkout.verdicts("a.cpp", "--max", "100") == ["over-max", "not-instantiated"]


def test_what_cannot_be_analysed_is_never_a_pass(checkout):
    checkout.write({"a.c": function(ACCEPT, "while (absent) use(0);"), "b.c": function(OPEN)})
    for options in ([], ["--write-baseline", "known"], ["--baseline", "known"]):
        report = checkout.report("a.c", "b.c", "gone.c", *options, status=2)
        assert [problem["file"] for problem in report["problems"]] == ["a.c", "gone.c"]
        assert {loop["status"] for loop in report["loops"]} == {"failed"}
    done = checkout.run("a.c")
    assert "a.c:4:10: error: " in done.stderr
    assert "1 file could not be analysed" in done.stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("a.c --max ten", "--max takes a whole number"),
        ("a.c --shard 0/2", "I from 1 to N"),
        ("a.c --shard 3/2", "I from 1 to N"),
        ("a.c --shard 2", "I from 1 to N"),
        ("a.c --format xml", "'sarif'"),
        ("a.c --whole-program --scope file", "excludes"),
        ("-", "is a pipe"),
        ("", "FILE is required"),
    ],
)
def test_bad_usage(checkout, options, cause):
    done = checkout.run(*options.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
