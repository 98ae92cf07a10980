"""What judging comes to: figures, and failures."""

from collections import Counter
from dataclasses import dataclass, field

from tests.oracle.claims import Fault
from tests.oracle.program import Program
from tests.oracle.running.records import Entry


@dataclass
class Failure:
    fault: Fault
    program: Program
    site: int = 0
    entry: Entry | None = None
    # What was bound in the question that got the wrong answer, if anything.
    bindings: dict[str, int] | None = None
    # The run that showed it, if one did.
    run: int | None = None
    part: str = ""


@dataclass
class Verdict:
    # Loops whose body was entered, by the `kind` of their count.
    loops: Counter[str] = field(default_factory=Counter)
    # The same loops by part, by language and by compiler.
    parts: Counter[str] = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)
    compilers: Counter[str] = field(default_factory=Counter)
    # Claims that were compared with a run, by sort.
    held: Counter[str] = field(default_factory=Counter)
    figures: Counter[str] = field(default_factory=Counter)
    unchecked: Counter[str] = field(default_factory=Counter)
    # The first of each sort for each loop.
    failures: list[Failure] = field(default_factory=list)

    def add(self, other: "Verdict") -> None:
        for name, theirs in vars(other).items():
            setattr(self, name, getattr(self, name) + theirs)
