"""Declared facts: in comments, in scevd.toml, and as other tools write them."""

import pytest

from tests.e2e.audit.checkout import ENDLESS, OPEN, PRELUDE, TEN, UP_TO_N, function

REQUIRE = "#define REQUIRE(c) do { if (!(c)) { \\\n%s for (;;) {} } } while (0)\n"
FOREIGN = """int hls(int *in, int n) { int s = 0; for (int k = 0; k < n; k++) {
#pragma HLS loop_tripcount min=12 max=16
 s += in[k]; } return s; }
char mv[8450];
void wcet(void) {
 _Pragma("loopbound min 100 max 100")
 for (unsigned k = 0; k < sizeof mv; k++) mv[k] = 0; }
void __CPROVER_assume(int);
void cbmc(volatile char *p, unsigned n) {
 __CPROVER_assume(n <= 1024); for (unsigned k = 0; k < n; k++) p[k] = 0; }
"""


def toml(*entries):
    return "version = 1\n" + "".join(f"[[{kind}]]\n{keys}\n" for kind, keys in entries)


def stale(checkout, *arguments):
    notices = checkout.report(*arguments, status=0)["notices"]
    return [(x["file"], x["range"]["start"]["line"] + 1) for x in notices if x["kind"] == "stale"]


@pytest.mark.parametrize(
    ("lines", "verdict"),
    [
        (["// scevd: assume (n <= 8)", UP_TO_N], "declared"),
        (["// scevd: assume (n > 0 && n <= 8)", UP_TO_N], "declared"),
        (["// scevd: assume (n <= 80)", UP_TO_N], "over-max"),
        (["n = 9;", "// scevd: assume (n <= 8)", UP_TO_N], "refuted-fact"),
        (["enum { K = 4 };", "// scevd: bound (2 * K)", OPEN], "declared"),
        (["enum { K = 4 };", "// scevd: bound (2 * K)", TEN], "refuted-bound"),
        (["// scevd: bound 0", "do {} while (more());"], "refuted-bound"),
        (["// scevd: bound (-1)", OPEN], "refuted-bound"),
        (["// scevd: bound 4", "for (int i = 0; i < 5 || more(); i++);"], "refuted-bound"),
        (["// scevd: bound 5", "for (int i = 0; i < 5 || more(); i++);"], "declared"),
        (["// scevd: assume (n < 0)", "// scevd: assume (n > 0)", OPEN], "refuted-fact"),
        (["// scevd: forever a task", ENDLESS], "accepted"),
        (["// scevd: forever a task", "for (unsigned i = 0; i < 5; i++);"], "refuted-fact"),
    ],
)
def test_a_comment(checkout, lines, verdict):
    checkout.write({"a.c": function(*lines)})
    assert checkout.verdicts("a.c", "--max", "10") == [verdict]


@pytest.mark.parametrize("linkage", ["", "static"])
@pytest.mark.parametrize(
    ("passed", "verdict"), [(3, {"declared", "proved"}), (100, {"refuted-bound"})]
)
def test_a_call_refutes_a_bound(checkout, linkage, passed, verdict):
    callee = f"{linkage} void f(int n) {{\n// scevd: bound 4\n{UP_TO_N} }}\n"
    checkout.write({"a.c": PRELUDE + callee + f"void g(void) {{ f(2); f({passed}); }}"})
    assert checkout.verdicts("a.c", "--max", "4")[0] in verdict


def test_stable_memory(checkout):
    loop = "void f(int *n) {\n// scevd: stable *n\nfor (int i = 0; i < *n; i++) %s }"
    checkout.write({"a.c": PRELUDE + loop % "use(i);", "b.c": PRELUDE + loop % "*n += more();"})
    assert checkout.verdicts("a.c", "b.c") == ["declared", "refuted-fact"]
    assert checkout.verdicts("a.c", "--forbid", "declared") == ["forbidden"]


@pytest.mark.parametrize(
    "comment", ["bound nothing", "assume (n++ < 3)", "assume n <= 4", "stable"]
)
def test_a_malformed_fact_is_an_error_at_its_line(checkout, scev, comment):
    checkout.write({"a.c": function(f"// scevd: {comment}", TEN)})
    (finding,) = checkout.report("a.c", status=1)["findings"]
    assert (finding["rule"], finding["range"]["start"]["line"]) == ("bad-comment", 2)
    assert "a.c:3" in scev("loops", "a.c", cwd=checkout.root).stderr


def test_a_macros_halt_is_accepted_once_and_adds_no_work(checkout, scev):
    uses = function("REQUIRE(n > 0);", "REQUIRE(n < 9);", TEN)
    checkout.write(
        {"a.c": REQUIRE % "/* scevd: accept halts */ \\\n" + uses, "b.c": REQUIRE % "" + uses}
    )
    assert checkout.verdicts("a.c") == ["accepted", "accepted", "proved"]
    assert checkout.verdicts("b.c") == ["endless", "endless", "proved"]
    works = [
        scev.json("work", it, cwd=checkout.root)["functions"][0]["work"] for it in ("a.c", "b.c")
    ]
    assert [it["constantMax"] for it in works] == ["10", None]
    assert "declared" in [it["code"] for it in works[0]["assumptions"]]


def test_entries_apply_by_macro_function_and_path(checkout):
    entries = toml(
        ("forever", 'macro = "REQUIRE"\nreason = "halts"'),
        ("bound", 'function = "f"\nexpr = "LIMIT"'),
        ("accept", 'path = "vendor/*"\nloop = "while(more"\nreason = "theirs"'),
        ("assume", 'function = "h"\nexpr = "n < 5"'),
        ("accept", 'function = "gone"\nreason = "old"'),
    )
    checkout.write(
        {
            "scevd.toml": "\ufeff" + entries.replace("\n", "\r\n"),
            "a.c": "#define LIMIT 7\n" + REQUIRE % "" + function("REQUIRE(n);", OPEN),
            "vendor/b.c": function(OPEN, name="g") + function(UP_TO_N, name="h"),
        }
    )
    files = ("a.c", "vendor/b.c", "--max", "7")
    assert checkout.verdicts(*files) == ["accepted", "declared", "accepted", "declared"]
    assert stale(checkout, *files) == [("scevd.toml", 15)]
    checkout.write({"scevd.toml": toml()})
    assert checkout.verdicts(*files) == ["endless", "unbounded", "unbounded", "over-max"]


@pytest.mark.parametrize(
    ("text", "line"),
    [("version = 2", 1), ("version = 1\n[[bound", 2), (toml(("bound", 'exp = "1"')), 3)],
)
def test_a_malformed_file_names_its_line(checkout, text, line):
    checkout.write({"scevd.toml": text, "a.c": function(TEN)})
    done = checkout.run("a.c")
    assert (done.returncode, f"scevd.toml:{line}: " in done.stderr) == (2, True)


def test_a_comment_that_is_no_longer_needed_is_stale(checkout):
    checkout.write({"a.c": function("// scevd: accept old", TEN, "// scevd: accept new", OPEN)})
    assert stale(checkout, "a.c") == [("a.c", 3)]


def test_foreign_annotations_count_only_when_asked_for(checkout):
    checkout.write({"a.c": FOREIGN})
    assert checkout.verdicts("a.c") == ["proved"] * 3
    loops = checkout.report("a.c", "--foreign-annotations", status=1)["loops"]
    assert [(it["rule"] or it["status"], it["tripCount"]["constantMax"]) for it in loops] == [
        ("declared", "16"),
        ("refuted-bound", "8450"),
        ("declared", "1024"),
    ]


@pytest.mark.parametrize(
    ("expression", "is_pure"),
    [
        ("take(n) > 0", False),
        ("q.pop() > 0", False),
        ("q.peek() > 0", True),
        ("v.size() < 9", True),
    ],
)
def test_a_fact_cannot_change_the_program(checkout, expression, is_pure):
    source = f"""#include <vector>
constexpr int take(int &x) {{ return x -= 90; }}
struct Q {{ int *p; int pop() const {{ return *p -= 90; }} int peek() const {{ return *p; }} }};
void f(std::vector<int> &v) {{ int n = 100; Q q{{&n}};
  // scevd: assume ({expression})
  for (int i = 0; i < n; i++); }}"""
    checkout.write({"a.cpp": source})
    report = checkout.report("a.cpp", status=int(not is_pure))
    assert report["loops"][0]["tripCount"]["constantMax"] == "100"


def test_a_tasks_forever_does_not_cover_the_waits_in_it(checkout):
    entry = toml(("forever", 'function = "f"\nreason = "a task"'))
    checkout.write({"scevd.toml": entry, "a.c": function("for (;;)", OPEN)})
    assert checkout.verdicts("a.c") == ["accepted", "unbounded"]
