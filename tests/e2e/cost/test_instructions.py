"""The cost of one instruction in its context, and the choice of target."""

import re
import subprocess
from pathlib import Path

import pytest

from tests.support.daemon import Scev
from tests.support.ir import X86_64, counted

INSTRUCTIONS = Path(__file__).parent / "instructions.ll"
KINDS = ["throughput", "latency", "code-size", "size-latency"]


@pytest.fixture
def scev(shared_daemon):
    return Scev(shared_daemon.socket)


def costed(scev, name, *options, path=INSTRUCTIONS):
    (found,) = scev.json("instruction-cost", path, name, *options)["instructions"]
    return found


def refusal(scev, *arguments):
    done = scev(*arguments)
    assert done.returncode == 2
    return done.stderr


def cost_in_opt(name, kind, path=INSTRUCTIONS):
    command = ["opt-22", "-disable-output", "-passes=print<cost-model>", f"-cost-kind={kind}", path]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return int(re.search(rf"cost of (\d+) for instruction: +{name} =", report)[1])


@pytest.mark.parametrize("name", ["%row", "%cell", "%quotient", "%zeros", "%product"])
def test_every_kind_agrees_with_opt(scev, name):
    assert costed(scev, name)["costs"] == {kind: cost_in_opt(name, kind) for kind in KINDS}


def test_without_a_triple_the_model_is_that_of_opt(scev, tmp_path):
    path = tmp_path / "plain.ll"
    path.write_text(INSTRUCTIONS.read_text().replace(X86_64, ""))
    ours = costed(scev, "%product", "--kind", "latency", path=path)
    assert ours["costs"] == {"latency": cost_in_opt("%product", "latency", path)}


@pytest.mark.parametrize("target", ["x86_64-linux-gnu", "aarch64-linux-gnu"])
@pytest.mark.parametrize(("index", "cost"), [("%i", 1), ("%j", 1), ("4", 0), ("i64 4", 0)])
def test_a_constant_index_folds_into_the_load(scev, target, index, cost):
    ours = costed(scev, "%row", "--target", target, "--operand", f"1={index}")
    assert ours["costs"] == dict.fromkeys(KINDS, cost)
    assert ours["instruction"].endswith("i64 " + index.removeprefix("i64 "))


@pytest.mark.parametrize(("name", "cost"), [("%folded", 0), ("%shared", 1), ("%wide", 1)])
def test_hexagon_extends_a_byte_as_it_loads(scev, name, cost):
    assert costed(scev, name, "--target", "hexagon")["costs"]["size-latency"] == cost


def test_a_replacement_lasts_for_one_question(scev):
    assert costed(scev, "%field", "--operand", "2=1")["instruction"].endswith("i32 1")
    assert costed(scev, "%field")["instruction"].endswith("i32 0")


def test_a_cpu_overrides_the_functions_cpu_and_features(scev, tmp_path):
    path = tmp_path / "old.ll"
    path.write_text(INSTRUCTIONS.read_text().replace("haswell", "core2").replace("+avx2", ""))
    overridden = costed(scev, "%product", "--cpu", "core2")["costs"]
    assert overridden == {kind: cost_in_opt("%product", kind, path) for kind in KINDS}
    assert overridden != costed(scev, "%product")["costs"]


@pytest.mark.parametrize(
    ("name", "operand", "cause"),
    [
        ("%row", "2=4", "no operand 2"),
        ("%row", "1=i32 4", "has type i64"),
        ("%row", "1=1.5", "has type i64"),
        ("%row", "1=%narrow", "has type i32"),
        ("%row", "1=%absent", "%absent"),
        ("%quotient", "1=4294967296", "does not fit in i32"),
        ("%quotient", "1=-2147483649", "does not fit in i32"),
        ("%product", "1=splat (i32 4294967296)", "does not fit in i32"),
        ("%quotient", "1=%zeros", "dominate"),
        ("%field", "2=2", "struct"),
        ("%field", "2=%narrow", "struct"),
        ("%zeros", "1=poison", "immarg"),
    ],
)
def test_a_wrong_operand_is_refused(scev, name, operand, cause):
    assert cause in refusal(scev, "instruction-cost", INSTRUCTIONS, name, "--operand", operand)


@pytest.mark.parametrize("limit", ["4294967295", "-2147483648"])
def test_a_constant_may_be_signed_or_unsigned(scev, limit):
    text = costed(scev, "%quotient", "--operand", f"1={limit}")["instruction"]
    assert int(text.split()[-1]) % 2**32 == int(limit) % 2**32


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--kind", "speed"], "speed"),
        (["--cpu", "pentium9"], "unknown CPU 'pentium9'"),
        (["--cpu", "i486"], "CPU 'i486'"),
        (["--target", "riscv64", "--cpu", "generic-rv32"], "CPU 'generic-rv32'"),
        (["--target", "vax-dec-vms"], "unknown target 'vax-dec-vms'"),
    ],
)
def test_a_wrong_option_is_refused(scev, options, cause):
    assert cause in refusal(scev, "instruction-cost", INSTRUCTIONS, "%row", *options)


@pytest.mark.parametrize("attribute", ["target-cpu", "tune-cpu"])
def test_an_unknown_cpu_in_an_attribute_is_named(scev, tmp_path, attribute):
    path = tmp_path / "future.ll"
    path.write_text(X86_64 + counted("f", 3, attributes=f'"{attribute}"="pentium9"'))
    assert "pentium9" in refusal(scev, "cost", path)
    assert scev.json("cost", path, "--cpu", "haswell")["expansions"][0]["cpu"] == "haswell"
