"""`scev work`: the ranking, the tree, programs of several files, and large graphs of calls."""

import json

import pytest

from tests.support.ir import counted

ROW = "int sum;\nvoid row(int n) { for (int i = 0; i < n; i++) sum++; }\n"
SAMPLE = (
    ROW
    + """extern volatile int busy;
void idle(void) {}
static void wait(void) { while (busy) {} }
static void put(void) { wait(); }
void send(int n) { for (int i = 0; i < n; i++) put(); }
void frame(void) { row(64); }
void square(int n) { for (int i = 0; i < n; i++) row(n); }
void line(void) { row(8); }
"""
)


def test_functions_are_ranked_by_order_and_then_by_number(project):
    project.write("a.c", SAMPLE)
    rows = [it.split()[1] for it in project.run("a.c").stdout.splitlines() if it.startswith("a.c")]
    assert rows[:4] == ["square", "row", "frame", "line"]
    assert "idle" not in rows
    assert list(project.work("a.c", "--top", "2")) == ["square", "row"]


def test_unknown_work_keeps_its_shape_and_names_the_calls(project):
    project.write("a.c", SAMPLE)
    work = project.work("a.c", "--function", "send")["send"]
    assert work["shape"] == "max(n, 0) * (trips(a.c:5) + 1)"
    assert "send → put → wait" in work["reasons"][0]["text"]
    assert (work["kind"], work["order"], work["degree"]) == ("unknown", None, None)


def test_one_function_has_the_tree_of_its_parts(project):
    project.write("a.c", SAMPLE)
    lines = project.run("a.c", "--line", "9", "--set", "n=10").stdout.splitlines()[1:]
    assert [(it.split()[0], it.split("= ")[-1]) for it in lines] == [
        ("a.c:9", "110"),
        ("a.c:9", "110"),
        ("a.c:9", "100"),
        ("a.c:2", "max(n, 0)"),
    ]


def test_a_file_as_windows_saves_it_gives_the_same(project):
    project.write("a.c", SAMPLE)
    project.write("é b.c", b"\xef\xbb\xbf" + SAMPLE.replace("\n", " // \xe9\r\n").encode("latin-1"))
    assert project.run("é b.c", "--json").returncode == 0
    odd = json.dumps(project.work("é b.c"), ensure_ascii=False).replace("é b.c", "a.c")
    assert json.loads(odd) == project.work("a.c")


def test_work_crosses_files_in_a_whole_program(project):
    helper = "static void step(void) {{ for (volatile int i = 0; 0;); row({}); }}\n"
    project.write("row.c", ROW + helper.format(100) + "void far(void) { step(); }")
    near = "void row(int), far(void);\n" + helper.format(5)
    project.write("main.c", near + "int main(void) { step(); far(); }")
    (alone,) = project.json("main.c", "--function", "main")["functions"]
    assert sorted(it["name"] for it in alone["unseen"]) == ["far", "row"]
    whole = project.work("main.c", "row.c", "--whole-program")["main"]
    assert whole["exact"]["constant"] == "105"
    assert "whole-program" in [it["code"] for it in whole["assumptions"]]


def test_a_program_may_have_other_bodies_than_a_file_sees(project):
    loop = "for (int i = 0; i < {}; i++) sum++;"
    inline = f"inline void step(void) {{ {loop.format(2)} }}"
    main = "int main(void) { step(); return malloc(1) != 0; }"
    project.write("main.c", f"int sum; void *malloc(unsigned long);\n{inline}\n{main}")
    malloc = f"void *malloc(unsigned long size) {{ {loop.format(700)} return 0; }}"
    project.write("more.c", f"extern int sum;\nvoid step(void) {{ {loop.format(200)} }}\n{malloc}")
    work = project.work("main.c", "more.c", "--whole-program", "--function", "main")["main"]
    assert (work["kind"], work["constantMax"]) == ("bounded", "900")


def test_either_of_two_weak_bodies_may_be_linked(project):
    hook = "__attribute__((weak)) void hook(void) {{ for (int i = 0; i < {}; i++); }}"
    project.write("a.c", hook.format(0) + "int main(void) { hook(); }")
    project.write("b.c", hook.format(1000))
    assert project.work("b.c", "a.c", "--whole-program")["main"]["constantMax"] == "1000"


def test_a_project_lists_a_headers_function_once(project):
    project.write(
        "h.h", "static inline void ten(int *a) { for (int i = 0; i < 10; i++) a[i] = 0; }"
    )
    for name in "ab":
        project.write(f"{name}.c", f'#include "h.h"\nvoid {name}(int *p) {{ ten(p); }}')
    entries = [{"directory": ".", "file": it, "command": f"cc -c {it}"} for it in ("a.c", "b.c")]
    project.write("compile_commands.json", json.dumps(entries))
    listed = [(it["displayName"], it["uri"][-3:]) for it in project.json("-p", ".")["functions"]]
    assert sorted(listed) == [("a", "a.c"), ("b", "b.c"), ("ten", "h.h")]


def test_ir_has_work_too(project):
    caller = "define void @g() {\n  call void @f(i32 7)\n  call void @f(i32 5)\n  ret void\n}\n"
    project.write("a.ll", counted("f", "%n", parameters="i32 %n") + caller)
    assert project.work("a.ll")["g"]["exact"]["constant"] == "12"
    project.write("a.ll", caller + "garbage")
    assert project.run("a.ll").returncode == 2


def test_a_callee_that_does_not_compile_leaves_its_caller_unknown(project):
    project.write("a.c", "void bad(int n) { while (n--) missing = 1; }\nvoid top(void) { bad(3); }")
    result = project.json("a.c", "--function", "top", status=2)
    assert result["problems"][0]["code"] == "compile-error"
    assert [it["work"]["max"] for it in result["functions"]] == [None]


def test_a_long_chain_and_a_large_cycle_have_short_answers(project):
    depth, length = 1500, 300
    chain = "".join(f"void c{i + 1}(int n) {{ c{i}(n); row(1); }}\n" for i in range(depth))
    project.write("chain.c", ROW + "void c0(int n) { row(n); }\n" + chain)
    result = project.json("chain.c", "--function", f"c{depth}")
    assert result["functions"][0]["work"]["exact"]["text"] == f"max(n, 0) + {depth}"
    cycle = "".join(f"void k{i}(int);" for i in range(length)) + "".join(
        f"\nvoid k{i}(int n) {{ if (n) k{(i + 1) % length}(n); }}" for i in range(length)
    )
    project.write("cycle.c", cycle)
    looped = project.json("cycle.c", "--function", "k0")
    assert f"({length - 6} more) → k0" in looped["functions"][0]["work"]["reasons"][0]["text"]
    assert max(len(json.dumps(it)) for it in (result, looped)) < 50_000


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (("--function", "nowhere"), "no function named 'nowhere'"),
        (("--set", "n=many"), "must be a whole number"),
        (("--max", "5"), "--max needs an entry point"),
        (("--max", "5", "--line", "1"), "no function with code"),
    ],
)
def test_bad_input_names_its_cause(project, arguments, error):
    project.write("a.c", SAMPLE)
    done = project.run("a.c", *arguments)
    assert (done.returncode, error in done.stderr) == (2, True), done.stderr
