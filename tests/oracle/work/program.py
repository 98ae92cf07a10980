"""A generated program. One text has both forms: what stands in `«…»` is in the twin alone."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.oracle.integers import I16, I32, I64, U32, U64

C_HEAD = """#include <stdint.h>
#include <stdlib.h>
#include <string.h>
struct box { int count; };
extern struct box shared;
extern int data[64];
extern char *buffer;
"""
CPP_HEADERS = "algorithm deque list numeric set string unordered_set vector"
CPP_HEAD = "".join(f"#include <{it}>\n" for it in CPP_HEADERS.split()) + C_HEAD
TRIP = "«charge(1);»"


def charged(amount: str, expression: str) -> str:
    """The charge comes first, so that a run is stopped before it asks for too much memory."""
    return f"«(charge({amount}), »{expression}«)»"


class Parameter(NamedTuple):
    name: str
    type: str
    # What formulas call its size, and C that makes an argument of the size `@`.
    size: str
    maker: str

    @property
    def is_integer(self) -> bool:
        return self.type in INTEGERS


def integer(name: str, of: str = "int") -> Parameter:
    return Parameter(name, of, name, "@")


def string(name: str, slot: int) -> Parameter:
    return Parameter(name, "const char *", f"strlen({name})", f"makeString({slot}, @)")


def container(name: str, of: str, qualifier: str = "") -> Parameter:
    return Parameter(name, f"{qualifier}{of} &", f"{name}.size()", f"make<{of}, '{name}'>(@)")


VECTOR = "std::vector<int>"
BOX = Parameter("b", "struct box *", "b->count", "makeBox(@)")
# Every call has this input too.
SHARED = "shared.count"
# Other spellings that a formula may have for an input.
ALIASES = {f"::{SHARED}": SHARED, "(*(int32_t *)&shared)": SHARED, "(*(int32_t *)b)": BOX.size}
INTEGERS = {"short": I16, "int": I32, "unsigned": U32, "long": I64, "size_t": U64}


@dataclass(frozen=True)
class Function:
    name: str
    parameters: tuple[Parameter, ...]
    # Only these are called by the twin's driver, since the others' callers are all known.
    exported: bool

    @property
    def head(self) -> str:
        declared = ", ".join(f"{it.type} {it.name}" for it in self.parameters)
        return f"{'static ' * (not self.exported)}void {self.name}({declared})"

    @property
    def inputs(self) -> tuple[str, ...]:
        return (SHARED, *(it.size for it in self.parameters))


@dataclass
class Program:
    name: str
    text: str = ""
    # Callees come before their callers.
    functions: list[Function] = field(default_factory=list)

    def plain(self) -> str:
        return re.sub("«[^»]*»", "", self.text)

    def twin(self) -> str:
        return re.sub("[«»]", "", self.text)
