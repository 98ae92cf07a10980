"""Bounds that come from a guard, an assertion or the size of an array."""

from tests.oracle import integers
from tests.oracle.integers import U8, around, between
from tests.oracle.kinds.parts import compare, near_miss, tallied
from tests.oracle.kinds.registry import kind
from tests.oracle.writer import Writer


@kind(2)
def asserted(f: Writer) -> None:
    """A guard or an assertion, above the loop or in it."""
    most = f.rng.choice([1, 8, 16, 100, 127, 255])
    n = f.parameter("n", f.some_type(), around(most))
    small = compare(f, n, f.pick("<", "<=", "<=", "=="), str(most))
    usual = [f"assert({small});", f"if (!({small})) return 0;", f"if (!({small})) {n} = {most};"]
    usual += [f"assert({n} >= 0 && {small});", f"if (!({small})) __builtin_unreachable();"]
    usual += [f"if (!({small})) __builtin_trap();", f"{n} %= {most};", f"{n} &= {most};", ""]
    misses = [f"assert({small} || sample());", f"if (sample()) assert({small});"]
    misses += [f"if (!({small})) sample();", f"assert({small}); {n} += sample();"]
    misses += [f"assert((uint8_t){n} <= {most});", f"if (!({small}) && sample()) return 0;"]
    guard, up = near_miss(f, usual, misses), f.chance(0.7)
    f.say(guard, optional=True)
    i = f.local("i", f.some_type(), f.pick("0", "0", "1", "-2") if up else n)
    inside = f.pick("", "", "if (sample()) ") + f"assert({i} < {most});"
    test = compare(f, i, f.pick("<", "<", "<=", "!="), n) if up else f.pick(f"{i} > 0", i)
    tallied(f, test, f"{i}++" if up else f"{i}--", "" if guard else inside)


def some_array(f: Writer, size: int) -> str:
    """An element of an array of this size, with `@` for its index."""
    of, name = integers.any_type(f.rng, 64), f.unique("table")
    match f.pick("global", "static", "local", "member", "grid", "last", "last", "parameter"):
        case "global":
            f.declare(f"{of} {name}[{size}];")
        case "static":
            f.declare(f"static {of} {name}[{size}];")
        case "local":
            f.say(f"{of} {name}[{size}] = {{0}};")
        case "grid":
            f.declare(f"{of} {name}[{size}][{f.pick('3', str(size), '300')}];")
            return name + f.pick("[@][1]", "[1][@]", "[@][@]", "[(@) / 3][(@) % 3]")
        case "member":
            f.declare(f"struct {name} {{ int head; {of} items[{size}]; int tail; }};")
            return f.pointer("p", f"struct {name}", "arena(0, 8)", between(0, 0)) + "->items[@]"
        case "last":  # The caller gives it more room than it declares.
            items = f"{of} items[{f.pick('1', str(size), '')}];"
            inner = "[]" not in items and f.chance(0.3)
            f.declare(
                f"struct {name} {{ int head; {f'struct {{ {items} }};' if inner else items} }};"
            )
            return f.pointer("p", f"struct {name}", "arena(0, 8)", between(0, 0)) + "->items[@]"
        case "parameter":  # The size in a parameter's type promises nothing.
            f.declare(
                f"static inline {of} *{name}({of} items[{size}], long at) {{ return items + at; }}"
            )
            return f"(*{name}({f.array('a', of)}, @))"
    return f"{name}[@]"


@kind(4)
def array_size(f: Writer) -> None:
    size = f.rng.choice([2, 4, 16, 16, 100, 256])
    element, up = some_array(f, size), f.chance(0.75)
    n = f.parameter("n", f.some_type(), around(size))
    start = f.parameter("from", f.some_type(), between(0, size)) if f.chance(0.15) else "0"
    i = f.local("i", U8 if f.chance(0.1) else f.some_type(), start if up else f"{n} - 1")
    usual = [i, i, i, i, f"{i} + 1", f"2 * {i}", f"{size - 1} - {i}"]
    misses = [f"{i} & {size - 1}", f"{i} % {size}", f"(uint8_t){i}", f"{i} / 4", f"{i} >> 1", "1"]
    place = element.replace("@", near_miss(f, usual, misses, 0.15))
    usual = [f"{place} ^= 1;", f"{place} = 1;", f"if ({place} == 9) break;"]
    usual += [
        f"if ({i} == {n} - 1) break; {place} = 1;",
        f"if (sample()) {place} = 0; else {place} = 1;",
    ]
    misses = [f"if ({i} >= 0 && {i} < {size}) {place} = 1;", f"if (sample() == 7) {place} = 1;"]
    misses += [f"if ({i} >= {size}) continue; {place} = 1;", f"(void)sizeof({place});"]
    misses += [f"if (&{place} == 0) break;", f"assert({i} < {size}); {place} = 1;"]
    tests = [f"{i} < {n}", f"{i} <= {n}", f"{i} != {n}", "sample()", f"{place} < 9 && {i} < {n}"]
    step = near_miss(f, [f"{i}++", f"{i}++", f"{i} += 3"], [f"{i} += sample() & 1"], 0.07)
    if not up:
        tests, step = [f"{i} >= 0", f"{i} > 0", "sample()"], f"{i}--"
    tallied(f, f.pick(*tests), step, near_miss(f, usual, misses, 0.2))
