"""Reads a formula or a condition as a person would, and works it out in exact rationals."""

import decimal
import functools
import math
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from tests.oracle.program import Name

Number = int | Fraction
Evaluate = Callable[[Mapping[str, int]], Number]

# An irrational logarithm or root of 128-bit numbers is further than this from any whole number.
DIGITS = decimal.Context(prec=120)


class UnreadableError(Exception):
    """The text is not in the documented notation."""


class UnrecordedError(Exception):
    """The text has a name that the source does not have at this place."""


def whole(value: Number) -> int:
    if value.denominator != 1:
        raise ArithmeticError(f"{value} is no whole number")
    return int(value)


def approximately(value: Number) -> decimal.Decimal:
    return DIGITS.divide(value.numerator, value.denominator)


def log(value: Number, base: Number) -> Number:
    if value <= 0:
        raise ArithmeticError(f"{value} has no logarithm")
    real = Fraction(DIGITS.divide(*(DIGITS.ln(approximately(each)) for each in (value, base))))
    simple = real.limit_denominator(128)
    return simple if Fraction(base) ** simple.numerator == value**simple.denominator else real


def sqrt(value: Number) -> Number:
    real = Fraction(DIGITS.sqrt(approximately(value)))
    simple = real.limit_denominator(value.denominator)
    return simple if simple * simple == value else real


def mod(value: Number, modulus: Number) -> Number:
    if modulus <= 0:
        raise ArithmeticError(f"there is no remainder from 0 to {modulus} - 1")
    return whole(value) % whole(modulus)


def power(base: Number, exponent: Number) -> Number:
    if not -4096 <= exponent <= 4096:
        raise ArithmeticError(f"the exponent {exponent} is too large")
    return Fraction(base) ** whole(exponent)


def popcount(value: Number) -> Number:
    if value < 0:
        raise ArithmeticError(f"{value} has no end of set bits")
    return whole(value).bit_count()


FUNCTIONS: dict[str, Callable[..., Number]] = {
    **{"min": min, "max": max, "floor": math.floor, "ceil": math.ceil, "trunc": math.trunc},
    **{"mod": mod, "log": log, "sqrt": sqrt, "popcount": popcount},
}
SUMS: dict[str, Callable[..., Number]] = {"+": operator.add, "-": operator.sub}
PRODUCTS: dict[str, Callable[..., Number]] = {"*": operator.mul, "/": Fraction}
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    **{"≤": operator.le, "<": operator.lt, "≥": operator.ge, ">": operator.gt},
    **{"=": operator.eq, "≠": operator.ne},
}


def apply(function: Callable[..., Number], *arguments: Evaluate) -> Evaluate:
    return lambda values: function(*[argument(values) for argument in arguments])


class Parser:
    def __init__(self, text: str, names: tuple[Name, ...]) -> None:
        self.rest = text
        self.names = {name.text: name for name in names}
        longest_first = [re.escape(text) for text in sorted(self.names, key=len, reverse=True)]
        self.known = rf"(?:{'|'.join([*longest_first, '(?!)'])})(?![\w\[(.]|->)"

    def take(self, pattern: str) -> str:
        found = re.match(rf" *({pattern})", self.rest)
        self.rest = self.rest[found.end() :] if found else self.rest
        return found[1] if found else ""

    def expect(self, pattern: str) -> None:
        if not self.take(pattern):
            raise UnreadableError(f"cannot read from {self.rest!r}")

    def comparison(self) -> Evaluate:
        sides, tests = [self.sum()], []
        while sign := self.take(f"[{''.join(COMPARISONS)}]"):
            tests.append(COMPARISONS[sign])
            sides.append(self.sum())
        if not tests:
            return sides[0]
        return apply(lambda *at: all(map(operator.call, tests, at, at[1:])), *sides)

    def sum(self) -> Evaluate:
        left = self.product()
        while sign := self.take("[-+]"):
            left = apply(SUMS[sign], left, self.product())
        return left

    def product(self) -> Evaluate:
        left = self.factor()
        while sign := self.take("[*/]"):
            left = apply(PRODUCTS[sign], left, self.factor())
        return left

    def factor(self) -> Evaluate:
        if self.take("-"):
            return apply(operator.neg, self.factor())
        base = self.primary()
        return apply(power, base, self.factor()) if self.take(r"\^") else base

    def primary(self) -> Evaluate:
        if name := self.take(self.known):
            return operator.itemgetter(name)
        if digits := self.take(r"\d+"):
            number = int(digits)
            return lambda _: number
        if self.take(r"unsigned\("):
            name = self.take(self.known) or self.reject()
            self.expect(r"\)")
            modulus = 1 << self.names[name].type.bits
            return lambda values: values[name] % modulus
        if function := self.take(rf"(?:{'|'.join(FUNCTIONS)})\("):
            arguments = [self.sum()]
            while self.take(","):
                arguments.append(self.sum())
            self.expect(r"\)")
            return apply(FUNCTIONS[function[:-1]], *arguments)
        if not self.take(r"\("):
            self.reject()
        inner = self.sum()
        self.expect(r"\)")
        return inner

    def reject(self) -> str:
        if name := self.take(r"[*&%]*[^\W\d](?:[\w.]|->|\[[^]]*\]|\(\w*\))*"):
            raise UnrecordedError(name)
        raise UnreadableError(f"cannot read from {self.rest!r}")


@functools.lru_cache(maxsize=4096)
def read(text: str, names: tuple[Name, ...]) -> Evaluate:
    """The text as a function of the names' values. Where it has none, that raises ArithmeticError.

    What only the run can tell, such as `strlen(s)`, must be one of the names.
    """
    parser = Parser(text, names)
    evaluate = parser.comparison()
    if parser.rest:
        parser.expect("(?!)")
    return evaluate
