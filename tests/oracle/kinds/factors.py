"""Values that shrink or grow by a factor."""

from tests.oracle import integers
from tests.oracle.integers import I32, U32, Integer, any_size, between
from tests.oracle.kinds import parts
from tests.oracle.kinds.parts import compare, near_miss, tallied
from tests.oracle.kinds.registry import kind
from tests.oracle.program import counting
from tests.oracle.writer import Writer


def sized(f: Writer, wish: str, of: Integer, base: int = 2, constants: float = 0.25) -> str:
    """A parameter or a constant, of any length."""
    draw = any_size(of, base)
    return of.literal(draw(f.rng, 0)) if f.chance(constants) else f.parameter(wish, of, draw)


def variable(f: Writer, of: Integer, base: int = 2) -> str:
    if f.chance(0.6):
        return f.parameter("x", of, any_size(of, base))
    return f.local("x", of, sized(f, "from", f.some_type(), base))


def assigned(f: Writer, name: str, operator: str, amount: object) -> str:
    return f.pick(f"{name} {operator}= {amount}", f"{name} = {name} {operator} {amount}")


def shrink(f: Writer, x: str, of: Integer, base: int, step: str) -> None:
    """A loop that goes on while `x` is large."""
    floor = f.pick("0", "1", str(base - 1), str(base), sized(f, "least", of, base, 0.6))
    usual = [x, x, f"{x} != 0", compare(f, x, ">", floor), compare(f, x, ">=", str(base))]
    test = near_miss(f, usual, [f"{x} >= {floor}", f"{x} != 1", f"{x} != -1", f"{x} < 0"], 0.15)
    if of.signed and f.chance(0.3):
        f.say(f.pick(f"if ({x} < 0) return 0;", f"if ({x} < 0) {x} = -{x};"), optional=True)
    if f.chance(0.15):
        tallied(f, f.pick(f"({step})", f"({step}) != 0", f"({step}) > {floor}"), "")
    else:
        misses = [f"if (sample() == 7) {x} |= 64;", f"{x}++;", "if (sample() < 2) continue;"]
        tallied(f, test, step, near_miss(f, [""], misses, 0.12))


@kind(2)
def shift_right(f: Writer) -> None:
    of, bits = f.some_type(), f.rng.choice([1, 1, 1, 2, 4, 7, 8])
    x = variable(f, of, 2**bits)
    amount = f.parameter("by", I32, between(0, 9)) if f.chance(0.15) else bits
    other = integers.any_type(f.rng)
    misses = [
        f"{x} = ({other}){x} >> {amount}",
        f"{x} = ({x} + 1) >> 1",
        f"{x} = {x} >> 1 | {x} << 7",
    ]
    shrink(f, x, of, 2**bits, near_miss(f, [assigned(f, x, ">>", amount)], misses, 0.15))


@kind(2)
def digits(f: Writer) -> None:
    of, base = f.some_type(), f.rng.choice([2, 3, 10, 10, 10, 16, 100, 1000])
    x = variable(f, of, base)
    divisor = f.parameter("base", f.some_type(), between(-2, 36)) if f.chance(0.2) else base
    misses = [f"{x} = ({x} + {base - 1}) / {base}", f"{x} /= -{base}", f"{x} = {x} / 2 + 1"]
    misses += [f"{x} -= {x} / {base}", f"{x} = {x} * 2 / 3", f"{x} %= {base}"]
    shrink(f, x, of, base, near_miss(f, [assigned(f, x, "/", divisor)], misses, 0.2))


@kind()
def shift_left(f: Writer) -> None:
    """Until the bits fall off the top, or one reaches it."""
    of = f.some_type(64)
    x = variable(f, of) if f.chance(0.6) else f.local("mask", of, f.pick("1", "1", "3", "0x10"))
    top = of.literal(1 << of.bits - f.rng.choice([1, 1, 2, 5]))
    test = f.pick(x, f"{x} != 0", f"!({x} & {top})", f"{x} > 0", f"{x} < {top}", f"{x} != {top}")
    usual = [assigned(f, x, "<<", f.pick("1", "1", "2", "7")), f"{x} *= 2", f"{x} += {x}"]
    tallied(f, test, near_miss(f, usual, [f"{x} = {x} << 1 | 1", f"{x} *= 3", f"{x} *= 6"], 0.2))


@kind()
def shift_by_counter(f: Writer) -> None:
    """`(1u << k) < n` and `n >> k`."""
    of = f.some_type()
    n, one = sized(f, "n", of, constants=0.1), f.pick("1", "1u", "1u", "1ull", f"({of})1", "3u")
    start = f.parameter("from", I32, between(0, 40)) if f.chance(0.2) else f.pick("0", "0", "1")
    k = f.local("k", f.rng.choice([I32, U32, f.some_type()]), start)
    usual = [compare(f, f"({one} << {k})", f.pick("<", "<", "<="), n), f"{n} >> {k}"]
    usual += [f"({n} >> {k}) > 1", f"!({n} & {one} << {k})"]
    misses = [f"({one} << ({k} & 31)) < {n}", f"(uint8_t)(1 << {k}) < {n}", f"{n} >> ({k} & 7)"]
    tallied(f, near_miss(f, usual, misses), f.pick(f"{k}++", f"++{k}", f"{k} += 7"))


@kind(2.5)
def doubling(f: Writer) -> None:
    of, factor = f.some_type(), f.rng.choice([2, 2, 2, 3, 4, 10])
    start = near_miss(f, ["1", "1", "1", "2", "3", "16"], ["0", "-1", "", ""], 0.35)
    start = start or f.parameter("from", of, integers.mostly_small(of))
    n, i = sized(f, "n", f.some_type(), factor), f.local("i", of, start)
    usual = [counting(assigned(f, i, "*", factor)), counting(f"{i} += {i}"), f"{i} <<= 1"]
    usual += [f"{i} = {factor} * {i} + {f.pick('1', '1', '2')}", f"{i} = {i} << 1 | 1"]
    misses = [f"{i} += {i} / 2", f"{i} = 2 * {i} - 1", f"{i} *= -2", f"{i} *= {i}", ""]
    step = near_miss(f, usual, misses, 0.2) or f"{i} *= {f.parameter('by', of, between(-1, 5))}"
    tested = near_miss(f, [i], [f"2 * {i} + 1", f"{i} * 2", f"{i} - 1"], 0.15)
    tallied(f, compare(f, tested, near_miss(f, ["<", "<", "<="], ["!="], 0.1), n), step)


@kind()
def clearing_bits(f: Writer) -> None:
    of = f.some_type()
    x = variable(f, of)
    if f.chance(0.2):
        f.say(f"{x} &= {f.pick('0xff', '0x55', '0xf0f0')};", optional=True)
    usual = [
        f"{x} &= {x} - 1",
        f"{x} = ({x} - 1) & {x}",
        f"{x} ^= {x} & -{x}",
        f"{x} -= {x} & -{x}",
    ]
    usual += [f"{x} &= ~(1ull << __builtin_ctzll({x}))"]
    misses = [f"{x} &= {x} - 2", f"{x} &= {x} + 1", f"{x} |= {x} + 1", f"{x} ^= {x} - 1"]
    misses += [f"{x} &= -{x}", f"{x} += {x} & -{x}", f"{x} = ({x} - 1) & 0x5a", f"{x} &= {x} >> 1"]
    test = near_miss(f, [x, f"{x} != 0", f"{x} > 0"], [f"{x} != 1", f"{x} & ({x} - 1)"], 0.15)
    tallied(f, test, near_miss(f, usual, misses))


@kind(2)
def bisection(f: Writer) -> None:
    """The half is chosen by a call, so some runs always take the same one."""
    of = f.some_type()
    lo = f.local("lo", of, sized(f, "from", of) if f.chance(0.3) else f.pick("0", "0", "1"))
    hi = f.local("hi", of, sized(f, "n", of, constants=0.4) + f.pick("", "", " - 1"))
    down = [f"({lo} + {hi}) / 2", f"{lo} + ({hi} - {lo}) / 2", f"({lo} + {hi}) >> 1"]
    down += [f"{lo} + (({hi} - {lo}) >> 1)"]
    up = [f"({lo} + {hi} + 1) / 2", f"{hi} - ({hi} - {lo}) / 2", f"{lo} + ({hi} - {lo} + 1) / 2"]
    forms = [
        (f"{lo} < {hi}", down, "mid + 1", "mid"),
        (f"{lo} != {hi}", down, "mid + 1", "mid"),
        (f"{lo} <= {hi}", down + up, "mid + 1", "mid - 1"),
        (f"{lo} < {hi}", up, "mid", "mid - 1"),
        (f.pick(f"{hi} - {lo} > 1", f"{lo} + 1 < {hi}"), down + up, "mid", "mid"),
    ]
    form = list(f.rng.choice(forms))
    if f.chance(0.35):  # One part comes from another form.
        part = f.rng.randrange(len(form))
        form[part] = f.rng.choice(forms)[part]
    test, middles, raised, lowered = form
    with f.loop(parts.any_form(f), test):
        f.local("mid", of if f.chance(0.9) else f.some_type(), f.pick(*middles))
        if f.chance(0.25):
            f.say(f"if (sample() == 3) {parts.leave(f)}", optional=True)
        f.say(f"if (sample() < 4) {lo} = {raised}; else {hi} = {lowered};")


@kind(0.7)
def bisection_by_length(f: Writer) -> None:
    of = f.some_type()
    n = variable(f, of)
    test = f.pick(f"{n} > 0", n, f"{n} > 1")
    larger = near_miss(f, [f"{n} - half - 1", f"{n} - half"], [f"{n} - 1", "half + 1"])
    with f.loop(parts.any_form(f), test):
        f.local("half", of, f.pick(f"{n} / 2", f"{n} >> 1"))
        f.say(f"{n} = sample() < 4 ? {larger} : {f.pick('half', 'half', larger)};")


@kind(1.5)
def up_to_a_root(f: Writer) -> None:
    of = f.some_type()
    n = sized(f, "n", f.some_type())
    start = near_miss(f, ["0", "1", "2", "2", "3"], ["-3", ""], 0.2)
    i = f.local("i", of, start or f.parameter("from", of, integers.mostly_small(of)))
    below = f.pick("<=", "<=", "<")
    usual = [compare(f, f"{i} * {i}", below, n), compare(f, i, below, f"{n} / {i}")]
    usual += [f"(int64_t){i} * {i} {below} {n}", f"({i} + 1) * ({i} + 1) {below} {n}"]
    misses = [f"{i} * {i} != {n}", f"({of})({i} * {i}) <= {n}", f"{i} * ({i} - 3) <= {n}"]
    misses += [f"{i} * {i} * {i} <= {n}", f"(uint8_t)({i} * {i}) < {n}"]
    change = f"if (sample() == 7) {n} {f.pick('/= 2', '+= 50')};" if n == "n" else ""
    step = f.pick(f"{i}++", f"{i}++", f"{i} += 2", f"{i} += 6", f"{i}--")
    tallied(f, near_miss(f, usual, misses), step, change * f.chance(0.2))


@kind()
def dividing_out(f: Writer) -> None:
    """The test looks at the digit that the step drops."""
    of, base = f.some_type(), f.rng.choice([2, 2, 4, 10])
    x = variable(f, of, base)
    tests = [f"{x} % {base} == 0", f"{x} % {base}", f"!({x} & 1)", f"{x} & 1", f"{x} % 3 == 0"]
    tallied(f, f.pick(*tests), f.pick(f"{x} /= {base}", f"{x} /= {base}", f"{x} >>= 1"))


@kind()
def trees(f: Writer) -> None:
    """Down a heap, and up a Fenwick tree."""
    of = f.some_type(64)
    i = f.local("i", of, f.pick("0", "1", "1", sized(f, "from", of)))
    n = sized(f, "n", f.some_type(64))
    usual = [f"{i} += {i} & -{i}", f"{i} = 2 * {i} + 1 + (sample() & 1)"]
    usual += [f"{i} = sample() & 1 ? 2 * {i} : 2 * {i} + 1"]
    misses = [f"{i} += {i} & 3", f"{i} = 2 * {i} - (sample() & 1)"]
    test = f.pick(f"{i} <= {n}", f"{i} < {n}", f"2 * {i} + 1 < {n}")
    tallied(f, test, near_miss(f, usual, misses))
