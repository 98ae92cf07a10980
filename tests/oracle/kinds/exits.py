"""Loops that are left, or cut short, from within their body."""

from tests.oracle.integers import I32
from tests.oracle.kinds import parts
from tests.oracle.kinds.parts import COMPARISONS, compare, counted, counter, operand
from tests.oracle.kinds.registry import kind
from tests.oracle.writer import Writer


@kind(3)
def early_exit(f: Writer) -> None:
    """`break`, `return`, `goto` and `continue`, on the counter, on an invariant or on data."""
    total, data, c = parts.accumulator(f), f.array("a", I32), counter(f)
    tests = [
        compare(f, c.name, f.pick(*COMPARISONS), operand(f, "stop", f.some_type()))
        for _ in range(f.rng.randint(1, 2))
    ]
    if f.chance(0.35):
        other = (
            f"{data}[{c.name} & 63] == 3" if f.chance(0.7) else f.parameter("flag", I32) + " > 2"
        )
        tests.append(f.pick(other, f"{other} && {tests[0]}", f"{other} || {tests[0]}"))
    f.rng.shuffle(tests)
    with counted(f, c):
        for test in tests:
            f.say(f"if ({test}) {'continue;' if f.chance(0.2) else parts.leave(f)}", optional=True)
            if f.chance(0.5):
                parts.accumulate(f, total, c.name)


@kind(1.5)
def test_in_body(f: Writer) -> None:
    """`for (;;)`, with its only test before or after the step."""
    total, c = parts.accumulator(f), counter(f)
    f.say(f.define(c.name, c.type, c.start) + ";")
    statements = [f"if (!({c.test})) {parts.leave(f)}", f"{c.step};", f"{total}++;"]
    form = f.pick("for", "while", "do")
    with f.loop(form, "" if form == "for" else "1"):
        for statement in f.rng.sample(statements, 3):
            f.say(statement, optional=True)


@kind(0.5)
def switch_exit(f: Writer) -> None:
    """A `switch` on the counter, whose `break` does not leave the loop."""
    c = counter(f)
    case = parts.constant(f, c.type)
    actions = f.rng.sample(["break;", "continue;", "return 1;", "goto out;"], 2)
    with counted(f, c):
        f.say(f"switch ({c.name}) {{ case {case}: {actions[0]} default: {actions[1]} }}")


@kind(0.7)
def disturbed(f: Writer) -> None:
    """The body changes the counter or the bound, or nothing does."""
    data, bound = f.array("a", I32), f.parameter("n", f.some_type())
    c = counter(f, bound=bound)
    if f.chance(0.25):
        c.step = ""
    change = f.pick(
        f"{c.name}++;", f"{c.name}--;", f"{bound}--;", f"{bound}++;", f"{c.name} = {bound};"
    )
    with counted(f, c):
        f.say(f.pick("", f"if ({data}[{c.name} & 63] == 3) ") + change, optional=True)
