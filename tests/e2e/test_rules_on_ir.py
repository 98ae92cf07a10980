"""The rules serve IR as they do source."""

import subprocess

import pytest

from tests.support import CASES

# In IR the header runs once more than the body.
HEADER_RUNS = {
    "varint": 6,
    "digits": 11,
    "set_bits": 33,
    "bisect": 12,
    "float_steps": 1002,
    "up_to_the_root": 46341,
    "one_or_two": 101,
    "small_by_array": 17,
    "ring": 64,
    "poll_with_timeout": 1000,
}


@pytest.fixture(scope="module")
def loops(shared_daemon):
    clang = ["clang-22", "-O1", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names"]
    compiled = subprocess.check_output([*clang, "-S", "-emit-llvm", CASES / "beyond.c", "-o", "-"])
    text = subprocess.check_output(["opt-22", "-S", "-passes=mem2reg"], input=compiled).decode()
    return {loop["function"]: loop for loop in shared_daemon.connect().open(text).loops()}


@pytest.mark.parametrize(("function", "most"), HEADER_RUNS.items())
def test_a_bound(loops, function, most):
    assert loops[function]["tripCount"]["constantMax"] == str(most)


def test_a_formula_beside_stock_llvm(loops):
    assert loops["text_length"]["tripCount"]["exact"]["text"] == "strlen(%s) + 1"
    assert loops["text_length"]["llvm"]["backedgeTakenCount"] is None
