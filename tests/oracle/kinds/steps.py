"""Counters whose step is no fixed whole number, or that go round."""

from tests.oracle import integers
from tests.oracle.integers import I32, around, between
from tests.oracle.kinds import parts
from tests.oracle.kinds.parts import compare, near_miss, operand, tallied
from tests.oracle.kinds.registry import kind
from tests.oracle.writer import Writer


def heading(f: Writer) -> tuple[str, str, str]:
    """A new counter, its test, and the sign of the steps that end the loop."""
    of, up = f.some_type(), f.chance(0.7)
    start, bound = operand(f, "from", of, 0.7), operand(f, "n", f.some_type(), 0.4)
    start, bound = (start, bound) if up else (bound, start)
    i = f.local("i", of, start)
    comparison = near_miss(f, ["<", "<", "<="] if up else [">", ">", ">="], ["!="], 0.1)
    return i, compare(f, i, comparison, bound), "+" if up else "-"


@kind(2)
def step_by_path(f: Writer) -> None:
    i, test, sign = heading(f)
    one, other = f.pick("1", "1", "2", "3"), near_miss(f, ["1", "2", "4", "100"], ["0", "-1"])
    first, second = f"{i} {sign}= {one};", f"{i} {sign}= {other};"
    body = f.pick(
        f"if (sample() < 4) {first} else {second}",
        f"{i} {sign}= sample() < 4 ? {other} : {one};",
        f"if (sample() < 4) {second} {first}",
        f"if (sample() < 2) {{ {second} continue; }} {first}",
        f"switch (sample()) {{ case 0: {second} break; case 1: {first} default: {first} }}",
        f"if (sample() == 7) {i} = {f.pick('0', f'{i} * 2')}; {first}",
    )
    tallied(f, test, "", body)


@kind(1.5)
def step_by_argument(f: Writer) -> None:
    of = f.some_type()
    step = f.parameter("step", of, integers.mostly_small(of))
    usual = [f"if ({step} < 1) return 0;", f"if ({step} <= 0) {step} = 1;", f"assert({step} > 0);"]
    usual += [f"if ({step} < 2 || {step} > 8) return 0;", f"{step} = ({step} & 7) + 1;", ""]
    misses = [f"if ({step} < 0) return 0;", f"if (!{step}) return 0;", f"{step} &= 7;"]
    f.say(near_miss(f, usual, misses), optional=True)
    i, test, sign = heading(f)
    change = near_miss(f, [""], [f"{step}++;", f"{step}--;", f"{step} /= 2;", f"{step} *= 2;"], 0.2)
    tallied(f, test, f"{i} {sign}= {step}", change)


@kind(1.5)
def step_by_memory(f: Writer) -> None:
    data, table = f.array("a", f.some_type(64)), f.unique("widths")
    widths = near_miss(f, ["1, 2, 3, 4", "2, 2, 9, 2"], ["1, 0, 2, 1", "1, 2", "1, 2, -1, 1"])
    f.declare(f"static const int8_t {table}[4] = {{{widths}}};")
    i, test, sign = heading(f)
    read = f.pick(f"{data}[{i} & 63]", "sample()")
    usual = [
        f"1 + ({read} & 3)",
        f"(uint8_t){read} + 2",
        f"{table}[{read} & 3]",
        f"1 << ({read} & 3)",
    ]
    misses = [read, f"{read} & 3", f"1 + {read} % 4", f"(uint8_t)({read} + 249)", f"{read} - 1"]
    tallied(f, test, f"{i} {sign}= {near_miss(f, usual, misses)}")


@kind()
def step_by_inner_loop(f: Writer) -> None:
    i, test, sign = heading(f)
    inner = near_miss(f, [sign], ["+", "-"])
    with f.loop(f.pick("for", "while"), test, near_miss(f, [f"{i}{sign * 2}"], [""])):
        goes_on = f.pick(f"{test} && sample() > 2", f"{test} && sample() > 2", "sample() > 4")
        with f.loop(f.pick("while", "while", "do"), goes_on, f"{i}{inner * 2}"):
            pass


@kind(1.5)
def chunks(f: Writer) -> None:
    of, size = f.some_type(), f.pick("1", "3", "16", "64", "100", "256", "")
    size = size or f.parameter("size", of, integers.mostly_small(of))
    n = f.parameter("n", of, around(256) if f.chance(0.6) else None)
    left, test, step = n, f.pick(n, f"{n} > 0", f"{n} != 0"), f"{n} -= take"
    if f.chance(0.3):
        done = f.local("done", of, "0")
        left, test, step = f"{n} - {done}", f"{done} {f.pick('<', '!=')} {n}", f"{done} += take"
    usual = [f"{left} < {size} ? {left} : {size}", f"{left} > {size} ? {size} : {left}"]
    usual += [f"{size} <= {left} ? {size} : {left}", left]
    misses = [f"{left} > {size} ? {left} : {size}", size, f"{left} % {size}", f"{left} / 2"]
    misses += [f"{left} < {size} ? {left} - 1 : {size}", "sample()"]
    amount = near_miss(f, usual, misses)
    with f.loop(f.pick("while", "while", "do"), test, step):
        f.local("take", of if f.chance(0.8) else f.some_type(), amount)
        if amount == left:
            f.say(f"if (take > {size}) take = {size};")
        elif amount == "sample()":
            f.say(f"if (take <= 0 || take > {left}) break;", optional=True)


@kind(2)
def ring(f: Writer) -> None:
    of, size = f.some_type(), f.rng.choice([4, 8, 10, 16, 64, 100, 128, 256])
    head, tail = (f.parameter(it, of, between(-1, size + 1)) for it in ("head", "tail"))
    masked = size & (size - 1) == 0
    for end in (head, tail):
        usual = [f"{end} &= {size - 1};", f"{end} %= {size};", f"if ({end} >= {size}) return 0;"]
        f.say(near_miss(f, usual, ["", f"if ({end} > {size}) return 0;"], 0.25), optional=True)
    by = near_miss(f, ["1"], ["2", "3"], 0.15)
    usual = [f"{tail} = ({tail} + {by}) % {size};", f"if (++{tail} == {size}) {tail} = 0;"]
    usual += [f"if (({tail} += {by}) >= {size}) {tail} = 0;"]
    usual += [f"{tail} = {tail} ? {tail} - 1 : {size - 1};"]
    usual += [f"{tail} = {tail} + 1 < {size} ? {tail} + 1 : 0;"]
    usual += [f"{tail} = ({tail} {f.pick('+', '+', '-')} {by}) & {size - 1};"] * 3 * masked
    misses = [f"if (++{tail} > {size}) {tail} = 0;", f"if (++{tail} == {size}) {tail} = 1;"]
    misses += [f"{tail} = ({tail} + 1) & {size - 2};", f"{tail} = ({tail} - 1) % {size};"]
    test = near_miss(f, [compare(f, tail, "!=", head)], [f"({tail} + 1) % {size} != {head}"], 0.1)
    moved = f"if (sample() == 7) {head} = ({head} + 1) % {size};" * f.chance(0.08)
    tallied(f, test, "", near_miss(f, usual, misses, 0.15), moved)


@kind(1.5)
def polling(f: Writer) -> None:
    of = f.some_type()
    limit = f.pick("1", "10", "255", "256", "1000", "") or f.parameter("limit", of, around(40))
    busy = f"!(*{f.array('status', 'volatile int')} & 1)" if f.chance(0.5) else "sample() != 7"
    up = f.chance(0.3)
    left = f.local("left", of, "0" if up else limit)
    in_time = f.pick(f"--{left}", f"{left}--", f"{left}-- > 0", f"--{left} > 0", f"--{left} >= 0")
    if up:
        in_time = f.pick(f"{left}++ < {limit}", f"++{left} != {limit}", f"++{left} <= {limit}")
    usual = [f"{busy} && {in_time}", f"{in_time} && {busy}", busy]
    test = near_miss(f, usual, [f"{busy} || {in_time}", f"{in_time} || {busy}"], 0.15)
    timed_out = f"if (!({in_time})) {parts.leave(f)}" * (test == busy)
    misses = [f"if (sample() == 0) {left} = {'0' if up else limit};", "if (!sample()) continue;"]
    tallied(f, test, "", near_miss(f, [""], misses, 0.2), timed_out)


@kind(1.5)
def floating(f: Writer) -> None:
    of = f.pick("float", "float", "double", "double", "long double")
    suffix = f.pick("f", "") if of == "float" else f.pick("", "", "f")
    size = f.rng.choice([1, 1, 0.5, 0.25, 0.1, 0.1, 0.01, 0.001, 3, 1 / 3])
    start = f.rng.choice([0, 0, 0, 1, -1, 0.1, 100])
    if f.chance(0.2):  # Where the step is lost in rounding.
        start = 2 ** f.rng.choice([23, 24, 24, 53]) - f.rng.randint(0, 9)
    end = start + size * f.rng.choice([1, 3, 10, 10, 100, 1000])
    up = f.chance(0.75)
    first, last, step = (f"{float(it)!r}{suffix}" for it in (start, end, size))
    if f.chance(0.15):
        last = f.parameter("n", I32, around(100))
    first, last = (first, last) if up else (last, first)
    f.say(f"{of} x = {first};")
    usual = [assigned for assigned in ("x += @", "x = x + @", "x = @ + x") if up] or ["x -= @"]
    misses = ["x *= 2", "x /= 2", "x *= 1.5", "x += sample() * @", "x = (int)(x + @)", "x -= @"]
    comparison = near_miss(f, ["<", "<", "<="] if up else [">", ">="], ["!="], 0.15)
    tallied(
        f, compare(f, "x", comparison, last), near_miss(f, usual, misses, 0.2).replace("@", step)
    )


@kind()
def flag(f: Writer) -> None:
    """A flag in place of `break`."""
    of = f.some_type()
    i, n = f.local("i", of, f.pick("0", "3")), f.parameter("n", of, between(0, 300))
    done = f.local("done", f.some_type(32), "0")
    test = f.pick(f"++{i} >= {n}", f"{i}++ == {n}", f"({i} += 2) > {n}")
    usual = [f"if ({test}) {done} = 1;", f"{done} = {test};"]
    usual += [f"if ({test}) {done} = 1; else if (sample() == 7) {done} = 2;"]
    misses = [
        f"if ({test}) {done} = 1; if (sample() > 1) {done} = 0;",
        f"if ({test}) {done} = 256;",
    ]
    misses += [f"if (sample() > 3 && {test}) {done} = 1;"]
    tallied(f, f.pick(f"!{done}", f"{done} == 0"), "", near_miss(f, usual, misses))
