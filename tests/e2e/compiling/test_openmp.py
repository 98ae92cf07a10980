"""OpenMP: counts are over all threads, and nothing that a directive changes is taken as known."""

import re

import pytest

from tests.e2e.compiling.runs import PRELUDE, assert_blames, assert_totals_hold, run, texts
from tests.support.ir import constant
from tests.support.project import counts, loop

OPENMP = ["-fopenmp"]


def expand(text):
    """`@(parallel for)` stands for a line with that directive."""
    return re.sub(r"@\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)", r"\n#pragma omp \1\n", text)


def ask(project, text, name="a.c", flags=OPENMP, **params):
    project.write(name, "void use(int);\n" + expand(text))
    return project.ask(name, flags=flags, **params)


@pytest.mark.parametrize(
    ("command", "date"),
    [
        ("gcc -fopenmp", 201511),
        ("clang -fopenmp=libomp", 202011),
        ("clang -Xpreprocessor -fopenmp -fopenmp-version=45", 201511),
        ("clang-cl /openmp", 202011),
        ("cl /openmp", 200203),
        ("gcc -fopenmp-simd", 0),
        ("gcc -fopenmp -fno-openmp", 0),
    ],
)
def test_the_macro_is_the_compilers(project, command, date):
    project.write("a.c", "#ifndef _OPENMP\n#define _OPENMP 0\n#endif\n" + loop("_OPENMP"))
    project.database({"a.c": command})
    assert counts(project.ask("a.c")) == [date]


N = "max(n, 0)"
M = "max(m, 0)"
NM = f"{N} * {M}"


@pytest.mark.parametrize(
    ("body", "each", "total"),
    [
        ("@(parallel for) for (int i = 0; i < n; i++) use(i);", [N], [N]),
        ("@(simd) for (int i = 0; i < n; i++) use(i);", [N], [N]),
        ("@(taskloop) for (int i = 0; i < n; i++) use(i);", [N], [N]),
        (
            "@(target teams distribute parallel for map(a[0:n]))"
            "for (int i = 0; i < n; i++) a[i] = 0;",
            [N],
            [N],
        ),
        (
            "register int i, j; @(parallel for private(j) schedule(dynamic, n / 4) if(n > 3))"
            "for (i = 0; i < n; i++) for (j = 0; j < m; j++) use(j);",
            [N, M],
            [N, NM],
        ),
        (
            "double s = 0; @(parallel for collapse(2) reduction(+:s))"
            "for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) s += a[j];",
            [N, M],
            [N, NM],
        ),
        (
            "for (int t = 0; t < n; t++) { @(parallel) { @(for) for (int i = 0; i < m; i++) use(i);"
            "for (int k = 0; k < 5; k++) use(k); } }",
            [N, M, "5"],
            [N, NM, None],
        ),
        (
            "extern int g; @(parallel for) for (int i = 0; i < g; i++) { @(critical) use(i); }",
            ["max(g, 0)"],
            ["max(g, 0)"],
        ),
        (
            "int k = 4; @(parallel firstprivate(k)) k++; for (int i = 0; i < k; i++) use(i);",
            ["4"],
            ["4"],
        ),
        (
            "@(parallel) { @(single) m = n + 1; @(for) for (int i = 0; i < m; i++) use(i); }",
            [M],
            [M],
        ),
        (
            "@(parallel sections) { for (;;) use(0); @(section)"
            "for (int i = 0; i < 3; i++) use(i); }",
            [None, "3"],
            [None, "3"],
        ),
    ],
)
def test_loops_keep_their_counts(project, body, each, total):
    answer = ask(project, f"void f(int n, int m, double *a) {{ {body} }}")
    assert texts(answer) == each
    assert texts(answer, "total") == total


def test_cxx_loops_keep_their_counts(project):
    text = """#include <vector>
    void f(std::vector<double> &v) {
      @(parallel for) for (std::size_t i = 0; i < v.size(); i++) v[i] = 0;
      @(parallel for) for (double &x : v) x = 1;
      @(parallel for) for (auto it = v.begin(); it != v.end(); ++it) *it = 2;
    }
    template <class T> constexpr T sum(T n) {
      T s = 0;
      @(simd reduction(+:s)) for (T i = 0; i < n; i++) s += i;
      return s;
    }
    static_assert(sum(4) == 6);"""
    text += "int g(int n) { return sum(n); }"
    assert texts(ask(project, text, "a.cpp")) == ["v.size()"] * 3 + [N]


AFTER = "for (int z = 0; z < m; z++) T(0);"
TEAM = "parallel num_threads(4)"

# What stands before `main`, and its body. Run in one thread, each would give other counts.
PROGRAMS = {
    "reduction": ("", f"int m = 0; @({TEAM} reduction(+:m)) m += 1; {AFTER}"),
    "reduction of a static": ("static int m;", f"@({TEAM} reduction(+:m)) m = 1; {AFTER}"),
    "reduction of a section": (
        "",
        f"int h[2] = {{0, 0}}; @({TEAM} reduction(+:h[0:2])) h[1] = 1; int m = h[1]; {AFTER}",
    ),
    "start of a reduction": (
        "",
        f"int m = 0, k = 1, r = 5; @({TEAM} reduction(*:r)) {{ @(master) m = 9 - r * k; }} {AFTER}",
    ),
    "private": ("", f"int m = 9; @({TEAM} private(m)) m = 2; {AFTER}"),
    "private global": ("int m = 9;", f"@({TEAM} private(m)) m = 2; {AFTER}"),
    "private struct": (
        "struct s { int n; };",
        f"struct s v = {{9}}; @({TEAM} firstprivate(v)) v.n = 2; int m = v.n; {AFTER}",
    ),
    "counter": (
        "",
        f"int m = 9; @({TEAM}) {{ @(for) for (m = 0; m < 4; m++) T(0); }}"
        "for (int z = 0; z < m; z++) T(1);",
    ),
    "firstprivate across trips": (
        "",
        "int k = 10; @(parallel for num_threads(4) firstprivate(k))"
        "for (int i = 0; i < 8; i++) { T(0); k--; for (int j = 0; j < k; j++) T(1); }",
    ),
    "struct across trips": (
        "struct s { int n; };",
        "struct s k = {10}; @(parallel for num_threads(4) firstprivate(k))"
        "for (int i = 0; i < 8; i++) { T(0); k.n--; for (int j = 0; j < k.n; j++) T(1); }",
    ),
    "team's variable across trips": (
        "",
        f"@({TEAM}) {{ int k = 10; @(for)"
        "for (int i = 0; i < 8; i++) { T(0); k--; for (int j = 0; j < k; j++) T(1); } }",
    ),
    "collapsed trips": (
        "",
        "int k = 10; @(parallel for collapse(2) num_threads(4) firstprivate(k))"
        "for (int i = 0; i < 1; i++) for (int j = 0; j < 8; j++) {"
        "T(1); if (j == 0) T(0); k--; for (int l = 0; l < k; l++) T(2); }",
    ),
    "lastprivate": (
        "",
        "int m = 0; @(parallel for num_threads(4) firstprivate(m) lastprivate(m))"
        "for (int i = 0; i < 8; i++) { T(0); m--; } for (int z = 0; z < m + 9; z++) T(1);",
    ),
    "linear": (
        "",
        "int m = 0; @(parallel for num_threads(4) linear(m:3))"
        "for (int i = 0; i < 8; i++) { T(0); for (int j = 0; j < m; j++) T(1); }",
    ),
    "linear global": (
        "int m;",
        "m = 0; @(parallel for num_threads(4) linear(m:3))"
        "for (int i = 0; i < 8; i++) { T(0); for (int j = 0; j < m; j++) T(1); }",
    ),
    "threadprivate": (
        "static int k = 5; @(threadprivate(k))",
        f"int m = 0; k = 1; @({TEAM}) {{ if (omp_get_thread_num() == 1) m = k; }} {AFTER}",
    ),
    "thread's own across trips": (
        "static __thread int k = 10; static void step(void) { k--; }",
        "k = 10; @(parallel for num_threads(4))"
        "for (int i = 0; i < 8; i++) { T(0); step(); for (int j = 0; j < k; j++) T(1); }",
    ),
    "atomic": ("", f"int m = 0; @({TEAM}) {{ @(atomic) m++; }} {AFTER}"),
    "atomic static": ("static int m;", f"m = 0; @({TEAM}) {{ @(atomic) m++; }} {AFTER}"),
    "critical in a callee": (
        f"static void add(int *p) {{ @({TEAM}) {{ @(critical) ++*p; }} }}",
        f"int m = 0; add(&m); {AFTER}",
    ),
    "write in a callee": (
        "static void add(int *p) { ++*p; }",
        f"int m = 0; @({TEAM}) {{ @(critical) add(&m); }} {AFTER}",
    ),
    "lock": (
        "omp_lock_t l;",
        f"int m = 0; omp_init_lock(&l); @({TEAM}) {{ omp_set_lock(&l); m++; omp_unset_lock(&l); }}"
        + AFTER,
    ),
    "barrier": (
        "",
        f"int m = 0; @({TEAM}) {{ @(atomic) m++; @(barrier) @(single) {{ {AFTER} }} }}",
    ),
    "waiting": (
        "static int done;",
        "int d = 0; done = 0; @(parallel num_threads(2)) { if (omp_get_thread_num()) {"
        "@(atomic write) done = 1; } else while (!d) { T(0); @(atomic read) d = done; } }",
    ),
    "bare region in a loop": (
        "",
        f"for (int t = 0; t < 3; t++) {{ T(0); @({TEAM}) for (int k = 0; k < 5; k++) T(1); }}",
    ),
    "copyprivate": (
        "",
        f"@({TEAM}) {{ int m = 1; @(single copyprivate(m)) m = 6; @(master) {{ {AFTER} }} }}",
    ),
    "sections": (
        "",
        "int m = 5; @(parallel sections num_threads(2) firstprivate(m)) {"
        f"m -= 4; @(section) {{ {AFTER} }} }}",
    ),
    "task's copy": ("", f"int m = 7; @(task) m = 2; @(taskwait) {AFTER}"),
    "target's copy": ("", f"int m = 7; @(target) m = 2; {AFTER}"),
    "bound that changes": (
        "",
        "int n = 8; @(parallel for num_threads(1)) for (int i = 0; i < n; i++) { T(0); n--; }",
    ),
    "counter that would wrap": ("", "@(parallel for) for (unsigned i = 7; i > 0; i -= 2) T(0);"),
    "assignment in a clause": ("", f"int m = 1; @(parallel num_threads(m = 3)) ; {AFTER}"),
    "call in a clause": (
        f"static int work(int m) {{ {AFTER} return 1; }}",
        "if (argc > 5) work(1); @(parallel if(work(6))) ;",
    ),
    "variant": (
        "static int nine(void) { return 9; }"
        "@(declare variant(nine) match(implementation={vendor(gnu)}))"
        "static int one(void) { return 1; }",
        f"int m = one(); {AFTER}",
    ),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_no_answer_contradicts_a_run(project, name):
    before, body = PROGRAMS[name]
    text = f"#include <omp.h>\n{before}\nint main(int argc, char **argv) {{ {body} }}"
    path = project.write("a.c", PRELUDE + expand(text))
    trips = run(path, OPENMP)
    for scope in ("function", "file"):
        assert_totals_hold(project.ask("a.c", flags=OPENMP, scope=scope), trips)
    whole = project.ask("a.c", flags=OPENMP, scope="program", program=[path.as_uri()])
    assert_totals_hold(whole, trips)


@pytest.mark.parametrize(
    ("directive", "values"),
    [
        ("parallel for", {"i": -7, "c": None}),
        ("parallel private(i, c)", {"i": -7, "c": 0}),
        ("parallel for lastprivate(i) reduction(+:c)", {"i": None, "c": None}),
    ],
)
def test_exit_values_are_those_after_the_region(project, directive, values):
    text = f"int f(void) {{ int i = -7, c = 0; @({directive}) for (i = 0; i < 9; i++) c++;"
    path = project.write("a.c", expand(text + "return i + c; }"))
    answer = project.client.file(path).ask("scev/exitValues", flags=OPENMP)
    assert {each["name"]: constant(each["value"]) for each in answer["exitValues"]} == values


def test_a_counter_that_threads_share_has_no_count(project):
    text = "void f(int n) { int j; @(parallel for) for (int i = 0; i < n; i++)"
    text += "for (j = 0; j < 4; j++) use(j); }"
    assert_blames(ask(project, text)["loops"][1], "-fopenmp")


@pytest.mark.parametrize(
    ("flag", "body"),
    [
        ("-fopenmp", "@(parallel) @(for) for (int i = 0; i < 9; i++) { @(cancel for) }"),
        ("-fopenacc", "\n#pragma acc parallel loop\nfor (int i = 0; i < 9; i++) use(i);"),
    ],
)
def test_a_directive_that_is_not_followed_touches_only_its_function(project, flag, body):
    answer = ask(project, f"void g(void) {{ {body} }}\n" + loop(3), flags=[flag])
    assert_blames(answer["loops"][0], flag)
    assert texts(answer)[1] == "3"


def test_a_directive_as_an_attribute_is_not_overlooked(project):
    text = f"void f() {{ int m = 0; [[omp::directive(parallel, reduction(+:m))]] m++; {AFTER} }}"
    answer = ask(project, "#define T(k)\n" + text, "a.cpp")
    assert_blames(answer["loops"][0], "-fopenmp")


def test_only_simd_directives_apply_with_fopenmp_simd(project):
    text = "void f(void) { int m = 0; @(parallel private(m)) m = 3; for (int i = 0; i < m; i++); }"
    assert counts(ask(project, text, flags=["-fopenmp-simd"])) == [3]


def test_a_preamble_keeps_its_directives(project):
    header = "static int k = 1; @(threadprivate(k)) static int teams(void) {"
    project.write("a.h", expand(header + "int m = 0; @(parallel reduction(+:m)) m++; return m; }"))
    text = '#include <omp.h>\n#include "a.h"\n' + expand(
        "void f(void) { int m = teams(); for (int i = 0; i < m; i++);"
        "k = 3; @(parallel) for (int i = 0; i < k; i++); }"
    )
    for edit in range(4):
        project.write("a.c", text + "\n" * edit)
        assert counts(project.ask("a.c", flags=OPENMP)) == [None, None]


@pytest.mark.parametrize(
    "directive", ["parallel firstprivate(c)", "task", "parallel default(private)"]
)
def test_a_copy_that_a_constructor_makes_is_not_the_original(project, directive):
    text = f"""struct C {{ int n; C() : n(2) {{}} C(const C &o) : n(o.n + 5) {{}} }};
void f() {{ C c; @({directive}) for (int i = 0; i < c.n; i++) use(i); }}"""
    assert_blames(ask(project, text, "a.cpp")["loops"][0], "-fopenmp")


@pytest.mark.parametrize(
    ("head", "n", "exact"),
    [
        ("unsigned i = 0; i <= n - 1", "0", None),
        ("unsigned i = 0; i <= n - 1", "5", 5),
        ("unsigned char i = 0; i <= n", "255", None),
        ("int i = -3; i < n", "5", None),
        ("int i = 0; i < n", "5", 5),
    ],
)
def test_a_shared_loop_is_not_counted_by_a_wrap_of_c_s(project, head, n, exact):
    text = f"void f(unsigned n) {{ @(parallel for) for ({head}; i++) use(i); }}"
    count = ask(project, text, bindings={"n": n})["loops"][0]["tripCount"]
    assert count["kind"] != "endless"
    assert constant(count["exact"]) == exact


def test_gcc_s_threads_have_their_macro(project):
    assert counts(ask(project, loop("_REENTRANT"))) == [1]
