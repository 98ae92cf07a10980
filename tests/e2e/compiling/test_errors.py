"""What counts as an error, and what is answered in spite of one."""

import os

from tests.support.project import counts, loop, problem


def test_many_errors_are_one_problem_and_spare_the_sound_function(project):
    broken = "".join(f"int g{n}(void) {{ return missing; }}\n" for n in range(30))
    document = project.open("a.c", broken + loop(3))
    answer = document.ask("scev/loops")
    error = problem(answer, "compile-error")
    assert error["text"] == "use of undeclared identifier 'missing' (and 29 more errors)"
    assert error["range"] == {"start": document.position("missing"), "end": document.position(";")}
    assert counts({**answer, "problems": []}) == [3]


def test_a_misspelt_name_is_not_guessed(project):
    answer = project.open("a.cpp", "const int length = 3;\n" + loop("lenght")).ask("scev/loops")
    assert answer["problems"][0]["text"] == "use of undeclared identifier 'lenght'"
    assert not any(found["tripCount"]["exact"] for found in answer["loops"])


def test_old_c_that_gcc_accepts(project):
    project.write("a.c", "g(p) { char *q = p; undeclared(q); return; }\n" + loop(3))
    assert counts(project.ask("a.c")) == [3]


def test_pragmas_neither_crash_nor_raise_warnings(project):
    pragmas = '#pragma clang __debug crash\n#pragma GCC diagnostic error "-Wunused-variable"\n'
    project.write("a.c", pragmas + "void g(void) { int unused; }\n" + loop(3))
    assert counts(project.ask("a.c")) == [3]


def test_including_a_pipe_does_not_hang(project):
    project.write("a.c", '#include "pipe.h"\n')
    os.mkfifo(project.root / "pipe.h")
    assert "pipe.h" in problem(project.ask("a.c"), "compile-error")["text"]
