"""What the answers about C and C++ rest on, and how they read."""

import json
import re

import pytest

from tests.support import CASES
from tests.support.source import counted, counts


@pytest.fixture
def source(shared_client, tmp_path):
    return lambda text, name="a.c": shared_client.open(text, (tmp_path / name).as_uri(), "c")


def codes(loop, key="assumptions"):
    return [entry["code"] for entry in loop["tripCount"][key]]


def test_wrapping_turns_an_overflow_into_a_condition(source):
    document = source("void f(int n) { for (int i = 0; i <= n; i++) {} }")
    assert codes(*document.loops(flags=[])) == ["no-signed-overflow"]
    assert codes(*document.loops(flags=["-fwrapv"])) == ["condition"]


def test_without_strict_aliasing_a_store_may_hit_the_bound(source):
    document = source("void f(float *a, int *n) { for (int i = 0; i < *n; i++) a[i] = 0; }")
    assert codes(*document.loops(flags=[])) == ["strict-aliasing"]
    assert codes(*document.loops(flags=["-fno-strict-aliasing"]), "reasons") == ["aliased-bound"]


@pytest.mark.parametrize("level", ["-O1", "-O3", "-Os"])
def test_the_optimisation_level_changes_nothing(shared_client, level):
    document = shared_client.file(CASES / "names.c")
    assert document.loops(flags=[level]) == document.loops(flags=["-O0"])


@pytest.mark.parametrize("name", ["counts.c", "names.c", "statements.c", "counts.cpp"])
@pytest.mark.parametrize("method", ["scev/loops", "scev/exitValues", "scev/expansionCost"])
def test_no_ir_name_stands_outside_the_llvm_block(shared_client, name, method):
    answer = json.dumps(shared_client.file(CASES / name).ask(method))
    ours = json.loads(answer, object_hook=lambda it: {**it, "llvm": None, "uri": None})
    assert re.findall(r"[%@][\w.]+", json.dumps(ours)) == []


def test_a_statement_macro_is_no_loop(source):
    assert source("#define NO 0\nvoid f(int *a) { do { ++*a; } while (NO); }").loops() == []


@pytest.mark.parametrize(
    "broken",
    [
        "void g(int *a) { for (int i = 0; i < 9; i++) { i += ; } }",
        "enum { A = missing, N };\nvoid g(void) { for (int i = 0; i < N; i++) {} }",
        "typedef missing_t len;\nvoid g(len n) { for (int i = 0; i < n; i++) {} }",
        "struct s { missing_t by; };\nvoid g(struct s *p) { for (int i = 0; i < 9;) i += p->by; }",
    ],
)
def test_a_loop_that_an_error_touches_gets_no_count(source, broken):
    sound, touched = source(counted("f", 4) + broken).ask("scev/loops")["loops"]
    assert counts([sound, touched]) == ["4", None]
    assert codes(touched, "reasons") == ["compile-error"]


def test_a_callee_with_an_error_is_not_inlined(source):
    text = "static int size(void) { int n = 3; n += ; return n; }\n" + counted("f", "size()")
    (loop,) = source(text).ask("scev/loops")["loops"]
    assert codes(loop, "reasons") == ["call-result"]


def test_a_pointer_moves_in_elements(source):
    document = source("void f(long *p, unsigned n) { while (n--) { *p = 0; p += 2; } }")
    (value,) = document.ask("scev/value", name="p", iteration=3)["values"]
    shown = [value[key]["text"] for key in ("step", "strideBytes", "atIteration", "exitValue")]
    assert (value["type"], shown[:3]) == ("long *", ["2", "16", "p + 6"])
    assert shown[3] in ("p + 2 * n", "2 * n + p")


def test_a_temporary_is_followed_as_it_is_set(source):
    document = source(
        "void f(int *a) { int t; for (int i = 0; i < 9; i++) { t = 3 * i; a[t] = 0; } }"
    )
    (value,) = document.ask("scev/value", position=document.position("t]"))["values"]
    assert [value["start"]["text"], value["step"]["text"]] == ["0", "3"]


def test_a_bound_in_memory_has_a_cost(source):
    document = source("void f(float *a, int *len) { for (int i = 0; i < *len; i++) a[i] = 0; }")
    expansions = document.ask("scev/expansionCost")["expansions"]
    assert expansions[0]["expression"] == "(-1 + *len)"


def test_an_expression_has_a_cost(source):
    document = source("void f(int *a, int k) { for (int i = 0; i < 9; i++) a[i] = i / k; }")
    (cost,) = document.ask("scev/instructionCost", name="i / k")["instructions"]
    assert cost["instruction"] == "sdiv i32 i, k"


def test_a_loop_included_in_a_function_stands_at_its_include(source, tmp_path):
    (tmp_path / "body.inc").write_text("for (int i = 0; i < 6; i++)\n  a[i] = 0;\n")
    (loop,) = source('void f(int *a) {\n#include "body.inc"\n}\n').loops()
    assert (counts([loop]), loop["range"]["start"]["line"]) == (["6"], 1)


def test_a_nest_that_longjmp_may_repeat_has_no_total(source):
    nest = "for (int i = 0; i < 3; i++) { setjmp(b); for (int j = 0; j < 4; j++) g(); }"
    _, inner = source(f"#include <setjmp.h>\nvoid g(void);\nvoid f(jmp_buf b) {{ {nest} }}").loops()
    assert (inner["tripCount"]["max"]["text"], inner["total"]["max"]) == ("4", None)
