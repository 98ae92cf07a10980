"""Pieces that many kinds of loop are made of."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tests.oracle import integers
from tests.oracle.integers import Integer
from tests.oracle.program import counting
from tests.oracle.writer import Writer

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


@dataclass
class Counter:
    name: str
    type: Integer
    start: str
    test: str
    step: str


def constant(f: Writer, of: Integer) -> str:
    return of.literal(integers.near(f.rng, f.anchor if f.chance(0.85) else 0))


def operand(f: Writer, wish: str, of: Integer, constants: float = 0.3) -> str:
    """A constant, a new parameter, or a little arithmetic on one."""
    if f.chance(constants):
        return "0" if f.anchor == 0 and f.chance(0.3) else constant(f, of)
    name = f.parameter(wish, of)
    if f.chance(0.8):
        return name
    small = f.rng.randint(1, 4)
    return f.pick(
        *(f"{name} + {small}", f"{name} - {small}", f"{name} - 1", f"{name} * 2", f"{name} / 2"),
        *(f"({name} & {f.pick('7', '255', '~3')})", f"({integers.any_type(f.rng)}){name}"),
    )


def compare(f: Writer, left: str, comparison: str, right: str) -> str:
    """The comparison, in one of its spellings."""
    if f.chance(0.85):
        return f"{left} {comparison} {right}"
    return f.pick(
        f"{right} {MIRRORED[comparison]} {left}", f"!({left} {NEGATED[comparison]} {right})"
    )


def stride(f: Writer, name: str, of: Integer, *, up: bool) -> str:
    sign = "+" if up else "-"
    if f.chance(0.5):
        return f.pick(f"{name}{sign * 2}", f"{sign * 2}{name}")
    if f.chance(0.2):
        amount = f.parameter("step", of, integers.mostly_small(of))
    elif f.chance(0.1):
        amount = of.literal(integers.near(f.rng, integers.edge(f.rng, of)))
    else:
        amount = f.pick("2", "2", "3", "4", "5", "7", "8", "16", "64", "100")
    return f.pick(f"{name} {sign}= {amount}", f"{name} = {name} {sign} {amount}")


def counter(f: Writer, wish: str = "i", start: str = "", bound: str = "") -> Counter:
    """A counter that mostly, but not always, moves toward its bound."""
    name, of, up = f.fresh(wish), f.some_type(), f.chance(0.7)
    start = start or operand(f, "from", of, 0.6 if up else 0.25)
    bound = bound or operand(f, "n", f.some_type(), 0.25 if up else 0.6)
    toward = f.pick("<", "<", "<", "<=", "!=") if up else f.pick(">", ">", ">=", "!=")
    comparison = toward if f.chance(0.93) else f.pick(*COMPARISONS)
    tested = name if f.chance(0.88) else f"{name} {f.pick('+', '+', '-')} {f.rng.randint(1, 8)}"
    test = compare(f, tested, comparison, bound)
    return Counter(name, of, start, test, counting(stride(f, name, of, up=up)))


@contextlib.contextmanager
def counted(f: Writer, c: Counter, form: str = "") -> Iterator[None]:
    """Declare the counter, and write its loop around the block."""
    form = form or f.pick("for", "for", "for", "while", "do")
    if form == "for" and f.chance(0.6):
        with f.scope(), f.loop(form, c.test, c.step, f.define(c.name, c.type, c.start)):
            yield
    else:
        f.say(f.define(c.name, c.type, c.start) + ";")
        with f.loop(form, c.test, c.step):
            yield


def any_form(f: Writer) -> str:
    return f.pick("for", "while", "while", "do")


def near_miss(f: Writer, usual: Sequence[str], misses: Sequence[str], share: float = 0.3) -> str:
    """One of the usual spellings or, now and then, one that only looks like them."""
    return f.rng.choice(misses if f.chance(share) else usual)


def tallied(f: Writer, test: str, step: str, *body: str, form: str = "") -> None:
    """A whole loop, which counts its own trips and may have an exit that depends on data."""
    tally = f.local("count", integers.U32, "0")
    statements = [*body, f"{tally}++;"]
    if f.chance(0.12):
        statements.insert(f.rng.randrange(len(statements)), f"if (sample() == 3) {leave(f)}")
    with f.loop(form or any_form(f), test, step):
        for statement in filter(None, statements):
            f.say(statement, optional=statement not in body)


def loop_to(f: Writer, bound: str, *body: str) -> None:
    up = f.chance(0.75)
    i = f.local("i", f.some_type(), "0" if up else bound)
    test = compare(f, i, f.pick("<", "<", "<=", "!="), bound) if up else f.pick(i, f"{i} > 0")
    tallied(f, test, f"{i}++" if up else f"{i}--", *body)


def leave(f: Writer) -> str:
    if f.inner and f.program.setting.cpp:  # A lambda or a constructor has no result or label.
        return "break;"
    return f.pick("break;", "break;", "break;", "return 1;", "goto out;")


def accumulator(f: Writer, wish: str = "sum") -> str:
    of = f.some_type()
    return f.local(wish, of, "0" if f.chance(0.7) else operand(f, "base", of))


def accumulate(f: Writer, total: str, *terms: str) -> None:
    term = f.pick("1", "3", *terms, *terms)
    f.say(f"{total} {f.pick('+=', '+=', '-=')} {term};", optional=True)
