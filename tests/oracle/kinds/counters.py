"""Single loops whose test reads counters."""

from tests.oracle import integers
from tests.oracle.kinds import parts
from tests.oracle.kinds.parts import COMPARISONS, compare, counted, counter, operand
from tests.oracle.kinds.registry import kind
from tests.oracle.program import counting
from tests.oracle.writer import Writer


@kind(4)
def plain(f: Writer) -> None:
    with counted(f, counter(f)):
        pass


@kind(2)
def guarded(f: Writer) -> None:
    """Tests above the loop give facts about its ends."""
    of = f.some_type()
    start, bound = f.parameter("from", f.some_type()), f.parameter("n", of)
    for _ in range(f.rng.randint(1, 3)):
        limit = f.pick(start, "0", parts.constant(f, of), parts.constant(f, of))
        test = compare(f, bound, f.pick(*COMPARISONS), limit)
        guard = f.pick(
            *[f"if ({test}) return 0;"] * 3,
            f"if ({test}) {bound} = {limit};",
            f"if ({bound} & {f.pick('1', '3')}) return 0;",
            f"if ({start} {f.pick('<', '>')} {parts.constant(f, of)} || {test}) return 0;",
        )
        f.say(guard, optional=True)
    with counted(f, counter(f, start=f.pick(start, start, "0"), bound=bound)):
        pass


@kind(2)
def step_in_test(f: Writer) -> None:
    """`while (n--)`, `while (--n > 0)`, `do … while (++i < n)`."""
    of = f.some_type()
    name = f.parameter("n", of) if f.chance(0.6) else f.local("i", of, operand(f, "from", of))
    total = parts.accumulator(f)
    sign = f.pick("--", "--", "++")
    # The count does not rest on the last step of `n--`, whose result is never tested.
    stepped = f.pick(sign + name, f"({name} {sign[0]}= {f.pick('2', '3')})")
    test = f.pick(name + sign, counting(stepped), counting(stepped))
    if f.chance(0.65):
        comparison = f.pick(">", ">=", "!=") if sign == "--" else f.pick("<", "<=", "!=")
        test = compare(f, test, comparison, operand(f, "end", f.some_type(), 0.5))
    with f.loop(f.pick("while", "while", "do", "for"), test):
        parts.accumulate(f, total, name)


@kind(2)
def two_tests(f: Writer) -> None:
    """`&&` and `||`, over one counter or two."""
    first = counter(f)
    if f.chance(0.5):
        other = counter(f, "j")
        f.say(f.define(other.name, other.type, other.start) + ";")
        test, first.step = other.test, f"{first.step}, {other.step}"
    else:
        test = compare(f, first.name, f.pick(*COMPARISONS), operand(f, "m", f.some_type()))
    first.test = f.pick(" && ", " && ", " || ").join(f.rng.sample([first.test, test], 2))
    # The count need not rest on the counter of a test that always holds.
    first.step = first.step.replace("«", "").replace("»", "")
    with counted(f, first):
        pass


@kind()
def converging(f: Writer) -> None:
    """Both sides of the test move."""
    low_type, high_type = f.some_type(), f.some_type()
    low = f.local("lo", low_type, operand(f, "from", low_type, 0.5))
    high = f.local("hi", high_type, operand(f, "n", high_type))
    steps = (
        parts.stride(f, low, low_type, up=True),
        parts.stride(f, high, high_type, up=f.chance(0.2)),
    )
    test = compare(f, low, f.pick("<", "<", "<=", "!="), high)
    with f.loop(f.pick("for", "while", "do"), test, ", ".join(map(counting, steps))):
        pass


@kind(2)
def accumulators(f: Writer) -> None:
    """Sums of constants, of invariants, of the counter and of each other."""
    first, second = parts.accumulator(f), parts.accumulator(f, "more")
    last = parts.accumulator(f, "last")
    of = f.some_type()
    amount = f.parameter("k", of, integers.mostly_small(of))
    c = counter(f)
    with counted(f, c):
        parts.accumulate(f, first, c.name, amount, f"{c.name} * {amount}", f"{c.name} * {c.name}")
        f.say(f"{last} = {f.pick(c.name, first, amount, f'{c.name} + 1')};", optional=True)
        if f.chance(0.25):
            test = compare(f, c.name, f.pick(*COMPARISONS), operand(f, "stop", c.type))
            f.say(f"if ({test}) {f.pick('break', 'continue')};", optional=True)
        parts.accumulate(f, second, first, c.name)


@kind()
def in_sequence(f: Writer) -> None:
    """A second loop takes up the counter where the first left it."""
    c = counter(f)
    f.say(f.define(c.name, c.type, c.start) + ";")
    with f.loop(f.pick("for", "while", "do"), c.test, c.step):
        pass
    bound = f.pick(operand(f, "m", c.type), *f.program.arguments)
    up = f.chance(0.7)
    test = compare(f, c.name, f.pick("<", "<=", "!=") if up else f.pick(">", ">="), bound)
    with f.loop(f.pick("for", "while"), test, counting(parts.stride(f, c.name, c.type, up=up))):
        pass
