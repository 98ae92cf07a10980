"""Random integer programs, in the style of termination benchmarks.

Each loop is drawn with a guard that most of its paths work toward, so that most loops end and
many have a bound. The statements around that are noise, which now and then undoes it.
"""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from tests.oracle.integers import modest
from tests.oracle.kinds.parts import COMPARISONS, compare, leave
from tests.oracle.kinds.registry import kind
from tests.oracle.kinds.sketches import Types
from tests.oracle.running.records import MOST_SITES
from tests.oracle.writer import Writer

MOST_DEPTH = 3


@dataclass(frozen=True)
class Guard:
    """The sum of `low` is below the sum of `high`. A path works toward it by changing `moved`."""

    text: str
    low: list[str]
    high: list[str]
    moved: list[str]

    @property
    def names(self) -> frozenset[str]:
        return frozenset(self.low + self.high)


class Author:
    """Writes one program. `spared` is always the variables that the loops around depend on."""

    def __init__(self, f: Writer) -> None:
        self.f, self.depth = f, 0
        types, count = Types(f), f.rng.choice([2, 3, 3, 4, 4, 5, 5])
        self.types = {name: types() for name in ["n", "x", "y", "m", "z"][:count]}
        self.names: list[str] = []
        for name, of in self.types.items():
            if not self.names or f.chance(0.6):
                f.parameter(name, of, modest(of))
            else:
                f.local(name, of, self.value())
            self.names.append(name)
        self.loops_left = f.rng.choice([1, 2, 2, 3, 3, 4, MOST_SITES])

    def write(self) -> None:
        f = self.f
        for _ in range(f.rng.choice([0, 0, 1, 2])):
            one, other = f.rng.sample(self.names, 2)
            refused = f.pick(f"{one} < 0", f"{one} <= 0", f"{one} > {other}", f"{one} > 12")
            f.say(f"if ({refused}) return 0;", optional=True)
        while self.loops_left:
            self.loop(frozenset())
            if f.chance(0.3):
                f.say(self.change(frozenset()), optional=True)

    def variable(self, spared: frozenset[str]) -> str:
        free = [it for it in self.names if it not in spared]
        return self.f.rng.choice(free if free and self.f.chance(0.9) else self.names)

    def value(self) -> str:
        f, name = self.f, self.f.pick(*self.names)
        sums = [f"{name} + 1", f"{name} - 1", f"{name} + {f.pick(*self.names)}", f"2 * {name}"]
        return f.pick("0", "0", "0", "1", "10", name, name, name, f.pick(*sums), "sample()")

    def guard(self, spared: frozenset[str]) -> Guard:
        f, mover = self.f, self.variable(spared)
        others = [it for it in self.names if it != mover]
        others = f.rng.sample(others, min(len(others), f.rng.choice([0, 0, 1, 1, 1, 1, 2, 2, 3])))
        up = f.chance(0.7 if others else 0.2)
        own, opposite = [mover, *others[1:2]], [*others[:1], *others[2:]]
        low, high = (own, opposite) if up else (opposite, own)

        def side(names: list[str], alone: str) -> str:
            terms = [f"2 * {it}" if f.chance(0.05) else it for it in names]
            return " + ".join(terms + [f.pick("1", "2", "5")] * f.chance(0.1)) if names else alone

        left, right = side(low, f.pick("0", "0", "0", "1")), side(high, f.pick("10", "40", "100"))
        comparison = "!=" if f.chance(0.05) else f.pick("<", "<", "<", "<=")
        moved = [mover, *(it for it in others if it not in spared and f.chance(0.4))]
        if not low and not self.types[mover].signed and f.chance(0.9):
            comparison = "<"  # `0 <= x` would always hold.
        return Guard(compare(f, left, comparison, right), low, high, moved)

    def test(self) -> str:
        f = self.f
        if f.chance(0.45):
            return f.pick("sample() > 3", "sample() > 3", "sample()", "sample() == 7")
        if f.chance(0.7):
            return self.guard(frozenset()).text
        one, other = f.rng.sample(self.names, 2)
        return f.pick(f"{one} {f.pick(*COMPARISONS)} {other}", f"{one} % 2 == 0", f"{one} == 0")

    def progress(self, guard: Guard) -> str:
        f, name = self.f, self.f.pick(*guard.moved)
        sign = "+" if name in guard.low else "-"
        if f.chance(0.7):
            return f"{name}{sign * 2}"
        if f.chance(0.3):
            return f"{name} *= 2" if sign == "+" else f.pick(f"{name} /= 2", f"{name} >>= 1")
        amounts = ["2", "2", "3", "sample() + 1", "sample()", *f.rng.sample(self.names, 2)]
        return f"{name} {sign}= {f.pick(*amounts)}"

    def change(self, spared: frozenset[str]) -> str:
        f, x = self.f, self.variable(spared)
        y = f.pick(*(it for it in self.names if it != x))
        if f.chance(0.01 if spared & {x, y} else 0.1):
            return f"{{ {self.types[x]} t = {x}; {x} = {y}; {y} = t; }}"
        steps = [f"{x}++;"] * 4 + [f"{x}--;", f"{x} += 2;", f"{x} += {y};", f"{x} += {y};"]
        rare = [f"{x} -= {y};", f"{x} /= 2;", f"{x} *= 2;", f"{x} = -{x};", f"{x} = {y} - {x};"]
        return f.pick(*steps, *[f"{x} = {self.value()};"] * 3, *f.rng.sample(rare, 2))

    @contextlib.contextmanager
    def branch(self, head: str) -> Iterator[None]:
        self.f.say(f"{head} {{")
        yield
        self.f.say("}")

    def loop(self, spared: frozenset[str], outer: Guard | None = None) -> None:
        f = self.f
        self.loops_left -= 1
        # An inner loop may carry on the outer one's work.
        guard = outer if outer and f.chance(0.15) else self.guard(spared)
        if guard is not outer and f.chance(0.45 if outer else 0.25):
            f.say(f"{guard.moved[0]} = {self.value()};", optional=True)
        test, form = guard.text, f.pick("while", "while", "while", "while", "for", "do")
        if f.chance(0.3):
            test += f" {'||' if f.chance(0.15) else '&&'} {self.test()}"
        stepped, tested_within = form == "for" and f.chance(0.8), f.chance(0.08)
        self.depth += 1
        with f.loop(form, "1" if tested_within else test, self.progress(guard) * stepped):
            if tested_within:
                f.say(f"if (!({test})) break;")
            if stepped:
                self.noise(guard, spared | guard.names)
            else:
                self.paths(guard, spared | guard.names, 2)
        self.depth -= 1

    def noise(self, guard: Guard, spared: frozenset[str]) -> None:
        f = self.f
        for _ in range(f.rng.choice([0, 1, 1, 2])):
            free = spared < set(self.names)
            if self.loops_left and self.depth < MOST_DEPTH and f.chance(0.6 if free else 0.2):
                with self.branch(f"if ({self.test()})") if f.chance(0.25) else f.scope():
                    self.loop(spared, guard)
            elif f.chance(0.15):
                f.say(f"if ({self.test()}) {leave(f)}", optional=True)
            elif free or f.chance(0.25):
                guarded = f"if ({self.test()}) " * f.chance(0.3)
                f.say(guarded + self.change(spared), optional=True)

    def paths(self, guard: Guard, spared: frozenset[str], forks: int) -> None:
        """Statements that work toward the guard on most paths, with at most `forks` in a row."""
        f, chance = self.f, self.f.rng.random() if forks else 1
        if chance < 0.15:
            with self.branch(f"if ({self.test()})"):
                self.paths(guard, spared, forks - 1)
            with self.branch("else"):
                self.paths(guard, spared, forks - 1)
        elif chance < 0.35 and spared < set(self.names):
            self.phases(guard, spared, forks)
        elif chance < 0.42:
            with self.branch(f"if ({self.test()})"):
                self.paths(guard, spared, 0)
                f.say("continue;", optional=True)
            self.paths(guard, spared, forks - 1)
        else:
            first, step = f.chance(0.4), f"{self.progress(guard)};" * f.chance(0.97)
            if not first:
                self.noise(guard, spared)
            f.say(step, optional=True)
            if first:
                self.noise(guard, spared)

    def phases(self, guard: Guard, spared: frozenset[str], forks: int) -> None:
        """One branch works toward a guard of its own, which the other may set back."""
        f, phase = self.f, self.guard(spared)
        with self.branch(f"if ({phase.text}{' && sample()' * f.chance(0.2)})"):
            self.paths(phase, spared | phase.names, forks - 1)
        with self.branch("else"):
            if f.chance(0.5):
                f.say(f"{phase.moved[0]} = {self.value()};", optional=True)
            self.paths(guard, spared, forks - 1)


@kind(20)
def integer_program(f: Writer) -> None:
    Author(f).write()
