"""What the optimiser does, and costs in its pipeline, held against Clang's own word."""

import json

import pytest

from tests.support.daemon import Scev
from tests.tools.compare_with_rpass import compare

LOOPS = """void add(float *a, const float *b, int n) { for (int i = 0; i < n; i++) a[i] += b[i]; }
void clear(int *a, int n) { for (int i = 0; i < n; i++) a[i] = 0; }
int triangle(int n) { int s = 0; for (int i = 0; i < n; i++) s += i; return s; }
static int dot(const int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
int three(int *a) { return dot(a, 3); }
int many(int *a, int n) { return dot(a, n); }
struct buffer { char *data; int len; };
void bump(struct buffer *b) { for (int i = 0; i < b->len; i++) b->data[i]++; }
#define GRID for (int i = 0; i < n; i++) for (int j = 0; j < n; j++)
void grid(float *restrict a, long n) { GRID a[i * n + j] += 1; }
static void unused(int *a) { for (int i = 0; i < 9; i++) a[i] = i; }
"""
HEADS = ["int i = lo; i < hi; i++", "int i = 0; i < hi; i += 2", "int i = 0; i < hi; i += 3"]
SUMS = "".join(
    f"float f{n}(float *a, int lo, int hi) {{ float s = 0; for ({head}) s += a[i]; return s; }}\n"
    for n, head in enumerate([*HEADS, "int i = lo; i <= hi; i++"])
)


@pytest.fixture
def ask(shared_daemon, tmp_path):
    def run(command, text, *arguments, name="a é.c"):
        (tmp_path / name).write_bytes(text.encode())
        return Scev(shared_daemon.socket).json(command, tmp_path / name, *arguments)

    return run


@pytest.mark.parametrize("text", [LOOPS, "\ufeff" + LOOPS.replace("\n", "\r\n")])
def test_each_fate(ask, text):
    add, clear, triangle, dot, bump, rows, columns, unused = ask("remarks", text)["remarks"]
    assert add["vectorized"] == {"width": 4, "interleave": 2, "scalable": False}
    assert (clear["removed"], clear["calls"]) == ("call", ["memset"])
    assert (triangle["removed"], triangle["missed"]) == ("deleted", [])
    assert {it["function"]: (it["unrolled"], bool(it["vectorized"])) for it in dot["copies"]} == {
        "three": ({"factor": 3, "kind": "full"}, False),
        "many": (None, True),
    }
    assert "which the store to b->data[i] may change" in bump["missed"][0]["text"]
    assert [it["kind"] for it in bump["reloads"]] == ["bound", "base"]
    assert (rows["vectorized"], bool(columns["vectorized"])) == (None, True)
    assert "holds another loop" in rows["missed"][0]["text"]
    assert (unused["removed"], unused["missed"][0]["pass"]) == (None, "scevd")


@pytest.mark.parametrize(
    ("flags", "width", "note"),
    [
        ([], 4, "-O2 was used"),
        (["-O3", "-march=x86-64-v3"], 8, None),
        (["-O2", "-fno-vectorize"], None, None),
        (["-O0"], None, "turn the optimiser off"),
    ],
)
def test_the_projects_flags_decide(ask, flags, width, note):
    result = ask("remarks", LOOPS, "--function", "add", "--", "--target=x86_64-linux-gnu", *flags)
    (remark,) = result["remarks"]
    assert (remark["vectorized"] or {}).get("width") == width
    assert bool(remark["missed"]) == (width is None)
    assert [note in it for it in result["notes"]] == [True] * bool(note)


def test_another_compiler_is_named(ask, tmp_path):
    entry = {"directory": str(tmp_path), "file": "a.c", "command": "gcc -O2 -c a.c"}
    (tmp_path / "compile_commands.json").write_text(json.dumps([entry]))
    (note,) = ask("remarks", LOOPS, name="a.c")["notes"]
    assert "builds with gcc" in note


@pytest.mark.parametrize("level", ["-O2", "-O3"])
def test_remarks_and_costs_agree_with_clang(shared_daemon, tmp_path, level):
    (tmp_path / "a.c").write_text(LOOPS + SUMS)
    loops, differing, too_high, _ = compare(Scev(shared_daemon.socket), tmp_path / "a.c", [level])
    assert (loops, differing, too_high) == (12, [], [])


def test_a_loop_is_costed_as_the_unroller_meets_it(ask):
    costs = ask("cost", SUMS + LOOPS, "--", "-O2")["expansions"]
    unroller = {it["loop"]: it["highCost"] for it in costs if it["subject"] == "tripCount"}
    assert [unroller[f"f{n}#0"] for n in range(4)] == [False] * 4
    assert "clear#0" not in unroller
    assert [
        it["name"] for it in costs if it["loop"] == "triangle#0" and "Value" in it["subject"]
    ] == ["s"]


def test_an_element_has_a_stride_in_each_loop(ask):
    text = """void f(float *c, const float *b, const int *at, int n) {
      for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) for (int k = 0; k < n; k++)
        c[i] += b[k * n + j] + b[at[k]]; }"""
    (value,) = ask("value", text, "b[k * n + j]")["values"]
    assert [it["elements"]["text"] for it in value["strides"]] == ["n", "1", "0"]
    assert value["strides"][0]["bytes"]["text"] == "4 * n"
    (value,) = ask("value", text, "b[at[k]]")["values"]
    assert value["strides"][0]["bytes"] is None


def test_a_line_directive_does_not_hide_a_loop(ask):
    (remark,) = ask("remarks", '#line 5000 "grammar.y"\n' + LOOPS, "--function", "add")["remarks"]
    assert remark["vectorized"]["width"] == 4


def test_a_loop_that_was_merged_is_not_called_removed(ask):
    text = "void g(int); void f(int n) { do { do g(n); while (--n & 3); } while (n > 0); }"
    assert [it["removed"] for it in ask("remarks", text)["remarks"]] == [None, None]


def test_a_loop_of_jumps_has_a_fate_of_its_own(ask):
    text = """int more(void);
float sum(float *a, int n) {
  float s = 0;
  while (more()) {
    int i = 0;
    more();
  again:
    s += a[i];
    if (++i < n)
      goto again;
    more();
  }
  return s;
}
"""
    outer, inner = ask("remarks", text)["remarks"]
    assert (outer["unrolled"], inner["unrolled"]["kind"]) == (None, "runtime")


@pytest.mark.parametrize("first", ["", "more();"])
def test_loops_that_llvm_merges_and_parts_again_keep_their_own_fates(ask, first):
    text = """int more(void);
int sum(int *a, int n) {
  int s = 0;
  while (more()) {
    int i = 0;
  again:
    s += a[i];
    if (++i < n)
      goto again;
  }
  return s;
}
void twice(int *a) {
  int tried = 0;
retry:
  for (int i = 0; i < 100; i++)
    if (a[i] == more()) {
      if (tried++) return;
      goto retry;
    }
}
"""
    text = text.replace("retry:", f"retry: {first}")
    outer, again, retry, inner = ask("remarks", text)["remarks"]
    assert (outer["vectorized"], again["vectorized"]["width"]) == (None, 4)
    assert (retry["unrolled"], inner["unrolled"]) == ({"factor": 2, "kind": "full"}, None)


@pytest.mark.parametrize("loop", ["for (;;) wait();", "again: if (!ok()) goto again;"])
def test_a_loop_that_goes_on_in_inlined_code_is_not_called_removed(ask, loop):
    text = f"""int more(void);
static void wait(void) {{ while (more()) ; }}
static int ok(void) {{ if (more()) return 1; more(); return 0; }}
void f(void) {{ {loop} }}
"""
    assert ask("remarks", text)["remarks"][-1]["removed"] is None
