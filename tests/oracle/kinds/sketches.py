"""Kinds that are written as C text, with choices in it.

`⟦a|b⟧` is one of its options, and `⟦a|b ~ c|d⟧` now and then a near miss from after the `~`.
"""

import contextlib
import re

from tests.oracle import integers
from tests.oracle.integers import I32, Integer
from tests.oracle.kinds import shapes
from tests.oracle.kinds.parts import near_miss
from tests.oracle.writer import Writer

CHOICE = re.compile("⟦([^⟦⟧]*)⟧")
BAR = re.compile(r"(?<!\|)\|(?!\|)")
LOOP = re.compile(r"for \((.*); (.*); ?(.*)\) \{|while \((.*)\) \{")
DECLARATION = re.compile(r"@ (\w+) = ([^;]*);?")
ELEMENT = re.compile(r"// (.*) is (.*)")
# Small slips, each of which may break what made a loop's bound hold.
SLIPS = {
    " < ": (" <= ", " != "),
    " <= ": (" < ",),
    " > ": (" >= ", " != "),
    " >= ": (" > ",),
    " && ": (" || ",),
    " = 0;": (" = 1;", " = -1;"),
    "++;": (" += 2;", "--;"),
    "--;": (" -= 2;", "++;"),
    "break;": ("continue;",),
    "continue;": (";",),
}


def choose(f: Writer, text: str) -> str:
    def option(found: re.Match[str]) -> str:
        usual, tilde, misses = found[1].partition(" ~ ")
        return near_miss(f, BAR.split(usual), BAR.split(misses), 0.15 if tilde else 0)

    while CHOICE.search(text):
        text = CHOICE.sub(option, text)
    return text


def slip(f: Writer, text: str) -> str:
    places = list(re.finditer("|".join(map(re.escape, SLIPS)), text))
    if not places:
        return text
    place = f.rng.choice(places)
    return text[: place.start()] + f.pick(*SLIPS[place[0]]) + text[place.end() :]


class Types:
    """A program's integer types: in most programs they are all one, and that is often `int`."""

    def __init__(self, f: Writer) -> None:
        self.f = f
        self.usual = I32 if f.chance(0.35) else f.some_type(64)
        self.mixed = f.chance(0.2)

    def __call__(self) -> Integer:
        other = self.mixed and self.f.chance(0.4)
        return integers.any_type(self.f.rng, 64) if other else self.usual


class Sketch:
    """Writes statements, one on a line, in which `@` is an integer type.

    A comment `// rows[*].len is rows[i].len` tells what a name in a total stands for.
    """

    def __init__(self, f: Writer, inputs: str = "", draw: integers.Draw | None = None) -> None:
        self.f, self.type = f, Types(f)
        for name in inputs.split():
            of = self.type()
            f.parameter(name, of, draw or integers.modest(of))

    def write(self, text: str, *, slips: bool = True) -> None:
        """Turn `slips` off where one could have undefined behaviour that no trap catches."""
        f, blocks = self.f, []
        text = choose(f, text)
        text = slip(f, text) if slips and f.chance(0.15) else text
        for line in filter(None, map(str.strip, text.splitlines())):
            if line.startswith("}"):
                blocks.pop().close()
            if line.endswith("{"):
                blocks.append(self._open(line.removeprefix("} ")))
            elif element := ELEMENT.fullmatch(line):
                f.element(element[1], element[2])
            elif line != "}":
                f.say(self._declared(line), optional=not line.startswith(("@", "return")))

    def _open(self, line: str) -> contextlib.ExitStack:
        f, block = self.f, contextlib.ExitStack()
        block.enter_context(f.scope())
        if not (loop := LOOP.fullmatch(line)):
            f.say(line)
            block.callback(f.say, "}")
        elif loop[4]:
            block.enter_context(f.loop("while", loop[4]))
        else:
            block.enter_context(f.loop("for", loop[2], loop[3], self._declared(loop[1])))
        return block

    def _declared(self, statement: str) -> str:
        if found := DECLARATION.fullmatch(statement):
            return self.f.define(found[1], self.type(), found[2]) + ";" * statement.endswith(";")
        return statement.replace("@", str(self.type.usual))


def write_shape(f: Writer, shape: shapes.Shape) -> None:
    shapes.write(f, shapes.Shape(**{name: choose(f, text) for name, text in vars(shape).items()}))
