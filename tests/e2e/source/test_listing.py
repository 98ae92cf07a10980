"""Every loop that the user wrote is listed, and no other."""

import pytest

from tests.support.project import Project, counts, problem

SUM = "({ int s = 0; for (int i = 0; i < 7; i++) s++; s; })"
FLAGS = ["-fblocks", "-std=gnu++20"]


@pytest.fixture
def ask(shared_client, tmp_path):
    def ask_about(text, name="a.cpp", **params):
        project = Project(shared_client, tmp_path)
        project.write(name, text)
        return project.ask(name, **params)

    return ask_about


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (f"struct A {{ int x; A(); }}; A::A() : x({SUM}) {{}}", 7),
        (f"void f() {{ int (*p)[{SUM}] = 0; }}", 7),
        (f"void f() {{ int a[{SUM}]; }}", 7),
        (f"void f() {{ typedef int (*Row)[{SUM}]; Row a, b; }}", 7),
        (f"void f(void *p) {{ (void)(int (*)[{SUM}])p; }}", 7),
        ("void f() { ^{ for (int i = 0; i < 7; i++) {} }(); }", 7),
        ("auto block = ^{ for (int i = 0; i < 7; i++) {} };", 7),
        (f"void f() {{ struct Local {{ int x = {SUM}; }}; Local a{{}}, b{{}}; }}", None),
        (f"void f() {{ decltype({SUM}) unused; }}", None),
        ("void f(volatile int v) { for (int i = 0; i < 7; ({ if (v) continue; i++; })) {} }", None),
    ],
)
def test_a_loop_is_listed_wherever_it_stands(ask, text, count):
    assert counts(ask(text, flags=FLAGS)) == [count]


def test_the_loops_of_defaulted_operators_are_not_listed(ask):
    text = """struct A { int a[4]; bool operator==(const A &) const = default; };
bool same(A &a, A &b) { return a == b; }"""
    assert counts(ask(text, flags=FLAGS)) == []


def test_what_clang_cannot_compile_is_an_error(ask):
    answer = ask(f"void f(void) {{ int a[4] = {{[0 ... 3] = {SUM}}}; }}", "a.c")
    assert "range designator" in problem(answer, "compile-error")["text"]
    assert [it["tripCount"]["kind"] for it in answer["loops"]] == ["unknown"]


def test_a_named_break_or_continue_leaves_its_own_loop(ask):
    text = """void f(void) {
  outer: for (int i = 0; i < 7; i++) {
    inner: for (int j = 0; j < 9; j++) {
      if (j == 2) continue outer;
      switch (j) { case 0: continue inner; }
    }
  }
  once: for (int i = 0; i < 7; i++) { if (i == 3) break once; }
}"""
    counted = counts(ask(text, "a.c", flags=["-std=c2y"]))
    assert [counted[0], counted[2]] == [7, 4]
    assert counted[1] in (3, None)


def test_a_loop_that_clang_outlines_is_listed(ask):
    text = "void f() {\n#pragma clang __debug captured\n{ for (int i = 0; i < 5; i++) {} }\n}"
    assert [it["tripCount"]["kind"] for it in ask(text)["loops"]] == ["unknown"]


def test_a_fixed_point_variable_does_not_name_its_bits(ask):
    text = "void f(_Accum n) { for (_Accum x = 0; x < n; x += 1) {} }"
    (found,) = ask(text, "a.c", flags=["-ffixed-point"])["loops"]
    assert found["tripCount"]["exact"] is None
