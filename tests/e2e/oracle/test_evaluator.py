"""The oracle's own reading of formulas."""

from fractions import Fraction

import pytest

from tests.oracle.evaluator import UnreadableError, UnrecordedError, read
from tests.oracle.integers import I32, U32
from tests.oracle.names import lacking
from tests.oracle.program import TEXT_START, TEXT_ZEROS, Name

VALUES = {"n": -7, "len": 3, "*len": 5, "p->len": 8, "a[3]": 2, "strlen(s)": 4}
NAMES = tuple(Name(text, I32) for text in VALUES)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("n / 2", Fraction(-7, 2)),
        ("floor(n / 2) * 100 + ceil(n / 2) * 10 + trunc(n / 2)", -433),
        ("10 - len - 2 * *len / 5", 5),
        ("-2^2 + 2^len", 4),
        ("min(p->len, a[3], len) + max(n, strlen(s))", 6),
        ("mod(n, 4) + unsigned(n) - 2^32", -6),
        ("floor(log(3^40, 3)) + ceil(log(3^40, 3)) + floor(log(2^64 - 1, 2))", 143),
        ("ceil(log(2^64 + 1, 2)) + ceil(2 * log(8, 4))", 68),
        ("floor(sqrt(2^126 - 1)) - ceil(sqrt(2^126)) + ceil(3 * sqrt(1 / 9))", 0),
        ("popcount(unsigned(n))", 30),
        ("0 ≤ len ≤ 3", True),
        ("0 ≤ n ≤ 255", False),
        ("0 ≤ len < 3", False),
        ("mod(p->len, 4) = 0", True),
    ],
)
def test_the_evaluator_reads(text, value):
    assert read(text, NAMES)(VALUES) == value


@pytest.mark.parametrize(
    ("text", "error"),
    [
        *((text, UnrecordedError) for text in ("%n", "n.addr", "*n", "p->size", "a[4]", "len2")),
        *((text, UnreadableError) for text in ("n +", "(n", "n 2", "n % 2")),
        *((text, ArithmeticError) for text in ("n / 0", "mod(1, n)", "log(n, 2)", "sqrt(n)")),
    ],
)
def test_the_evaluator_refuses(text, error):
    with pytest.raises(error):
        read(text, NAMES)(VALUES)


def test_the_evaluator_measures_a_string_from_any_pointer_into_it():
    names = (Name("s", U32, pointer=True), Name("i", I32), TEXT_START, TEXT_ZEROS)
    values = {"s": 101, "i": 4, TEXT_START.text: 100, TEXT_ZEROS.text: 1 << 4 | 1 << 11}
    assert read("strlen(s) * 10 + strlen(s + i)", names)(values) == 36
    for outside in ("strlen(s - 2)", "strlen(s + 11)"):
        with pytest.raises(ArithmeticError):
            read(outside, names)(values)


@pytest.mark.parametrize(
    "name",
    ["::n", "t.Slot<0>::v", "(*p).x", "*(p + 1)", "v[a[1]].size()", "(uintptr_t)p", "%0", "@limit"],
)
def test_a_name_is_found_in_a_condition(name):
    assert lacking(f"0 ≤ (len + 1) * {name} < 9", NAMES) == name
