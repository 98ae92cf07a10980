"""What Clang's optimiser does with a loop."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Optional

from .model import Range


@dataclass(frozen=True)
class Vectorized:
    """A `width` of 1 means that it was only interleaved."""

    width: int
    interleave: int
    scalable: bool


@dataclass(frozen=True)
class Unrolled:
    """`kind` is full, partial, runtime or peeled."""

    factor: int
    kind: str


@dataclass(frozen=True)
class LoopCopy:
    """The loop in a function that it was inlined into. `removed` is call or deleted."""

    function: str
    vectorized: Optional[Vectorized]
    unrolled: Optional[Unrolled]
    removed: Optional[str]
    calls: tuple[str, ...]


@dataclass(frozen=True)
class Missed:
    """Why a transform did not apply."""

    pass_: str
    text: str
    range: Optional[Range]
    uncounted: bool


@dataclass(frozen=True)
class Reload:
    """A bound or a base pointer that is read on every trip, and blocks vectorisation."""

    kind: str
    range: Optional[Range]


@dataclass(frozen=True)
class Remark(LoopCopy):
    """It has the best of its copies' fates, and lists them if they differ."""

    loop: str
    display_name: str
    label: str
    uri: str
    range: Optional[Range]
    missed: tuple[Missed, ...]
    reloads: tuple[Reload, ...]
    copies: tuple[LoopCopy, ...]
