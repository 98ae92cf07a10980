"""A project is read with its own compiler's macros and target, or the difference is told."""

import json
import subprocess

import pytest

from tests.e2e.audit.checkout import OPEN, function, places
from tests.e2e.audit.test_as_compiled import UP_TO_SIZE, bounds, with_commands
from tests.support.source import counts

VERSION = "__GNUC__ * 10000 + __GNUC_MINOR__ * 100 + __GNUC_PATCHLEVEL__"
CHOICE = "#ifdef __clang__\n#define SIZE 1\n#else\n#define SIZE 2\n#endif\n"


def problems(checkout, *arguments):
    report = checkout.report("-p", ".", *arguments, status=2)
    return [(problem["code"], problem["text"]) for problem in report["problems"]]


@pytest.mark.parametrize("allowed", [False, True])
@pytest.mark.parametrize("compiler", ["gcc", "g++", "cc", "avr-gcc"])
def test_the_version_is_that_of_the_installed_gcc(checkout, compiler, allowed):
    text = subprocess.check_output([compiler, "-E", "-P", "-"], input=VERSION, text=True)
    source = f"#include <stdio.h>\n#if {VERSION} == {text.strip()}\n#define SIZE 64\n#endif\n"
    checkout.write({"a.c": source + "#include <stdlib.h>\n" + function(UP_TO_SIZE)})
    with_commands(checkout, f"{compiler} -c a.c")
    assert bounds(checkout, "-p", ".", *["--allow-compiler", compiler] * allowed) == ["64"]


def test_a_loop_that_only_gcc_sees_is_a_finding(checkout):
    guarded = f"#include <features.h>\n#if __GNUC_PREREQ(5, 0)\n{function(OPEN)}#endif\n"
    checkout.write({"a.c": '#include "a.h"\n', "a.h": guarded})
    with_commands(checkout, "gcc -c a.c")
    assert places(checkout.report("-p", ".", status=1)["findings"]) == [("a.h", 5)]


@pytest.mark.parametrize(
    ("command", "size"), [("gcc", "2"), ("clang", "1"), ("gcc -D__clang__=1", "1")]
)
def test_only_clang_is_clang(checkout, command, size):
    checkout.write({"a.c": CHOICE + function(UP_TO_SIZE)})
    with_commands(checkout, f"{command} -c a.c")
    assert bounds(checkout, "-p", ".") == [size]


def test_a_preamble_keeps_the_macros(checkout, shared_client):
    checkout.write({"a.h": "#include <vector>\n#define FIRST __GNUC__\n"})
    with_commands(checkout, "g++ -c a.cpp", file="a.cpp")
    text = '#include "a.h"\n#include <string>\n' + CHOICE + "#include <map>\n"
    text += function(UP_TO_SIZE, "for (int i = 0; i < (FIRST > 4) + 10; i++) use(i);")
    document = shared_client.open(text, uri=(checkout.root / "a.cpp").as_uri())
    for size in range(2, 6):
        assert counts(document.loops()) == [str(size), "11"]
        document.replace(f"SIZE {size}\n#endif", f"SIZE {size + 1}\n#endif")


def test_text_that_only_gcc_compiles_is_read_as_clang_and_says_so(checkout):
    nested = "#ifndef __clang__\nvoid outer(void) { void inner(void) {} }\n#endif\n"
    checkout.write({"a.c": CHOICE + nested + function(UP_TO_SIZE)})
    with_commands(checkout, "gcc -c a.c")
    ((code, text),) = problems(checkout)
    assert code == "other-macros"
    assert "function definition is not allowed" in text
    result = json.loads(checkout.scev("loops", "--json", "a.c", cwd=checkout.root).stdout)
    assert counts(result["loops"]) == ["1"]


def test_the_version_of_a_missing_gcc_is_told_only_where_it_is_read(checkout):
    with_commands(checkout, "/sdk/bin/msp430-elf-gcc -c a.c")
    checkout.write({"a.c": "#ifdef __GNUC__\n#define SIZE 3\n#endif\n" + function(UP_TO_SIZE)})
    assert bounds(checkout, "-p", ".") == ["3"]
    checkout.write({"a.c": "\n#if __GNUC__ > 8\n#define SIZE 3\n#endif\n" + function(UP_TO_SIZE)})
    ((code, text),) = problems(checkout)
    assert code == "other-macros"
    assert "a.c:2 reads the version" in text


@pytest.mark.parametrize("compiler", ["xc8-cc", "iccarm", "sdcc", "tricore-gcc", "armclang"])
def test_an_unknown_cross_compiler_is_reported(checkout, compiler):
    checkout.write({"a.c": "#define SIZE sizeof(int)\n" + function(UP_TO_SIZE)})
    with_commands(checkout, f"{compiler} -c a.c")
    ((code, text),) = problems(checkout)
    assert code == "unknown-compiler"
    assert compiler in text
    with_commands(checkout, f"{compiler} --target=avr -c a.c")
    assert bounds(checkout, "-p", ".") == ["2"]


@pytest.mark.parametrize("compiler", ["mpicc", "musl-gcc", "cc_wrapper.sh", "clang-22", "c99"])
def test_a_usual_wrapper_is_not(checkout, compiler):
    checkout.write({"a.c": "#define SIZE sizeof(int)\n" + function(UP_TO_SIZE)})
    with_commands(checkout, f"{compiler} -c a.c")
    assert bounds(checkout, "-p", ".") == ["4"]


@pytest.mark.parametrize("compiler", ["gcc", "mpicc"])
def test_a_header_behind_isystem_sees_gcc_too(checkout, compiler):
    checkout.write({"sdk/size.h": CHOICE, "a.c": "#include <size.h>\n" + function(UP_TO_SIZE)})
    with_commands(checkout, f"{compiler} -isystem sdk -c a.c")
    assert bounds(checkout, "-p", ".") == ["2"]
