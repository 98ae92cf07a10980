"""Loops over arrays, and loops whose bound is in memory."""

from tests.oracle import integers
from tests.oracle.integers import I32, U8, Integer
from tests.oracle.kinds import parts
from tests.oracle.kinds.parts import compare, counted, counter
from tests.oracle.kinds.registry import kind
from tests.oracle.writer import Writer


def length(f: Writer) -> str:
    of = f.some_type(64)
    return f.parameter("len", of, integers.between(-4 if of.signed else 0, 120))


@kind(2)
def pointer_walk(f: Writer) -> None:
    of, up = integers.any_type(f.rng, 64), f.chance(0.7)
    begin = f.array("begin", of)
    if f.chance(0.5):
        end = f.pointer("end", of, f"{begin} + @", integers.between(-4, 120))
    else:
        end = f.local("end", of, f"{begin} + {length(f)}", pointer=True)
    start, bound = (begin, end) if up else (end, begin)
    name = start if f.chance(0.3) else f.local("p", of, start, pointer=True)
    sign, amount = "+" if up else "-", f.pick("1", "1", "1", "2", "3", "4")
    comparison = f.pick("<", "<", "<=", "!=") if up else f.pick(">", ">", ">=", "!=")
    test = compare(f, name, comparison, bound)
    if up and f.chance(0.25):
        test = f.pick(f"{bound} - {name} >= {amount}", f"{name} + {amount} <= {bound}")
    total = f.local("count", I32, "0")
    with f.loop(f.pick("for", "while", "do"), test, f"{name} {sign}= {amount}"):
        f.say(f"*{name} ^= 1;")
        f.say(f"{total}++;", optional=True)
        if f.chance(0.2):
            f.say(f"if (*{name} == 3) {parts.leave(f)}", optional=True)


@kind()
def pointer_and_count(f: Writer) -> None:
    """`while (len--) *p++ = …`, and its form in blocks."""
    of = integers.any_type(f.rng, 64)
    name, left = f.local("p", of, f.array("a", of), pointer=True), length(f)
    block = f.pick("2", "4", "16")
    if f.chance(0.5):
        with f.loop("while", f"{left} >= {block}", f"{name} += {block}, {left} -= {block}"):
            f.say(f"*{name} = 0;", optional=True)
    with f.loop(f.pick("while", "do"), f.pick(f"{left}--", f"{left}-- > 0", f"--{left} > 0")):
        f.say(f"*{name}++ = 1;")


def place(f: Writer, of: Integer) -> str:
    """Somewhere in memory that the caller fills."""
    name = f.program.name
    match f.pick("pointee", "element", "field", "global"):
        case "pointee":
            return f.stored("*" + f.array("len", of), of)
        case "element":
            return f.stored(f.array("sizes", of) + "[3]", of)
        case "field":
            f.declare(f"struct {name}_buffer {{ {of} at, len; }};")
            return f.stored(f.array("p", f"struct {name}_buffer") + "->len", of)
    f.declare(f"{of} {name}_limit;")
    return f.stored(f"{name}_limit", of)


def store_target(f: Writer, victim: str, of: Integer) -> str:
    """A pointer that in some runs points at the victim, if C's rules on aliasing allow it."""
    written = f.rng.choice([of, U8, integers.any_type(f.rng, of.bits)])
    allowed = written.bits in (8, of.bits) or "-fno-strict-aliasing" in f.program.setting.flags
    elsewhere = f"arena(SPARE_ARENA, sizeof({written}))"
    address = f"@ ? (void *)&{victim} : {elsewhere}" if allowed else elsewhere
    return f.pointer("out", written, address, integers.between(0, 1))


@kind(2.5)
def bound_in_memory(f: Writer) -> None:
    """`*len`, `sizes[3]`, `p->len` or a global, which a store before or in the loop may hit."""
    of = f.some_type(64)
    bound = place(f, of)
    target = store_target(f, bound, of)
    stores = f"*{target} = {f.pick('0', '5', '100')};", f"*{target} ^= 1;", f"({bound})--;"
    start = f.local("before", of, bound) if f.chance(0.15) else ""
    if f.chance(0.25):
        f.say(f.pick(*stores), optional=True)
    with counted(f, counter(f, start=start, bound=bound)):
        if f.chance(0.7):
            f.say(f.pick(*stores), optional=True)


@kind(0.7)
def counter_in_memory(f: Writer) -> None:
    of = f.some_type(64)
    name = place(f, of)
    target = store_target(f, name, of)
    test = compare(f, name, f.pick("<", "<=", "!="), parts.operand(f, "n", of))
    with f.loop(f.pick("for", "while", "do"), test, f"{name} += {f.pick('1', '1', '2')}"):
        if f.chance(0.5):
            f.say(f"*{target} |= 2;", optional=True)
