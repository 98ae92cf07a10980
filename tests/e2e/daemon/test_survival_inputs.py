"""No input ends the daemon, or harms the answer to the next question."""

import re

import pytest

from tests.support import hard_ir
from tests.support.compilers import run
from tests.support.errors import INVALID_PARAMS, refusal
from tests.support.ir import X86_64, counted, module, trips

DEBUG_FLAG = '!llvm.module.flags = !{!0}\n!0 = !{i32 2, !"Debug Info Version", i32 3}\n'
UNVERIFIED = counted("hard", "%n", setup="%n = add i32 %n, %next")
TBAA_LOAD = "%n = load i32, ptr %p, !tbaa !1"
INPUTS = {
    "invalid with a debug flag": lambda: UNVERIFIED + DEBUG_FLAG,
    "unverified": lambda: UNVERIFIED,
    "half-typed tbaa": lambda: (
        counted("hard", "%n", parameters="ptr %p", setup=TBAA_LOAD) + "!1 = !{}\n"
    ),
    "unknown cpu": lambda: counted("hard", 5, attributes='"target-cpu"="nonesuch"'),
    "nested constant": lambda: hard_ir.nested_constant(10_000),
    "nested type": lambda: hard_ir.nested_type(100_000),
    "nested metadata": lambda: hard_ir.nested_metadata(100_000),
    "divisions": lambda: hard_ir.chained_bound("{new} = udiv i32 {old}, %b", 60_000),
    "shared operands": lambda: hard_ir.chained_bound(
        "{new}m = mul i32 {old}, %b\n  {new} = add i32 {new}m, {old}", 1000
    ),
    "triangular nest": lambda: hard_ir.triangular_nest(100),
    "chained loops": lambda: hard_ir.chained_loops(300),
    "no count to expand": lambda: counted(
        "hard", "%n", parameters="ptr %p", setup="%n = load i32, ptr %p"
    ).replace("add nsw i32 %i, 1", "load volatile i32, ptr %p"),
}
SOURCE = """
int before(int *a) { int sum = 0; for (int i = 0; i < 7; i++) sum += a[i]; return sum; }
void typed(int *a) { for (int i = 0; i < 8; i++) a[i] = i; }
int after(int *a) { int sum = 0; for (int i = 0; i < 9; i++) sum ^= a[i]; return sum; }
"""


@pytest.mark.parametrize("name", INPUTS)
def test_hard_input_gets_an_answer_or_a_problem(client, name):
    document = client.open(X86_64 + INPUTS[name]() + counted("easy", 6))
    answer = document.ask("scev/loops", function="hard", deadline=0.5)
    assert answer["loops"] or answer["problems"]
    costs = document.ask("scev/expansionCost", function="hard", deadline=0.5)
    for problem in answer["problems"] + costs["problems"]:
        assert problem["function"] == "hard"
        assert problem["code"] != "internal-error"
    assert trips(document.loops(function="easy")) == {"easy": 6}


def test_an_unknown_cpu_is_refused(client):
    document = client.open(module(f=3))
    error = refusal(document.send("scev/expansionCost", cpu="nonesuch"))
    assert (error.code, "nonesuch" in error.message) == (INVALID_PARAMS, True)
    assert trips(document.loops()) == {"f": 3}


def test_typing_a_function_leaves_the_others_their_answers(client):
    flags = ["-O1", "-g", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o-", "-xc", "-"]
    raw = run("clang-22", *flags, data=SOURCE.encode())
    text = run("opt-22", "-S", "-passes=mem2reg", data=raw).decode()
    function = re.search(r"^define [^\n]*@typed.*?^}", text, re.MULTILINE | re.DOTALL)
    document = client.open(text)
    whole = document.loops()
    others = trips([loop for loop in whole if loop["function"] != "typed"])
    assert len(others) == 2
    assert None not in others.values()

    document.splice(*function.span(), "")
    for offset, character in enumerate(function.group(), function.start()):
        document.splice(offset, offset, character)
        loops = document.ask("scev/loops")["loops"]
        assert trips([loop for loop in loops if loop["function"] in others]) == others
    assert document.loops() == whole
