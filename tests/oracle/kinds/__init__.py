"""The kinds of loop. To add one, write a function under `@kind` in a module imported here."""

from collections.abc import Sequence
from random import Random

from tests.oracle.kinds import (  # noqa: F401
    arrays,
    classes,
    containers,
    counters,
    dialects,
    exceptions,
    exits,
    factors,
    fixable,
    flow,
    linking,
    memory,
    names,
    nests,
    objects,
    relational,
    scopes,
    steps,
    strings,
)
from tests.oracle.kinds.registry import KINDS
from tests.oracle.program import Program
from tests.oracle.setting import Setting
from tests.oracle.writer import Writer


def of_groups(*groups: str) -> list[str]:
    return [name for name, it in KINDS.items() if it.group in groups]


# What each word of `--kinds` stands for.
CHOICES = {
    # The groups whose loops ScalarEvolution alone does not count.
    "beyond": of_groups("factors", "steps", "strings", "arrays", "scopes"),
    **{group: of_groups(group) for group in sorted({it.group for it in KINDS.values()})},
    **{name: [name] for name in KINDS},
}


def generate(rng: Random, number: int, kinds: Sequence[str], setting: Setting) -> Program:
    (chosen,) = rng.choices(kinds, [KINDS[each].weight for each in kinds])
    # The `x` ends the number, so that a mangled name tells whose it is.
    writer = Writer(rng, Program(f"f{number}x", chosen, setting))
    KINDS[chosen].write(writer)
    return writer.finish()
