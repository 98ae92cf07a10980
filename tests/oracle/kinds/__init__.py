"""The kinds of loop. To add one, write a function under `@kind` in a module imported here."""

from collections.abc import Sequence
from random import Random

from tests.oracle.kinds import counters, exits, memory, nests  # noqa: F401
from tests.oracle.kinds.registry import KINDS
from tests.oracle.program import Program
from tests.oracle.writer import Writer


def generate(rng: Random, name: str, kinds: Sequence[str], flags: tuple[str, ...]) -> Program:
    (chosen,) = rng.choices(kinds, [KINDS[each].weight for each in kinds])
    writer = Writer(rng, Program(name, chosen, flags))
    KINDS[chosen].write(writer)
    return writer.finish()
