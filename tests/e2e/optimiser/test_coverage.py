"""Measured trips, held against counters in the same program."""

import subprocess

import pytest

from tests.e2e.remote.test_cli import at
from tests.support.daemon import Scev
from tests.support.editor import MARKDOWN, labels
from tests.support.remote import RemoteDaemon

# `E(n)` stands before loop n and `T(n)` in its body. They count only in the build that prints.
PROGRAM = """#include <stdio.h>
long entries[16], trips[16];
volatile int sink;
void nest(int n) {
  E(0)
  for (int i = 0; i < n; i++) {
    T(0) E(1)
    for (int j = 0; j < i; j++) {
      T(1)
      sink = j;
    }
  }
}
int find(int n) {
  int i = 0;
  sink = 1;
  E(2)
  while (i < 100) {
    T(2)
    if (i * i > n)
      return i;
    i++;
  }
  return -1;
}
void others(int n) {
  E(3)
  for (int i = 0; i < n; i++) { T(3) sink = i; }
  sink = n;
  E(4)
  do {
    T(4)
    sink = --n;
  } while (n > 0);
  sink = 0;
  E(5)
  for (;;) {
    T(5)
    if (++n > 3) break;
    if (n == 2) continue;
    sink = n;
  }
  if (n > 50) {
    E(6)
    // scevd: bound 2
    while (sink) {
      T(6)
      sink = 0;
    }
  }
  E(7) for (int i = 0; i < 2; i++) { T(7) } E(8) for (int i = 0; i < 3; i++) { T(8) }
}
int main(void) {
  nest(5), nest(0), nest(2);
  find(10), find(1000000), find(0);
  others(4), others(0);
  REPORT
}
"""
LOOPS = 9
REPORT = f'for (int n = 0; n < {LOOPS}; n++) printf("%ld %ld\\n", entries[n], trips[n]);'


def without_counters(text):
    for n in range(LOOPS):
        text = text.replace(f"E({n})", "").replace(f"T({n})", "")
    return text.replace("REPORT", "")


def shell(folder, command):
    return subprocess.run(command, shell=True, cwd=folder, check=True, capture_output=True).stdout


def measure(folder, compiler, name, text):
    """Build and run it, and give the path of the data."""
    (folder / name).write_text(text)
    if compiler.startswith("gcc"):
        shell(folder, f"{compiler} --coverage -c {name} && g++ --coverage a.o && ./a.out")
        shell(folder, "gcov --json-format -b a.gcda")
        return next(folder.glob("*.gcov.json.gz"))
    shell(folder, f"{compiler} -fprofile-instr-generate -fcoverage-mapping {name} && ./a.out")
    shell(folder, "llvm-profdata-22 merge default.profraw -o runs")
    shell(folder, "llvm-cov-22 export a.out -instr-profile runs > runs.json")
    return folder / "runs.json"


@pytest.fixture
def scev(shared_daemon):
    return Scev(shared_daemon.socket)


@pytest.fixture(scope="module")
def counted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("counted")
    macros = "#define E(n) entries[n]++;\n#define T(n) trips[n]++;\n"
    (folder / "a.c").write_text(macros + PROGRAM.replace("REPORT", REPORT))
    lines = shell(folder, "gcc a.c && ./a.out").decode().splitlines()
    return [dict(zip(("entries", "trips"), line.split(), strict=True)) for line in lines]


@pytest.mark.parametrize("name", ["a.c", "a.cpp"])
@pytest.mark.parametrize("compiler", ["clang-22 -O0", "clang-22 -O2", "gcc -O0", "gcc -O2"])
def test_the_figures_equal_the_counters(scev, tmp_path, counted, compiler, name):
    data = measure(tmp_path, compiler, name, without_counters(PROGRAM))
    found = [
        it["measured"] for it in scev.json("loops", tmp_path / name, "--coverage", data)["loops"]
    ]
    if compiler == "gcc -O2":
        assert all(ours in (None, theirs) for ours, theirs in zip(found, counted, strict=True)), (
            found
        )
    else:
        assert found == (counted if "clang" in compiler else [*counted[:7], None, None])


@pytest.mark.parametrize("compiler", ["clang-22", "gcc"])
def test_data_for_another_text_is_refused_but_not_for_another_folder(scev, tmp_path, compiler):
    text = without_counters(PROGRAM)
    data = measure(tmp_path, compiler, "a.c", text)
    (tmp_path / "copy").mkdir()
    (tmp_path / "copy/a.c").write_bytes(text.replace("\n", "\r\n").encode())
    namesake = scev.json("loops", tmp_path / "copy/a.c", "--coverage", data)
    assert not any(it["measured"] for it in namesake["loops"])
    (tmp_path / "a.c").unlink()
    ranked = scev.json("loops", tmp_path / "copy/a.c", "--coverage", data, "--sort", "measured")
    assert [it["measured"]["trips"] for it in ranked["loops"][:2]] == ["107", "11"]
    (tmp_path / "a.c").write_text("\n" + text)
    result = scev.json("loops", tmp_path / "a.c", "--coverage", data, status=2)
    assert [it["code"] for it in result["problems"]] == ["stale-coverage"]
    assert not any(it["measured"] for it in result["loops"])


DEEP = '{"type": "llvm.coverage.json.export", "data": [{"files": [], "functions": %s}]}'
MALFORMED = ["", "{}", "[1", '{"gcc_version": "12", "files": [{"file": 1}]}']


@pytest.mark.parametrize(
    "text", [*MALFORMED, pytest.param(DEEP % ("[" * 300_000 + "]" * 300_000), id="deep")]
)
def test_malformed_data_is_an_error(scev, tmp_path, text):
    (tmp_path / "a.c").write_text(without_counters(PROGRAM))
    (tmp_path / "runs.json").write_text(text)
    done = scev("loops", tmp_path / "a.c", "--coverage", tmp_path / "runs.json")
    assert (done.returncode, "runs.json is no JSON of" in done.stderr) == (2, True)


def test_a_mean_above_a_bound_is_a_finding(scev, tmp_path):
    text = """volatile int left = 9;
    struct { char frame[4], after[60]; } rx;
    int main(void) {
      // scevd: bound 5
      while (left > 0) { left--; }
      for (int n = 0; left < 20; left++) { rx.frame[n++] = 1; }
    }"""
    data = measure(tmp_path, "clang-22", "a.c", text)
    assert scev("audit", tmp_path / "a.c").returncode == 0
    report = scev.json("audit", tmp_path / "a.c", "--coverage", data, status=1)
    assert [it["rule"] for it in report["findings"]] == ["refuted-bound", "contradicted"]
    page = scev("audit", tmp_path / "a.c", "--coverage", data, "--format", "html").stdout
    assert "ran 9, once" in page


def test_an_editor_shows_the_figures(editor, tmp_path):
    text = without_counters(PROGRAM)
    data = measure(tmp_path, "clang-22", "a.c", text)
    document = editor(MARKDOWN, coverage=str(data)).open(text, (tmp_path / "a.c").as_uri(), "c")
    assert labels(document)[0].endswith(" · ran 2.3 on average, 3 times")


def test_a_remote_client_sends_its_data_and_cannot_read_the_daemons(scev, tmp_path):
    data = measure(tmp_path, "gcc", "a.c", without_counters(PROGRAM))
    (tmp_path / "root").mkdir()
    (tmp_path / "root/b.c").write_text("")
    with RemoteDaemon(tmp_path, root=tmp_path / "root") as remote:
        sent = scev.json("loops", *at(remote), tmp_path / "a.c", "--coverage", data)
        assert sent["loops"][0]["measured"] == {"entries": "3", "trips": "7"}
        refused = scev(*at(remote), "loops", "b.c", "--remote", "--coverage", data)
        assert (refused.returncode, "root" in refused.stderr) == (2, True)


TRICKY = """\ufeffint one(int x) { return x ? 1 : 2; }
#define CHECK(x) if (x) return
struct A { virtual ~A() = default; };
int s;
void nested(int n) {
  do {
    for (int i = 0; i < 3; i++) {
      s++;
    }
  } while (--n > 0);
}
void declared(int n) {
  while (int d = n--) s += d;
}
void lambda(int n) {
  for (int i = 0; i < n; i++) {
    auto f = [&](int x) { return x + i; };
    s += f(1) + f(2);
  }
}
void hidden(int n) {
  CHECK(n < 4);
  for (int i = 0; i < n; i++) {
    if (i == 3) break;
  }
}
int main() {
  A a;
  nested(5), declared(5), lambda(5), hidden(5), hidden(1), one(1);
}
"""


@pytest.mark.parametrize("compiler", ["clang++-22", "gcc"])
def test_lines_that_count_other_things_give_no_wrong_figure(scev, tmp_path, compiler):
    data = measure(tmp_path, compiler, "a.cpp", TRICKY)
    loops = scev.json("loops", tmp_path / "a.cpp", "--coverage", data)["loops"]
    found = [
        it["measured"] and (it["measured"]["entries"], it["measured"]["trips"]) for it in loops
    ]
    truth = [("1", "5"), ("5", "15"), ("1", "5"), ("1", "5"), ("1", "4")]
    assert found == (truth if "clang" in compiler else [*truth[:2], None, truth[3], None])


ABRUPT = """#include <setjmp.h>
static jmp_buf start;
static int i, tries = 3;
void check(int k) { if (k == 2) throw k; }
void thrown(int n) {
  check(0);
  for (int k = 0; k < n; k++) {
    check(k);
  }
}
void calm(int n) {
  check(0);
  for (int k = 0; k < n; k++) {
    check(0);
  }
}
int switched(int n) {
  int k = 0;
  while (k < n) {
    switch (k) { case 2: goto out; default: break; }
    k++;
  }
out:
  return k;
}
int main() {
  try { thrown(1), thrown(9); } catch (int) {}
  calm(1), calm(9), switched(1), switched(9);
  setjmp(start);
  for (i = 0; i < 2; i++) {
    switched(0);
  }
  if (--tries) longjmp(start, 1);
}
"""


@pytest.mark.parametrize("compiler", ["clang++-22", "gcc"])
def test_a_loop_that_is_left_or_entered_abruptly(scev, tmp_path, compiler):
    data = measure(tmp_path, compiler, "a.cpp", ABRUPT)
    loops = scev.json("loops", tmp_path / "a.cpp", "--coverage", data)["loops"]
    assert [it["measured"] for it in loops] == [
        None if compiler == "gcc" else {"entries": "2", "trips": "4"},
        {"entries": "2", "trips": "10"},
        None if compiler == "gcc" else {"entries": "8", "trips": "4"},
        None,
    ]


HIDDEN = """#define EACH(r, n) for (int r = 0; r < n; r++)
int s, zero;
struct Row { int operator[](int i) const { if (i == 5) throw 1; return i; } };
void step_alone() {
  int i = 0;
  for (;; i++) {
    if (zero == 0)
      break;
  }
}
void after_lambda(int n) {
  auto unused = [](int x) { return x; };
  for (int i = 0; i < 100; i++) {
    if (i >= n) break;
  }
}
void by_operator(int n) {
  Row row;
  for (int i = 0; i < n; i++) {
    s += row[i];
  }
}
void in_macro() {
  s = 0;
  EACH(r, 10) {
    for (int k = 0; k < 3; k++) {
      if (r < 9) break;
    }
  }
}
static inline __attribute__((always_inline)) int clamp(int n) {
  return n > 3 ? 3 : n;
}
void inlined(int n) {
  for (int i = 0; i < clamp(n); i++) {
    s += i;
  }
}
int brace_below(int n)
{
  for (int i = 0; i < 9; i++) {
    if (i == n) return i;
  }
  return 0;
}
void in_branch(int n) {
  if (n > 2) {
    for (int i = 0; i < n; i++) {
      brace_below(i);
    }
  }
}
int main() {
  step_alone(), step_alone(), after_lambda(2), after_lambda(3), in_macro(), inlined(7);
  in_branch(1), in_branch(3), by_operator(2);
  try { by_operator(9); } catch (int) {}
}
"""


def test_gcov_gives_the_true_figure_or_none(scev, tmp_path):
    data = measure(tmp_path, "gcc", "a.cpp", HIDDEN)
    loops = scev.json("loops", tmp_path / "a.cpp", "--coverage", data)["loops"]
    found = [it["measured"] and tuple(map(int, it["measured"].values())) for it in loops]
    truth = [(2, 2), (2, 7), (2, 8), (1, 10), (10, 12), (1, 3), (3, 6), (1, 3)]
    assert all(ours in (None, theirs) for ours, theirs in zip(found, truth, strict=True)), found
    assert found[-2:] == truth[-2:]


def test_a_test_that_starts_with_a_macro_is_no_sign_of_another_text(scev, tmp_path):
    text = """#define MOST (1 | (2 << 3))
#define TWICE(x) (2 * (x))
int main(int n, char **words) {
  for (int i = 0; i < 3; i++)
    if (n > 0 && MOST - n < i || n > 1 && TWICE(n) - n < i) return 1;
}
"""
    data = measure(tmp_path, "clang-22", "a.c", text)
    (loop,) = scev.json("loops", tmp_path / "a.c", "--coverage", data)["loops"]
    assert loop["measured"] == {"entries": "1", "trips": "3"}


def test_a_line_without_code_does_not_count_the_trips(scev, tmp_path):
    text = """#define NOTHING(x) ((void)0)
int s;
int main(void) {
  s = 0;
  while (1) {
    NOTHING(s);
    NOTHING(s);
    s++;
    if (s == 4) break;
  }
}
"""
    data = measure(tmp_path, "gcc", "a.c", text)
    (loop,) = scev.json("loops", tmp_path / "a.c", "--coverage", data)["loops"]
    assert loop["measured"] == {"entries": "1", "trips": "4"}
