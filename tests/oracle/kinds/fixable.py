"""Loops that get quick fixes. No store or call here changes a bound, and no pointers overlap."""

from tests.oracle.integers import I8, I16, I32, U8, U16, U32, U64, between
from tests.oracle.kinds.registry import kind
from tests.oracle.writer import Writer


@kind(3)
def bound_to_copy(f: Writer) -> None:
    """The copy's name may be taken, and its read may not be safe before the loop."""
    cpp = f.program.setting.cpp
    out, length = f.array("out", I32), f.array("len", I32)
    f.stored(f"*{length}", I32, between(0, 20))
    skip, total = f.parameter("skip", I32, between(0, 1)), f.local("sum", U32, "0")
    f.require("enum { bound = 7, limit = 9 };")
    f.require("#define FILL (bound + limit)")
    starts = ["0", "0", "1", "sample()"]
    guards = [f"{length} ? 0 : throw 1"] * 3 * cpp + [f"({{ if (!{length}) return 5; 0; }})"]
    start, test = f.pick(*starts, *guards), f"i < *{length}"
    test = f.pick(test, test, f"*{length} > i", f"{test} - 1", f"{length} && {test}")
    if start in guards or "&&" in test:
        # A plain null would let the optimiser drop this line, since the probes read through it.
        f.say(f"if ({skip}) {length} = (int *)(uintptr_t)({skip} - 1);")
    above, below = f.rng.choice(
        [
            ("", ""),
            ("", ""),
            (f"if ({skip}) {total} = 3; else", ""),
            (f"switch ({skip}) {{ case 0:", "}"),
            (f"if ({skip}) goto there; {total} = 1; there:", ""),
        ]
    )
    f.say(above)
    with f.loop("for", test, "i++", f"int i = {start}"):
        f.say(f"{out}[i] = {f.pick('FILL', 'bound', 'i', 'limit + i')};")
        f.say(f"{total} = {total} * 3 + {out}[i]{f.pick('', ' + sample()')};")
    f.say(below)


@kind(2)
def counter_to_widen(f: Writer) -> None:
    """Nothing relies on the counter's type, as the fix assumes."""
    cpp = f.program.setting.cpp
    of, wide = f.rng.choice([(U8, I32), (U8, U32), (I8, I32), (U16, U32), (I16, I32), (U32, U64)])
    n, total = f.parameter("n", wide, between(0, 100)), f.local("sum", U64, "0")
    f.say(f.pick("", f"{of} i = 1; {total} += i;"))
    start = f.pick(f"{of} i = 0", f"{of} i = ({of})1", f"register {of} i = 0" * (not cpp))
    with f.loop("for", f"i {f.pick('<', '<=')} {n}", "i++", start or f"{of} i{{2}}"):
        f.say(f"{total} = {total} * 3 + {f.pick('i', 'i / 2', '(i & 3)')};")
