"""Flags, pragmas and attributes that change floating-point results."""

import pytest

from tests.e2e.compiling.runs import PRELUDE, assert_blames, run
from tests.support.ir import X86_64, constant
from tests.support.project import counts, loop

TARGET = "--target=x86_64-linux-gnu"
STEPS = "void f(void) { for (float x = 0; x < 1; x += 0.001f); }\n"
FEW_STEPS = "void f(void) { for (double x = 0; (int)x < 1; x += 0.1); }\n"
FUSED = "void f(void) { for (float x = 1; x < 1000;) { x *= 1.00001f; x += 0.00001f; } }\n"


def ask(project, text, command):
    project.write("a.c", text)
    compiler, _, flags = command.partition(" ")
    project.database({"a.c": f"{compiler} {TARGET} {flags}"})
    return project.ask("a.c")


@pytest.mark.parametrize("text", [STEPS, FEW_STEPS])
@pytest.mark.parametrize(
    "flag",
    [
        "-mfpmath=387",
        "-m32",
        "-mno-sse2",
        "-mdaz-ftz",
        "-fdenormal-fp-math=preserve-sign",
        "-frounding-math",
        "-ffp-model=strict",
        "-ffp-model=fast",
        "-ffast-math",
        "-Ofast",
        "-funsafe-math-optimizations",
    ],
)
def test_other_arithmetic_touches_only_loops_on_floats(project, flag, text):
    answer = ask(project, text + loop("10.0", "g"), f"gcc {flag}")
    assert_blames(answer["loops"][0], flag)
    assert counts(answer)[1] == 10


@pytest.mark.parametrize(
    "command",
    [
        "gcc -mfma",
        "gcc -march=haswell",
        "gcc -march=no-such-cpu",
        "gcc --target=aarch64-linux-gnu",
        "clang -mfma -ffp-contract=fast",
    ],
)
def test_fusing_touches_only_a_sum_of_a_product(project, command):
    answer = ask(project, FUSED + STEPS.replace("f(", "g("), command)
    assert_blames(answer["loops"][0], "round a product")
    assert counts(answer)[1] == 1001


@pytest.mark.parametrize(
    "command",
    [
        "gcc -O2",
        "gcc -mfma -std=c11",
        "gcc -mfma -ffp-contract=off",
        "clang -mfma",
        "gcc -ffast-math -fno-fast-math -mfpmath=sse",
    ],
)
def test_plain_arithmetic_keeps_its_count(project, command):
    assert counts(ask(project, FUSED, command)) == [621172]


@pytest.mark.parametrize(
    "before",
    [
        '#pragma GCC optimize("Ofast")\n',
        '#pragma GCC target("fma")\n',
        '__attribute__((optimize("fast-math"))) ',
        '__attribute__((target("fma"))) ',
        "#pragma clang fp contract(fast)\n",
        "#pragma clang fp reassociate(on)\n",
        "#pragma STDC FENV_ACCESS ON\n",
    ],
)
def test_the_text_may_change_the_arithmetic(project, before):
    assert counts(ask(project, before + FUSED, "gcc")) == [None]


def test_a_product_and_a_sum_in_one_expression_may_be_fused(project):
    text = "static float next(float x) { return x * 1.5f + 0.1f; }\n"
    text += "void f(void) { for (float x = 0; x < 9; x = next(x)); }\n"
    assert counts(ask(project, text, "clang")) == [None]


def test_no_range_comes_from_other_arithmetic(project):
    text = (
        "static int steps(void) { int n = 0; for (double x = 0; x < 1; x += 0.1) n++; return n; }\n"
    )
    answer = ask(project, text + loop("steps()"), "gcc -mfpmath=387")
    assert [found["tripCount"]["kind"] for found in answer["loops"]] == ["unknown"] * 2


@pytest.mark.parametrize(
    ("compiler", "flag", "head"),
    [
        ("gcc", "-fsingle-precision-constant", "float x = 0; x <= 0.1; x += 0.05f"),
        ("gcc", "-fsingle-precision-constant", "int i = 0; i < sizeof __DBL_MAX__; i++"),
        ("clang-22", "-fsingle-precision-constant", "float x = 0; x <= 0.1; x += 0.05f"),
        ("clang-22", "-ffp-eval-method=double", "float x = 0; x + 0x1p24f < 16777217.0; x += .25f"),
    ],
)
def test_a_flag_gives_the_count_of_a_run(project, compiler, flag, head):
    path = project.write("a.c", PRELUDE + f"int main(void) {{ for ({head}) T(0); }}")
    project.database({"a.c": f"{compiler} {flag}"})
    assert counts(project.ask("a.c")) == run(path, [flag], compiler)[:1]


FLUSHES = '"denormal-fp-math"="preserve-sign,preserve-sign"'


@pytest.mark.parametrize(
    ("attribute", "bound", "count"),
    [
        ("", "0.0", 150),
        (FLUSHES, "0.0", None),
        ('"denormal-fp-math-f32"="dynamic,dynamic"', "0.0", None),
        (FLUSHES, "0.125", 3),
        ('"target-features"="-sse,-sse2"', "0.125", None),
    ],
)
def test_attributes_in_ir(project, attribute, bound, count):
    text = f"""{X86_64}
define void @f() {attribute} {{
entry:
  br label %loop
loop:
  %x = phi float [ 1.0, %entry ], [ %half, %loop ]
  %half = fmul float %x, 0.5
  %more = fcmp ogt float %half, {bound}
  br i1 %more, label %loop, label %exit
exit:
  ret void
}}
"""
    project.write("a.ll", text)
    assert constant(project.ask("a.ll")["loops"][0]["tripCount"]["exact"]) == count


@pytest.mark.parametrize(
    ("flag", "loop", "trips"),
    [
        ("-fsingle-precision-constant", "for (double x = 0; x < 1.0; x += 0.1)", "10"),
        ("-fsingle-precision-constant", "for (double x = 0; x < 1.0; x += step)", "10"),
        (
            "-ffp-eval-method=double",
            "for (float x = 0; x + 16777216.0f < 16777217.0; x += .25f)",
            "4",
        ),
    ],
)
def test_a_flag_holds_for_every_version_of_a_file(project, flag, loop, trips):
    text = f"#include <stdint.h>\nconst double step = 0.1;\nvoid f() {{ {loop} {{}} }}\n"
    document = project.open("a.cpp", text)
    for _ in range(3):
        document.replace("{}", " {}")
        assert document.loops(flags=[flag])[0]["tripCount"]["exact"]["text"] == trips


@pytest.mark.parametrize("flag", ["-mfpmath=387", "-frounding-math"])
def test_constants_that_clang_folds_are_not_taken_as_rounded_so(project, flag):
    project.write("a.c", "void f(void) { for (int i = 0; i < (0.1 + 0.2 == 0.3 ? 9 : 2); i++) {} }")
    assert_blames(project.ask("a.c", flags=[flag])["loops"][0], flag)
