"""C's integer types, and ways to draw values that lean toward their edges."""

import math
from collections.abc import Callable
from random import Random
from typing import NamedTuple


class Integer(NamedTuple):
    spelling: str
    bits: int
    signed: bool

    def __str__(self) -> str:
        return self.spelling

    @property
    def least(self) -> int:
        return -(1 << self.bits - 1) if self.signed else 0

    @property
    def greatest(self) -> int:
        return self.least + (1 << self.bits) - 1

    def wrap(self, value: int) -> int:
        return (value - self.least) % (1 << self.bits) + self.least

    def literal(self, value: int) -> str:
        """The wrapped value, in the type that this one is promoted to. C has none past 64 bits."""
        if self.bits > 64:
            return (I64 if self.signed else U64).literal(value)
        value = self.wrap(value)
        if self.bits < 32:
            return str(value)
        suffix = ("" if self.signed else "u") + ("L" if self.bits == 64 else "")
        if self.signed and value == self.least:
            return f"({value + 1}{suffix} - 1)"
        return f"{value}{suffix}"


I8, U8 = Integer("int8_t", 8, True), Integer("uint8_t", 8, False)
I16, U16 = Integer("int16_t", 16, True), Integer("uint16_t", 16, False)
I32, U32 = Integer("int", 32, True), Integer("unsigned", 32, False)
I64, U64 = Integer("int64_t", 64, True), Integer("uint64_t", 64, False)
I128, U128 = Integer("__int128_t", 128, True), Integer("__uint128_t", 128, False)

WEIGHTS = {I8: 4, U8: 6, I16: 3, U16: 4, I32: 14, U32: 9, I64: 5, U64: 6, I128: 0.5, U128: 0.5}

# Draws a value, given an anchor. Values near one anchor make loops that start and end near an edge.
Draw = Callable[[Random, int], int]


def any_type(rng: Random, most_bits: int = 128) -> Integer:
    types = [each for each in WEIGHTS if each.bits <= most_bits]
    return rng.choices(types, [WEIGHTS[each] for each in types])[0]


def edge(rng: Random, of: Integer) -> int:
    """An end of the type, or the place where its top bit flips."""
    return rng.choice([of.least, of.greatest, of.greatest, of.greatest // 2 + 1])


def near(rng: Random, anchor: int) -> int:
    reach = rng.choice([1, 4, 12, 40, 300])
    return anchor + rng.randint(-reach // 3 if anchor == 0 else -reach, reach)


def anything(of: Integer) -> Draw:
    def draw(rng: Random, anchor: int) -> int:
        chance = rng.random()
        if chance < 0.65:
            return near(rng, anchor)
        if chance < 0.8:
            return near(rng, 0)
        if chance < 0.88:
            return edge(rng, of)
        if chance < 0.96:
            return near(rng, edge(rng, any_type(rng, of.bits)))
        return rng.getrandbits(rng.randint(1, of.bits))

    return draw


def mostly_small(of: Integer) -> Draw:
    def draw(rng: Random, anchor: int) -> int:
        return rng.randint(-1, 9) if rng.random() < 0.85 else anything(of)(rng, anchor)

    return draw


def modest(of: Integer) -> Draw:
    """Numbers for which a nest of loops ends soon, and a few that may wrap a narrow type."""

    def draw(rng: Random, _: int) -> int:
        chance = rng.random()
        if chance < 0.85:
            return rng.randint(-3 if of.signed and chance < 0.4 else 0, 14)
        return rng.randint(15, 130) if chance < 0.95 else near(rng, edge(rng, of))

    return draw


def any_size(of: Integer, base: int = 2) -> Draw:
    """Numbers of every length, most of them at a power of the base or next to one."""

    def draw(rng: Random, _: int) -> int:
        chance = rng.random()
        if chance < 0.2:
            return rng.choice([0, 1, 2, -1, of.greatest, of.greatest, of.least, edge(rng, of)])
        value = rng.getrandbits(rng.randint(1, of.bits - of.signed)) or 1
        if chance < 0.6:
            value = base ** int(math.log(value, base)) + rng.randint(-1, 1)
        return -value if of.signed and rng.random() < 0.15 else value

    return draw


def around(value: int) -> Draw:
    """Numbers up to a little past this one, and a few far past it."""

    def draw(rng: Random, _: int) -> int:
        near_it = value + rng.randint(-2, 2)
        return rng.choice([value, near_it, near_it, rng.randint(-1, value), value * 3 + 300])

    return draw


def between(least: int, greatest: int) -> Draw:
    def draw(rng: Random, _: int) -> int:
        return rng.randint(least, rng.choice([min(least + 12, greatest), greatest]))

    return draw
