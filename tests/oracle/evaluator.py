"""Reads a formula or a condition as a person would, and works it out in exact rationals."""

import decimal
import functools
import math
import re
from collections.abc import Callable, Mapping
from fractions import Fraction

from tests.oracle.program import TEXT_START, TEXT_ZEROS, Name, width_of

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


@functools.lru_cache(maxsize=4096)
def log(value: Number, base: Number) -> Number:
    if value <= 0:
        raise ArithmeticError(f"{value} has no logarithm")
    rough = math.log(value, base)
    if abs(rough * 5040 - round(rough * 5040)) > 1e-6:  # No small multiple of it is near a whole.
        return Fraction(rough)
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
        raise OverflowError(f"the exponent {exponent} is too large")
    return (base if exponent >= 0 else Fraction(base)) ** whole(exponent)


def divide(value: Number, divisor: Number) -> Number:
    return Fraction(value, divisor) if value % divisor else value // divisor


def strlen(address: Number, start: int, zeros: int) -> Number:
    ahead = zeros >> whole(address - start) if address >= start else 0
    if not ahead:
        raise ArithmeticError("no string is there")
    return (ahead & -ahead).bit_length() - 1


def popcount(value: Number) -> Number:
    if value < 0:
        raise ArithmeticError(f"{value} has no end of set bits")
    return whole(value).bit_count()


FUNCTIONS: dict[str, Callable[..., Number]] = {
    **{"min": min, "max": max, "floor": math.floor, "ceil": math.ceil, "trunc": math.trunc},
    **{"mod": mod, "log": log, "sqrt": sqrt, "popcount": popcount},
}
OPERATORS = {"power": power, "divide": divide, "strlen": strlen}
COMPARISONS = {"≤": "<=", "<": "<", "≥": ">=", ">": ">", "=": "==", "≠": "!="}
CALL = rf"(?:{'|'.join(FUNCTIONS)})\("
NAME_GOES_ON = re.compile(r"[\w\[(.]|->|::")
GROUP = r"\((?:[^()]|\([^()]*\))*\)"
# A cast or a dereference may start it, and members, indices and calls may follow.
ANY_NAME = (
    rf"(?:\(uintptr_t\))?(?:[*&]*(?:[%@][\w.]|(?:::)?[^\W\d]|{GROUP}(?=[.\[]|->))|\*{GROUP})"
    rf"(?:[\w.]|->|(?:<[\w, ]*>)?::|\[(?:[^][]|\[[^]]*\])*\]|{GROUP})*"
)


@functools.cache
def token(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"({pattern}) *")


class Parser:
    """Translates a text into Python, in which `values` has the names' values."""

    def __init__(self, text: str, names: tuple[Name, ...]) -> None:
        self.rest = text
        self.names = {name.text: name for name in names}

    def take(self, pattern: str) -> str:
        found = token(pattern).match(self.rest)
        self.rest = self.rest[found.end() :] if found else self.rest
        return found[1] if found else ""

    def take_name(self) -> str:
        name = max(filter(self.rest.startswith, self.names), key=len, default="")
        if not name or NAME_GOES_ON.match(self.rest, len(name)):
            return ""
        self.rest = self.rest[len(name) :].lstrip()
        return name

    def expect(self, pattern: str) -> None:
        if not self.take(pattern):
            raise UnreadableError(f"cannot read from {self.rest!r}")

    def comparison(self) -> str:
        left = self.sum()
        while sign := self.take("[≤<≥>=≠]"):
            left += f" {COMPARISONS[sign]} {self.sum()}"
        return left

    def sum(self) -> str:
        left = self.product()
        while sign := self.take("[-+]"):
            left += f" {sign} {self.product()}"
        return left

    def product(self) -> str:
        left = self.factor()
        while sign := self.take("[*/]"):
            right = self.factor()
            left = f"{left} * {right}" if sign == "*" else f"divide({left}, {right})"
        return left

    def factor(self) -> str:
        if self.take("-"):
            return f"-{self.factor()}"
        base = self.primary()
        return f"power({base}, {self.factor()})" if self.take(r"\^") else base

    def primary(self) -> str:
        if digits := self.take(r"\d+"):
            return digits
        if name := self.take_name():
            return f"values[{name!r}]"
        if self.take(r"unsigned\("):
            name = self.take_name() or self.reject()
            self.expect(r"\)")
            of = self.names[name].type
            bits = of.bits if of else f"values[{width_of(name)!r}]"
            return f"(values[{name!r}] % (1 << {bits}))"
        if TEXT_ZEROS.text in self.names and self.take(r"strlen\("):
            text = f"values[{TEXT_START.text!r}], values[{TEXT_ZEROS.text!r}]"
            return f"strlen({self.arguments()}, {text})"
        if function := self.take(CALL):
            return f"{function}{self.arguments()})"
        if token(ANY_NAME).match(self.rest) or not self.take(r"\("):
            self.reject()
        inner = self.sum()
        self.expect(r"\)")
        return f"({inner})"

    def arguments(self) -> str:
        arguments = [self.sum()]
        while self.take(","):
            arguments.append(self.sum())
        self.expect(r"\)")
        return ", ".join(arguments)

    def reject(self) -> str:
        if name := self.take(ANY_NAME):
            raise UnrecordedError(name)
        raise UnreadableError(f"cannot read from {self.rest!r}")


@functools.lru_cache(maxsize=4096)
def compiled(python: str) -> Evaluate:
    return eval(f"lambda values: {python}", FUNCTIONS | OPERATORS)


def read(text: str, names: tuple[Name, ...]) -> Evaluate:
    """The text as a function of the names' values. Where it has none, that raises ArithmeticError.

    `strlen(s + i)` is one of the names, or else is looked up in the program's buffer of text.
    """
    parser = Parser(text, names)
    python = parser.comparison()
    if parser.rest:
        parser.expect("(?!)")
    return compiled(python)
