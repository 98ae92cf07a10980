"""The kinds of loop. To add one, write a function under `@kind` in a module imported here."""

from collections.abc import Sequence
from random import Random

from tests.oracle.kinds import (  # noqa: F401
    arrays,
    counters,
    exits,
    factors,
    memory,
    nests,
    scopes,
    steps,
    strings,
)
from tests.oracle.kinds.registry import KINDS
from tests.oracle.program import Program
from tests.oracle.writer import Writer

# The groups whose loops ScalarEvolution alone does not count.
BEYOND = ("factors", "steps", "strings", "arrays", "scopes")

# What each word of `--kinds` stands for.
CHOICES = {
    "beyond": [name for name, it in KINDS.items() if it.group in BEYOND],
    **{
        group: [name for name, it in KINDS.items() if it.group == group]
        for group in sorted({it.group for it in KINDS.values()})
    },
    **{name: [name] for name in KINDS},
}


def generate(rng: Random, name: str, kinds: Sequence[str], flags: tuple[str, ...]) -> Program:
    (chosen,) = rng.choices(kinds, [KINDS[each].weight for each in kinds])
    writer = Writer(rng, Program(name, chosen, flags))
    KINDS[chosen].write(writer)
    return writer.finish()
