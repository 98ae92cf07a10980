"""A generated function with what it needs, in its plain form and in its probed one."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.oracle.integers import U64, Integer
from tests.oracle.setting import Setting

# Marks the step of a counter that an exit tests, so that a trap there can be told from others.
COUNTER_STEP = re.compile("«(.*?)»")
# Marks text that only the probed form has.
PROBE = re.compile("‹(.*?)›")
# Stands for the probes of a site's names, which are not all known until scevd has answered.
NAMES = re.compile(r"(AFTER\()?NAMES_(\d+)")

# The files that a line may be in. scevd sees the other one only at `program` scope.
OWN, OTHER, BOTH = (0,), (1,), (0, 1)


def counting(step: str) -> str:
    return f"«{step}»"


def probing(text: str) -> str:
    return f"‹{text}›"


def in_bytes(pointer: str) -> str:
    return f"(uintptr_t){pointer}"


class Name(NamedTuple):
    """What a formula may mention. A pointer is read as its address, in units of its element."""

    text: str
    # None if the name came from an answer. The compiler then tells the type.
    type: Integer | None
    pointer: bool = False

    @property
    def is_greatest(self) -> bool:
        """Whether it is the greatest of some elements, which `noteElement` raises from 0."""
        return "[*]" in self.text and self.type is not None

    def probe(self) -> str:
        """Its 64-bit words. Wider ones would take the compiler several times as long."""
        if self.type is None:
            return f"NAMED({as_code(self.text)})"
        if self.is_greatest:
            return "0"
        return f"{'ADDRESS' if self.pointer else 'HALVES' * (self.type.bits > 64)}({self.text})"


def as_code(name: str) -> str:
    """A name is C already, but for the formula that `strlen` may have as its argument."""
    name = re.sub(r"\b(strlen|mod|min|max)\(", lambda it: f"FORMULA_{it[1].upper()}(", name)
    return re.sub(r"\b2\^(\d+)", r"((__int128)1 << \1)", name).replace(
        "(uintptr_t)", "(unsigned long)"
    )


def width_of(name: str) -> str:
    """The key, among an entry's values, of the width of a name whose type the compiler tells."""
    return f"width of {name}"


# Where the program's one buffer of text lies, and a bit for each of its bytes that is zero.
TEXT_START, TEXT_ZEROS = Name("textStart()", U64), Name("textZeros()", U64)
# A template's first parameter, which tells its instances apart.
INSTANCE = "instance"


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
    # A cycle of jumps need not be listed unless it went round, since some of them may be dead.
    written: bool = True
    # Whether the names are read at the statement after the loop too.
    followed: bool = True


class Line(NamedTuple):
    plain: str
    probed: str
    # The index of the loop whose keyword stands here.
    site: int | None = None
    # Whether the function still compiles without this line.
    optional: bool = False
    files: tuple[int, ...] = OWN


@dataclass
class Program:
    name: str
    kind: str
    setting: Setting
    lines: list[Line] = field(default_factory=list)
    # Lines that a batch has once, above all its programs.
    common: list[Line] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    inputs: list[Input] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    # Each run's values, in the order of `inputs`. None stands for a run that is left out.
    runs: list[tuple[int, ...] | None] = field(default_factory=list)
    # The assumptions that it breaks, as by a definition in a file that scevd does not see.
    breaks: set[str] = field(default_factory=set)

    def plain(self) -> str:
        return "".join(line.plain + "\n" for line in self.lines)

    def probed(self, line: Line) -> str:
        def probes(found: re.Match[str]) -> str:
            after, site = found[1] or "", self.sites[int(found[2])]
            names = site.names if site.followed or not after else ()
            words = "".join(f"{name.probe()}, " for name in names)
            # Clang 22 never finishes parsing `(::n)` as C, so that gets a plain error.
            return after + (words if self.setting.cpp else words.replace("::", "no_scope_in_c_"))

        return NAMES.sub(probes, line.probed)

    def caller(self) -> str:
        """`call_NAME`, which calls the function on a run's values."""
        setup = " ".join(
            each.setup.replace("@", f"(*({each.type} *)&in[{at}])")
            for at, each in enumerate(self.inputs)
        )
        call = f"returned = {self.name}({', '.join(self.arguments)});"
        return f"CALLER(call_{self.name}) {{ {setup} {call} }}"

    def given(self, run: int) -> dict[str, int]:
        """The values that names have when the function is called."""
        pairs = zip(self.inputs, self.runs[run], strict=True)
        return {each.text: value for each, value in pairs if each.named}
