"""`scev work --baseline` and `--max`."""

import json

import pytest

HEAD = """extern volatile int busy; int sum; void unseen(void);
static void row(int n) { for (int i = 0; i < n; i++) sum++; }
"""


def source(body, above=""):
    return f"{above}{HEAD}void f(int n) {{\n  row(3);\n  {body}\n}}\n"


def findings(project, before, after, *arguments):
    project.write("a.c", source(before))
    assert project.run("a.c", "--write-baseline", *arguments).returncode == 0
    project.write("a.c", source(after, above="\n\n"))
    done = project.run("a.c", "--json", "--baseline", "scev-work.json", *arguments)
    found = json.loads(done.stdout)["findings"]
    assert done.returncode == bool(found)
    return found


LOOP = "for (int i = 0; i < n; i++)"


@pytest.mark.parametrize(
    ("before", "after", "rule"),
    [
        ("row(n);", "row(n);", None),
        ("while (busy);", "while (busy);", None),
        ("row(n);", "row(100);", None),
        ("row(100);", "row(110);", None),
        ("row(100);", "row(111);", "work-grew"),
        ("row(n);", f"{LOOP} row(9);", "work-grew"),
        ("row(10);", "row(n & 0xfff);", "work-grew"),
        ("row(100);", "row(n);", "order-rose"),
        ("row(n);", f"{LOOP} row(n);", "order-rose"),
        ("row(n);", f"{LOOP} for (int j = n; j > 0; j /= 2);", "order-rose"),
        ("row(n);", "while (busy);", "work-unknown"),
    ],
)
def test_a_rise_fails_at_its_line_and_moved_lines_do_not(project, before, after, rule):
    found = findings(project, before, after)
    assert [(it["rule"], it["range"]["start"]["line"]) for it in found] == [(rule, 6)] * bool(rule)


def test_a_greater_base_is_a_higher_order(project):
    calls = "if (n > 0) {{ {} }}"
    (found,) = findings(project, calls.format("f(n - 1);" * 2), calls.format("f(n - 1);" * 3))
    assert found["rule"] == "order-rose"


def test_the_share_and_the_sizes_can_be_chosen(project):
    assert findings(project, "row(100);", "row(150);", "--max-growth", "50") == []
    (project.root / "scev-work.json").unlink()
    (found,) = findings(project, "row(n);", "row(n); row(20);", "--set", "n=10")
    assert (found["before"], found["after"]) == ("O(n), = 13", "O(n), = 33")
    done = project.run("a.c", "--baseline", "scev-work.json")
    assert (done.returncode, "written with --set n = 10" in done.stderr) == (2, True)


def test_text_and_sarif_show_before_and_after(project):
    findings(project, "row(100);", "row(n);")
    text = project.run("a.c", "--baseline", "scev-work.json").stdout
    assert text.startswith(
        "a.c:7: error: The work of f has a higher order: it was O(1), = 103, and"
    )
    done = project.run("a.c", "--baseline", "scev-work.json", "--format", "sarif")
    (run,) = json.loads(done.stdout)["runs"]
    (result,) = run["results"]
    assert result["ruleId"] in [it["id"] for it in run["tool"]["driver"]["rules"]]
    assert result["locations"][0]["physicalLocation"]["region"]["startLine"] == 7
    assert "it was O(1), = 103" in result["message"]["text"]


def test_a_function_that_does_not_compile_keeps_its_record(project):
    for body in ("row(n);", "row(missing);"):
        project.write("a.c", source(body))
        project.run("a.c", "--write-baseline")
    project.write("a.c", source(f"{LOOP} row(n);"))
    assert project.run("a.c", "--baseline", "scev-work.json").returncode == 1


def test_writing_keeps_the_other_files(project):
    for name in ("a.c", "b.c"):
        project.write(name, source(""))
        project.run(name, "--write-baseline")
    stored = json.loads((project.root / "scev-work.json").read_text())
    assert {it["file"] for it in stored["functions"]} == {"a.c", "b.c"}


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("{", "not valid JSON"),
        ('{"format": "scev-baseline", "version": 1}', "no baseline of scev work"),
        ('{"format": "scev-work-baseline", "version": 2}', "format version 2"),
        ('{"format": "scev-work-baseline", "version": 1}', "is damaged"),
    ],
)
def test_a_bad_baseline_is_refused_and_kept(project, text, error):
    project.write("a.c", source(""))
    project.write("b.json", text)
    done = project.run("a.c", "--write-baseline", "b.json")
    assert (done.returncode, error in done.stderr) == (2, True)
    assert (project.root / "b.json").read_text() == text


@pytest.mark.parametrize(
    ("body", "passes"),
    [
        ("row(7);", True),
        ("if (n < 8) row(n);", True),
        ("row(8);", False),
        ("row(n);", False),
        ("while (busy);", False),
        ("unseen();", False),
        ("for (unsigned char i = 0; i != 6; i += n);", False),
    ],
)
def test_max_passes_only_what_is_proved(project, body, passes):
    project.write("a.c", source(body))
    assert project.run("a.c", "--function", "f", "--max", "10").returncode == (not passes)
