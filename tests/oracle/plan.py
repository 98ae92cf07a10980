"""The parts of a campaign: what each generates, and its share of the loops."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from tests.oracle import setting
from tests.oracle.kinds import generate, of_groups
from tests.oracle.program import Program

STEPS = ("counters", "exits", "memory", "nests")
BEYOND = ("factors", "steps", "strings", "arrays", "scopes")


@dataclass(frozen=True)
class Part:
    # Of the executed loops, in hundredths.
    share: float
    kinds: Sequence[str]
    # Programs in a batch.
    size: int
    language: str = "C"
    scopes: Sequence[str] = ("function", "file", "file")
    # The chance that a batch has one of the rare flags.
    rare: float = 0.05

    def programs(self, rng: Random, count: int) -> list[Program]:
        drawn = setting.draw(
            rng, rng.choice(self.scopes), cpp=self.language == "C++", rare=self.rare
        )
        if self.language == "IR":
            level = rng.choice(["-O0", "-O0", "-O1", "-O2", "-Os"])
            flags = [it for it in drawn.flags if it in setting.FLAGS and it != "-fPIC"]
            drawn = setting.Setting((level, *flags), drawn.scope)
        return [generate(rng, number, self.kinds, drawn) for number in range(count)]


LINKED = ("program", "program", "file")
# The general methods may be skipped at `function` scope.
WIDE = ("function", *["file"] * 9)
IN_IR = of_groups(*STEPS, "factors", "steps", "scopes", "flow")
PARTS = {
    "c": Part(34, of_groups(*STEPS, *BEYOND, "names"), 300),
    "flow": Part(12, of_groups("flow"), 200),
    "cpp": Part(12, of_groups("classes", "exceptions", "names"), 300, "C++"),
    "cpp-steps": Part(6.5, of_groups("counters", "exits", "nests", "factors"), 300, "C++"),
    "std": Part(3, of_groups("containers"), 150, "C++"),
    "program": Part(2.8, of_groups("linking"), 200, scopes=LINKED),
    "cpp-program": Part(2, of_groups("linking", "objects"), 200, "C++", LINKED),
    "flags": Part(2, [*of_groups("dialects"), "floating"], 60, rare=0.85),
    "cpp-flags": Part(0.4, [*of_groups("dialects"), "floating"], 60, "C++", rare=0.85),
    "relational": Part(16, of_groups("relational"), 100, scopes=WIDE),
    "cpp-relational": Part(4, of_groups("relational"), 100, "C++", WIDE),
    "ir": Part(6.1, [*IN_IR, "integer_program"], 200, "IR"),
    "fixes": Part(0.15, of_groups("fixable"), 30, scopes=["function"], rare=0),
    "cpp-fixes": Part(0.1, of_groups("fixable"), 30, "C++", ["function"], rare=0),
    "csmith": Part(0.35, [], 1),
}


def select(names: Sequence[str] | None, kinds: Sequence[str] | None) -> dict[str, Part]:
    """These parts, with only these kinds. If no part is named, a kind runs in its first."""
    chosen, left = {}, list(kinds or ())
    for name in names or PARTS:
        if not kinds:
            chosen[name] = PARTS[name]
        elif own := [kind for kind in left if kind in PARTS[name].kinds]:
            chosen[name] = replace(PARTS[name], kinds=own)
            left = left if names else [kind for kind in left if kind not in own]
    return chosen
