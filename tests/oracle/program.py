"""A generated C function, in its plain form and in its probed one."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.oracle.integers import U64, Integer

HEADERS = """#include <assert.h>
#include <ctype.h>
#include <stdint.h>
#include <string.h>
int sample(void);
"""

# Marks the step of a counter that an exit tests, so that a trap there can be told from others.
COUNTER_STEP = re.compile("«(.*?)»")


def counting(step: str) -> str:
    return f"«{step}»"


def in_bytes(pointer: str) -> str:
    return f"(uintptr_t){pointer}"


class Name(NamedTuple):
    """What a formula may mention. A pointer is read as its address, in units of its element."""

    text: str
    type: Integer
    pointer: bool = False


# Where the program's one buffer of text lies, and a bit for each of its bytes that is zero.
TEXT_START, TEXT_ZEROS = Name("textStart()", U64), Name("textZeros()", U64)


@dataclass(frozen=True)
class Input:
    """A number chosen for each run. `setup` is C that puts it in place, with `@` for the number."""

    text: str
    type: Integer
    setup: str
    # Whether `text` is a name that has this value, and so can be bound.
    named: bool = True


@dataclass(frozen=True, eq=False)
class Site:
    """A loop. `outermost` is the index of the loop at the top of its nest."""

    index: int
    outermost: int
    names: tuple[Name, ...]


class Line(NamedTuple):
    plain: str
    probed: str
    # The index of the loop whose keyword stands here.
    site: int | None = None
    # Whether the function still compiles without this line.
    optional: bool = False


@dataclass
class Program:
    name: str
    kind: str
    flags: tuple[str, ...]
    lines: list[Line] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    inputs: list[Input] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    # Each run's values, in the order of `inputs`.
    runs: list[tuple[int, ...]] = field(default_factory=list)

    def plain(self) -> str:
        return "".join(line.plain + "\n" for line in self.lines)

    def probed(self) -> str:
        """The function with its probes, and `call_NAME`, which calls it on a run's values."""
        setup = [
            each.setup.replace("@", f"(*({each.type} *)&in[{at}])")
            for at, each in enumerate(self.inputs)
        ]
        call = f"{self.name}({', '.join(self.arguments)});"
        caller = [f"static void call_{self.name}(const Word *in) {{", *setup, call, "}\n"]
        return "\n".join([line.probed for line in self.lines] + caller)

    def given(self, run: int) -> dict[str, int]:
        """The values that names have when the function is called."""
        pairs = zip(self.inputs, self.runs[run], strict=True)
        return {each.text: value for each, value in pairs if each.named}
