"""What a loop kind writes its function with. It tracks the names in scope, and adds the probes."""

import contextlib
import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random

from tests.oracle import integers
from tests.oracle.integers import I32, I64, U64, Draw, Integer
from tests.oracle.program import (
    COUNTER_STEP,
    OWN,
    PROBE,
    Input,
    Line,
    Name,
    Program,
    Site,
    in_bytes,
    probing,
)

RUNS = 16
JUMP = re.compile(r"\b(?:break|goto out|return\b[^;]*);")


def with_addresses(names: Iterable[Name]) -> tuple[Name, ...]:
    """The names, and each pointer's other spelling, which is in bytes."""
    own = tuple(names)
    return own + tuple(Name(in_bytes(it.text), U64) for it in own if it.pointer)


class Writer:
    def __init__(self, rng: Random, program: Program) -> None:
        self.rng = rng
        self.program = program
        # Most variables have the one type, and most constants lie near the one anchor.
        self.type = integers.any_type(rng)
        self.anchor = 0 if self.chance(0.55) else integers.edge(rng, self.type)
        self._parameters: list[str] = []
        self._declarations: list[Line] = []
        self._draws: list[Draw] = []
        self._taken: set[str] = set()
        self._watched: list[Name] = []
        self._scopes: list[list[Name]] = [[]]
        self._nest: list[int] = []
        self._arenas = itertools.count()
        self._shared: list[Name] = []
        self._elements: dict[int, list[Name]] = {}
        self._helpers_sites: set[int] = set()
        self._files = OWN
        # Whether a helper or a lambda is being written.
        self.inner = False

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, *options: str) -> str:
        return self.rng.choice(options)

    def some_type(self, most_bits: int = 128) -> Integer:
        usual = self.chance(0.7) and self.type.bits <= most_bits
        return self.type if usual else integers.any_type(self.rng, most_bits)

    def fresh(self, wish: str) -> str:
        names = itertools.chain([wish], (f"{wish}{number}" for number in itertools.count(2)))
        name = next(name for name in names if name not in self._taken)
        self._taken.add(name)
        return name

    def watch(self, text: str, of: Integer, *, pointer: bool = False) -> None:
        """Record this expression at every loop. It must be safe to evaluate there."""
        self._watched.append(Name(text, of, pointer))

    def share(self, text: str, of: Integer) -> str:
        """Record this expression at every loop, those of helpers too."""
        self._shared.append(Name(text, of))
        return text

    def element(self, greatest: str, here: str) -> None:
        """Let the name `greatest`, such as `a[*]`, be no less than `here` in this nest's totals."""
        names, name = self._elements.setdefault(self._nest[0], []), Name(greatest, I64)
        if name not in names:
            names.append(name)
        self.say(probing(f"noteElement({names.index(name)}, {here});"))

    def unique(self, wish: str) -> str:
        """A name for something at file scope."""
        return self.fresh(f"{self.program.name}_{wish}")

    def outside(self, statement: str, of: Integer, draw: Draw | None = None) -> None:
        """Have another file run this before the call, with `@` drawn."""
        self._input(Input("", of, statement, named=False), draw)

    @contextlib.contextmanager
    def helper(
        self, head: str, *parameters: Name | str, files: tuple[int, ...] = OWN
    ) -> Iterator[None]:
        """Write another function, above the program's own. `head` ends with its name.

        A parameter given as text is not recorded, unless an answer names it.
        """
        names = [it for it in parameters if isinstance(it, Name)]
        listed = (f"{it.type} {it.text}" if it in names else it for it in parameters)
        self.declare(f"{head}({', '.join(listed) or 'void'}) {{", files)
        outer = self.program.lines, self._files
        self.program.lines, self._files = self._declarations, files
        with self.function(*names):
            yield
        self.declare("}", files)
        self.program.lines, self._files = outer

    @contextlib.contextmanager
    def function(self, *names: Name) -> Iterator[None]:
        """The body of a helper or a lambda, which sees only these names and the shared ones."""
        outer, first = (self._scopes, self._nest, self.inner), len(self.program.sites)
        self._scopes, self._nest, self.inner = [list(names)], [], True
        yield
        self._scopes, self._nest, self.inner = outer
        self._helpers_sites.update(range(first, len(self.program.sites)))

    def declare(self, text: str, files: tuple[int, ...] = OWN) -> None:
        """Add a line at file scope. Its names must hold the program's, to be unique in a batch."""
        self._declarations.append(Line(PROBE.sub("", text), PROBE.sub(r"\1", text), files=files))

    def require(self, text: str, files: tuple[int, ...] = OWN) -> None:
        """Add a line that a batch has only once, such as an `#include`."""
        self.program.common.append(Line(text, text, files=files))

    def parameter(self, wish: str, of: Integer, draw: Draw | None = None) -> str:
        name = self.fresh(wish)
        self._pass(f"{of} {name}", name)
        self._input(Input(name, of, f"{of} {name} = @;"), draw)
        return name

    def stored(self, place: str, of: Integer, draw: Draw | None = None) -> str:
        """Have the caller put a value in memory."""
        self._input(Input(place, of, f"{place} = @;"), draw)
        return place

    def pointer(self, wish: str, to: Integer | str, address: str, draw: Draw) -> str:
        """A parameter that the caller sets to `address`, in which `@` is drawn."""
        name = self.fresh(wish)
        self._pass(f"{to} *{name}", name)
        setup = f"{to} *{name} = ({to} *)({address});"
        self._input(Input(name, I32, setup, named=False), draw)
        self.watch(name, U64, pointer=True)
        return name

    def array(self, wish: str, of: Integer | str) -> str:
        """A pointer to numbers from 0 to 7: at least 16 before it, and 200 from it on."""
        address = f"({of} *)arena({next(self._arenas)}, sizeof({of})) + @"
        return self.pointer(wish, of, address, integers.between(16, 24))

    def local(self, wish: str, of: Integer, value: str, *, pointer: bool = False) -> str:
        name = self.fresh(wish)
        self.say(self.define(name, of, value, pointer=pointer) + ";")
        return name

    def define(self, name: str, of: Integer, value: str, *, pointer: bool = False) -> str:
        """Bring a variable into scope, and return its declaration."""
        self._scopes[-1].append(Name(name, U64 if pointer else of, pointer))
        return f"{of} {'*' * pointer}{name} = {value}"

    def say(self, statement: str, *, optional: bool = False, site: int | None = None) -> None:
        probed = statement
        if self._nest:  # A `break` in a `switch` leaves no loop, so there the way is unknown.
            way = "-1" if "switch" in statement else "__LINE__"
            probed = JUMP.sub(lambda jump: f"{{ way = {way}; {jump[0]} }}", statement)
        self._add(statement, probed, site, optional=optional)

    def site(self, outermost: int | None = None, *, written: bool = True) -> int:
        """Number a loop, which sees the names now in scope. `loop` does this for its own."""
        index = len(self.program.sites)
        names = with_addresses(itertools.chain(*self._scopes))
        top = [*self._nest, index][0] if outermost is None else outermost
        self.program.sites.append(Site(index, top, names, written))
        return index

    @contextlib.contextmanager
    def scope(self) -> Iterator[None]:
        """What is defined within is forgotten after, as a `for`'s own variable is."""
        self._scopes.append([])
        yield
        self._scopes.pop()

    @contextlib.contextmanager
    def loop(self, form: str, test: str, step: str = "", start: str = "") -> Iterator[None]:
        """Write a `for`, `while` or `do` around the block. Only a `for` has a `start`.

        The form `each` is a range-based `for`, whose `test` is all that its parentheses hold.
        """
        index = self.site()
        values = f"NAMES_{index}"
        heads = {"for": f"for (; {test}; {step})", "while": f"while ({test})", "do": "do"}
        head = f"for ({test})" if form == "each" else heads[form]
        plain = head.replace("(;", f"({start};")
        self._add(
            f"{plain} {{",
            f"{{ {start}; ENTER({index}, {values}); {head} {{ countTrip({index});",
            index,
        )
        self._nest.append(index)
        with self.scope():
            yield
            if step and form != "for":
                self.say(f"{step};")
        self._nest.pop()
        tail = f"}} while ({test});" if form == "do" else "}"
        self._add(tail, f"{tail} AFTER({values}); }}")

    def finish(self) -> Program:
        """Close the function, with a result that uses its locals, and draw its runs."""
        program = self.program
        leaves = any("goto out;" in line.plain for line in program.lines)
        if leaves and not program.setting.cpp:
            program.lines.append(Line("out:", "out:"))
        used = [in_bytes(it.text) if it.pointer else it.text for it in self._scopes[0]]
        self.say(f"return {' ^ '.join(used) or 0};")
        head = f"uint64_t {program.name}({', '.join(self._parameters) or 'void'}) {{"
        tail = "}"
        if leaves and program.setting.cpp:  # No jump may pass a declaration there.
            head, tail = head + " {", "} out: return 2; }"
        # Only now are all the inputs known: an inner loop adds some, which its total may mention.
        shared = tuple(self._shared)
        watched = shared + with_addresses(self._watched)
        for at, site in enumerate(program.sites):
            seen = shared if at in self._helpers_sites else watched
            names = (*self._elements.get(at, ()), *seen, *site.names)
            program.sites[at] = replace(site, names=names)
        program.lines = [*self._declarations, Line(head, head), *program.lines, Line(tail, tail)]
        program.runs = list(dict.fromkeys(self._draw_run() for _ in range(RUNS)))
        if any("sample()" in line.plain for line in program.lines):
            program.runs *= RUNS // len(program.runs)  # Its results differ from run to run.
        return program

    def _draw_run(self) -> tuple[int, ...]:
        rng, inputs = self.rng, self.program.inputs
        of = rng.choice([self.type, *(each.type for each in inputs)])
        anchor = rng.choice([0, self.anchor, self.anchor, integers.edge(rng, of)])
        pairs = zip(inputs, self._draws, strict=True)
        return tuple(each.type.wrap(draw(rng, anchor)) for each, draw in pairs)

    def _pass(self, declaration: str, name: str) -> None:
        self._parameters.append(declaration)
        self.program.arguments.append(name)

    def _input(self, added: Input, draw: Draw | None) -> None:
        self.program.inputs.append(added)
        self._draws.append(draw or integers.anything(added.type))
        if added.named:
            self.watch(added.text, added.type)

    def _add(
        self, plain: str, probed: str, site: int | None = None, *, optional: bool = False
    ) -> None:
        plain = "  " * (len(self._nest) + 1) + PROBE.sub("", COUNTER_STEP.sub(r"\1", plain))
        probed = PROBE.sub(r"\1", COUNTER_STEP.sub(r"COUNTING(\1)", probed))
        self.program.lines.append(Line(plain, probed, site, optional, self._files))
