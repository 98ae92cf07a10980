"""Headers as the subject, and as the preamble of a file that is edited."""

import pytest

from tests.support.project import counts, loop, problem

TEMPLATE = """#pragma once
void use(int);
template <int N> void repeat() { for (int i = 0; i < N; i++) use(i); }
"""


def answers_over_edits(document):
    """Enough answers that the first has no preamble, one builds it and one reuses it."""
    answers = []
    for _ in range(3):
        document.rewrite(document.text + "\n")
        answer = document.ask("scev/loops")
        answers.append({"loops": answer["loops"], "problems": answer["problems"]})
    return answers


def steady_answer(document):
    first, *others = answers_over_edits(document)
    assert others == [first, first]
    return first


def test_a_sibling_gives_a_template_its_instance(project):
    project.write("a.h", TEMPLATE)
    source = project.write("a.cpp", '#include "a.h"\nvoid f() { repeat<6>(); }\n')
    answer = project.ask("a.h")
    assert counts(answer) == [6]
    assert answer["command"]["file"] == str(source)


def test_the_database_gives_a_file_that_really_includes_the_header(project):
    project.write("inc/a.h", loop("N"))
    project.write("inc/all.h", '#include "a.h"\n')
    project.write("a.c", "#if 0\n#include <a.h>\n#endif\n")
    project.write("b.c", "#define N 5\n#include <all.h>\n")
    project.database({"a.c": "cc -Iinc -DN=1", "b.c": "cc -Iinc"})
    assert counts(project.ask("inc/a.h")) == [5]


def test_a_header_is_alone_until_its_sibling_includes_it(project):
    header = project.write("a.h", "#ifndef N\n#define N 1\n#endif\n" + loop("N"))
    project.write("a.c", "#define N 2\n")
    assert project.ask("a.h")["command"]["file"] == str(header)
    project.write("a.c", '#define N 2\n#include "a.h"\n')
    assert counts(project.ask("a.h")) == [2]


@pytest.mark.parametrize(
    ("text", "count"), [("int *new;\n", 4), ("void g(int &);\n", 1), ("namespace n {}\n", 1)]
)
def test_a_lone_header_is_c_unless_it_is_cxx(project, text, count):
    project.write("a.h", text + loop("sizeof 'a'"))
    assert counts(project.ask("a.h")) == [count]


def test_an_edited_header_stays_out_of_its_includers_preamble(project):
    project.write("a.c", '#include <limits.h>\n#include "a.h"\n#include <stddef.h>\n')
    header = project.open("a.h", loop("CHAR_BIT"))
    assert counts(steady_answer(header)) == [8]
    header.replace("CHAR_BIT", "CHAR_BIT * 2")
    assert counts(steady_answer(header)) == [16]


def test_a_header_that_includes_itself(project):
    project.write("b.h", '#include "a.h"\n')
    header = project.open("a.h", '#ifndef A\n#define A\n#include "b.h"\n' + loop(3) + "#endif\n")
    assert counts(steady_answer(header)) == [3]


def test_functions_of_the_preamble_keep_their_bodies(project):
    project.write("n.h", "template <class T> T twice(T n) { return 2 * n; }\n")
    text = '#include <array>\n#include "n.h"\n' + loop("twice(std::array<int, 4>().size())")
    assert counts(steady_answer(project.open("a.cpp", text))) == [8]


def test_a_preamble_follows_its_headers(project):
    project.write("compile_flags.txt", "-Ifirst\n-Isecond\n")
    project.write("second/n.h", "#define N 1\n")
    document = project.open("a.c", "#include <n.h>\n" + loop("N"))
    assert counts(steady_answer(document)) == [1]
    project.write("second/n.h", "#define N 2\n")
    assert counts(document.ask("scev/loops")) == [2]
    project.write("first/n.h", "#define N 3\n")
    assert counts(document.ask("scev/loops")) == [3]
    unsaved = project.open("first/n.h", "#define N 4\n")
    assert counts(document.ask("scev/loops")) == [4]
    unsaved.replace("4", "5")
    assert counts(document.ask("scev/loops")) == [5]
    unsaved.close()
    assert counts(document.ask("scev/loops")) == [3]


def test_an_unsaved_header_is_seen_through_a_link(project):
    project.write("real/n.h", "#define N 1\n")
    (project.root / "link").symlink_to("real")
    project.open("real/n.h", "#define N 2\n")
    document = project.open("a.c", '#include "link/n.h"\n' + loop("N"))
    assert counts(document.ask("scev/loops")) == [2]


def test_an_error_in_a_header_stands_at_its_include_line(project):
    header = project.write("bad.h", "\nint x = y;\n")
    document = project.open("a.c", '#include <stddef.h>\n#include "bad.h"\n' + loop(3))
    error = problem(steady_answer(document), "compile-error")
    assert error["text"] == f"in {header}:2: use of undeclared identifier 'y'"
    assert error["range"]["start"] == document.position('#include "bad.h"')


def test_an_error_in_a_template_stands_at_its_use(project):
    project.write("t.h", "template <class T> int size(T t) { return t.size; }\n")
    document = project.open("a.cpp", '#include "t.h"\nint n = size(1);\n')
    error = problem(steady_answer(document), "compile-error")
    assert "t.h:1" in error["text"]
    assert error["range"]["start"] == document.position("size")


def test_a_missing_header_is_noticed_when_it_appears(project):
    document = project.open("a.c", '#include "gen/n.h"\n' + loop("N"))
    error = problem(steady_answer(document), "compile-error")
    assert error["text"] == "'gen/n.h' file not found (and 1 more error)"
    project.write("gen/n.h", "#define N 2\n")
    assert counts(document.ask("scev/loops")) == [2]


@pytest.mark.parametrize(
    ("caller", "flags", "most"),
    [("void", ["-xc"], "8"), ("void", [], "2147483647"), ("static void", ["-xc"], "2147483647")],
)
def test_a_header_that_is_compiled_to_an_object_has_all_its_callers(project, caller, flags, most):
    text = "static void fill(int n) { for (int i = 0; i < n; i++) {} }\n"
    project.write("one.h", text + caller + " start(void) { fill(8); }\n")
    (found,) = project.ask("one.h", flags=flags, scope="file")["loops"]
    assert found["tripCount"]["constantMax"] == most
