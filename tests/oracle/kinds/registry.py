from collections.abc import Callable
from dataclasses import dataclass

from tests.oracle.writer import Writer

Write = Callable[[Writer], None]


@dataclass(frozen=True)
class Kind:
    write: Write
    weight: float
    # The module or package in `kinds` that has it.
    group: str


KINDS: dict[str, Kind] = {}


def kind(weight: float = 1) -> Callable[[Write], Write]:
    """Register a function that writes one program, under its own name."""

    def register(write: Write) -> Write:
        KINDS[write.__name__] = Kind(write, weight, write.__module__.split(".")[3])
        return write

    return register
