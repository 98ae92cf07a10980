"""Loops within loops."""

import contextlib

from tests.oracle import integers
from tests.oracle.kinds import parts
from tests.oracle.kinds.parts import COMPARISONS, Counter, compare, counted, counter
from tests.oracle.kinds.registry import kind
from tests.oracle.program import counting
from tests.oracle.writer import Writer


def size(f: Writer, wish: str) -> str:
    if f.chance(0.25):
        return str(f.rng.randint(0, 12))
    of = f.some_type()
    return f.parameter(wish, of, integers.mostly_small(of))


def span(f: Writer, wish: str, low: str, high: str) -> Counter:
    """A counter from one end to the other, either way."""
    name, up = f.fresh(wish), f.chance(0.8)
    comparison = f.pick("<", "<", "<", "<=", "!=") if up else f.pick(">", ">", ">=")
    start, bound = (low, high) if up else (high, low)
    step = f"{name} {'+' if up else '-'}= {f.pick('1', '1', '1', '1', '2', '3')}"
    return Counter(name, f.some_type(), start, compare(f, name, comparison, bound), counting(step))


@kind(1.5)
def rectangle(f: Writer) -> None:
    total = parts.accumulator(f)
    with contextlib.ExitStack() as nest:
        for name in "ijk"[: f.rng.randint(2, 3)]:
            c = span(f, name, f.pick("0", "0", "1"), size(f, "n"))
            nest.enter_context(counted(f, c))
        parts.accumulate(f, total, c.name)


@kind(2.5)
def triangle(f: Writer) -> None:
    """An inner loop's ends depend on the counters around it."""
    total, top = parts.accumulator(f), size(f, "n")
    low, high = f.pick("0", "0", "1", size(f, "from")), top
    with contextlib.ExitStack() as nest:
        for name in "ijk"[: f.rng.choice([2, 2, 3])]:
            c = span(f, name, low, high)
            nest.enter_context(counted(f, c))
            end = f.pick(name, name, f"{name} + 1", f"{name} - 1", f"2 * {name}", f"{top} - {name}")
            low, high = f.rng.choice([("0", end), ("0", end), (end, top), (name, f"{name} + 4")])
        parts.accumulate(f, total, c.name)


@kind(1.5)
def uneven_nest(f: Writer) -> None:
    """The inner loop is skipped on some trips, or leaves the outer one."""
    total, outer = parts.accumulator(f), span(f, "i", "0", size(f, "rows"))
    inner = span(f, "j", "0", f.pick(size(f, "cols"), outer.name))

    def jump(name: str, *others: str) -> None:
        if f.chance(0.5):
            test = compare(f, name, f.pick(*COMPARISONS), f.pick(size(f, "stop"), *others))
            f.say(f"if ({test}) {f.pick('continue;', parts.leave(f))}", optional=True)

    with counted(f, outer, "for"):
        jump(outer.name)
        with counted(f, inner, "for"):
            jump(inner.name, outer.name)
            parts.accumulate(f, total, inner.name)
        jump(outer.name)


@kind()
def edgy_nest(f: Writer) -> None:
    """Any counter within any other. The inner one may carry on from one entry to the next."""
    outer = span(f, "i", "0", size(f, "rows")) if f.chance(0.6) else counter(f)
    if f.chance(0.3):
        inner = counter(f, "j", bound=f.pick("", outer.name))
        f.say(f.define(inner.name, inner.type, inner.start) + ";")
        with counted(f, outer), f.loop(f.pick("while", "do"), inner.test, inner.step):
            pass
    else:
        inner = counter(f, "j", f.pick("", "", outer.name), f.pick("", "", outer.name))
        with counted(f, outer), counted(f, inner):
            pass
