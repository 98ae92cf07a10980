"""Walks along a string."""

from tests.oracle.integers import I8, I32, U8, U64, Integer, between
from tests.oracle.kinds.parts import near_miss, tallied
from tests.oracle.kinds.registry import kind
from tests.oracle.program import TEXT_START, TEXT_ZEROS
from tests.oracle.writer import Writer

CHAR = Integer("char", 8, True)


def string(f: Writer) -> tuple[str, Integer]:
    of = f.rng.choice([CHAR, CHAR, CHAR, U8, I8])
    for name in (TEXT_START, TEXT_ZEROS):
        f.watch(name.text, name.type)
    s = f.pointer("s", of, "text(@)", between(0, 40))
    f.watch(f"*{s}", of)
    f.watch(f"{s}[0]", of)
    return s, of


def goes_on(f: Writer, letter: str) -> str:
    """A test of one letter. The usual ones fail at the terminator."""
    byte, table, wanted = (
        f"(uint8_t){letter}",
        f.unique("classes"),
        f.parameter("c", CHAR, between(0, 32)),
    )
    at_zero = near_miss(f, [""], ["[0] = 1, "])
    f.declare(f"static const char {table}[256] = {{{at_zero}[' '] = 1, ['a'] = 3, ['z'] = 1}};")
    usual = [letter, letter, letter, f"{letter} != 0", f"{letter} == ' '", f"{letter} > ' '"]
    usual += [f"{letter} && {letter} != {wanted}", f"{letter} >= 'a' && {letter} <= 'z'"]
    usual += [f"{letter} == ' ' || {letter} == 'z'", f"{table}[{byte}]", f"{table}[{byte}] & 1"]
    usual += [f"{f.pick('isspace', 'isalpha', 'isalnum', '(isprint)')}({byte})"]
    misses = [f"{letter} != ','", f"{letter} == {wanted}", f"{letter} <= ' '", f"{letter} >= 0"]
    misses += [f"!isdigit({byte})", f"iscntrl({byte}) || {letter} == ' '", f"!{table}[{byte}]"]
    misses += [f'strchr(" az", {letter})']
    return near_miss(f, usual, misses, 0.2)


def meddling(f: Writer, s: str, here: str, ahead: str, step: str) -> str:
    """What the body does: in a near miss, it moves the terminator or steps over it."""
    if f.chance(0.1):
        out = f.pointer("out", CHAR, f"@ ? (char *){s} + @ : arena(SPARE_ARENA, 1)", between(0, 9))
        return f.pick(f"*{out} = 0;", f"*{out} = 'x';", f"*{out}++ = {here};")
    usual = ["", "", "", f"if ({here} == ',') break;", f"if ({here} == 'a' && {ahead}) {step};"]
    misses = [f"if ({here} == '\\\\') {step};", f"{step};", f"if (sample() > 2) {ahead} = 'x';"]
    misses += [f"if (sample() == 7) {ahead} = 0;", f"{here} = 'x';", f"{here} ^= 32;"]
    return near_miss(f, usual, misses, 0.2)


def index(f: Writer) -> str:
    start = (
        f.parameter("from", I32, between(0, 12)) if f.chance(0.25) else f.pick("0", "0", "0", "1")
    )
    return f.local("i", f.some_type(64), start)


@kind(2)
def string_by_pointer(f: Writer) -> None:
    s, of = string(f)
    p = s if f.chance(0.5) else f.local("p", of, s + f.pick("", "", " + 1"), pointer=True)
    body = meddling(f, s, f"*{p}", f"{p}[1]", f"{p}++")
    if f.chance(0.25):
        tallied(f, f.pick(f"*{p}++", f"*++{p}", f"*{p}++ != 0", f"*{p}++ == ' '"), "", body)
    else:
        letter = near_miss(f, [f"*{p}"], [f"{p}[1]"], 0.1)
        tallied(f, goes_on(f, letter), near_miss(f, [f"{p}++"], [f"{p} += 2"], 0.07), body)


@kind(1.5)
def string_by_index(f: Writer) -> None:
    s, i = string(f)[0], index(f)
    test = goes_on(f, near_miss(f, [f"{s}[{i}]"], [f"{s}[{i} + 1]", f"{s}[{i} & 7]"], 0.1))
    if f.chance(0.2):
        test = f"{i} < {f.parameter('n', f.some_type(), between(0, 40))} && ({test})"
    tallied(f, test, f"{i}++", meddling(f, s, f"{s}[{i}]", f"{s}[{i} + 1]", f"{i}++"))


@kind()
def up_to_strlen(f: Writer) -> None:
    s, i = string(f)[0], index(f)
    length = f"strlen((char *){s})"
    if f.chance(0.4):
        length = f.local("len", f.rng.choice([U64, I32, f.some_type()]), length)
        f.say(f.pick("", "", f"{s}[2] = 0;", f"{s}[{length}] = 'x';", f"{s}++;"), optional=True)
    test = f"{i} {f.pick('<', '<', '<=', '!=')} {length}{near_miss(f, [''], [' - 1'], 0.15)}"
    tallied(f, test, f"{i}++", meddling(f, s, f"{s}[{i}]", f"{s}[{i} + 1]", f"{i}++"))


@kind(0.4)
def constant_string(f: Writer) -> None:
    """A literal, or wide letters, whose bytes hold zeros that end nothing."""
    of, prefix = f.rng.choice([(CHAR, ""), (CHAR, ""), (Integer("uint16_t", 16, False), "u")])
    name, words = f.unique("message"), f.pick("", "a", "some words", "two\\0parts")
    f.declare(f'static const {of} {name}[] = {prefix}"{words}";')
    if not prefix:
        f.watch(f"strlen({name})", U64)
    i = index(f)
    tallied(f, f"{name}[{i}]", f"{i}++")
