"""Programs of two files, where the other file replaces, calls or writes what this one has."""

from tests.oracle.kinds import shapes
from tests.oracle.kinds.registry import kind
from tests.oracle.kinds.shapes import Filler, Shape
from tests.oracle.program import BOTH, OTHER, OWN
from tests.oracle.writer import Writer

WEAK = "__attribute__((weak))"
FOUR, HUNDRED = "@ $(void) { return 4; }", "@ $(void) { return 100; }"


def write(f: Writer, shape: Shape, other: str, *, shared: str = "", breaks: str = "") -> None:
    """`breaks` is the assumption that `other` breaks, if scevd does not see it."""
    fill = Filler(f)
    f.declare(fill(shared), BOTH)
    f.declare(fill(other), OTHER)
    shapes.write(f, shape, fill)
    if breaks and f.program.setting.scope != "program":
        f.program.breaks.add(breaks)


def bounded_by(above: str, bounds: str, bodies: str = "", call: str = "") -> Shape:
    return Shape(above, "", bounds, f"{call} $_f();", bodies=bodies)


@kind(3)
def weak(f: Writer) -> None:
    alias = '__attribute__((weak, alias("$_default")))'
    choices = [
        (f"{WEAK} {FOUR}", "$()", HUNDRED),
        (f"{WEAK} @ $ = 4;", "$", "@ $ = 100;"),
        (f"@ $_default = 4; extern @ $ {alias};", "$", "@ $ = 100;"),
    ]
    if not f.program.setting.cpp:
        choices += [
            (f"const @ $_default = 4; extern const @ $ {alias};", "$", "const @ $ = 100;"),
            (f"@ $_default(void) {{ return 4; }} @ $(void) {alias};", "$()", HUNDRED),
            (f'_Pragma("weak $") {FOUR}', "$()", HUNDRED),
        ]
    own, bound, other = f.rng.choice(choices)
    write(f, bounded_by(own, bound), f.pick(other, other, ""))


@kind(2)
def replaced(f: Writer) -> None:
    """A shared library's function or variable, or else C99's `inline`."""
    setting = f.program.setting
    if setting.interposable:
        own, bound, other = f.rng.choice([(FOUR, "$()", HUNDRED), ("@ $ = 4;", "$", "@ $ = 100;")])
        write(f, bounded_by(own, bound), other, breaks="no-interposition")
    elif setting.cpp:
        write(f, bounded_by("", "$()"), "@ $_use() { return $(); }", shared=f"inline {FOUR}")
    else:
        write(f, bounded_by(f"inline {FOUR}", "$()"), HUNDRED, breaks="no-interposition")


@kind(4)
def called_from_afar(f: Writer) -> None:
    """The other file calls the loop's function: by name, by address, or not at all."""
    other = f.pick(
        "void $_far(@ k) { $_f(k); }",
        "void $_far(@ k) { $_f(k & 7); }",
        "void $_far(@ k) { $_f(9); }",
        "void $_far(@ k) {}",
        "int (*$_hook)(@) = $_f; void $_far(@ k) { $_hook(k); }",
        "static void $_by(int (*call)(@)) { call(77); } void $_far(@ k) { $_by($_f); }",
        "__attribute__((weak)) void $_far(@ k) { $_f(k + 50); }",
    )
    shape = Shape("", "@ n", "n", "$_f(3); $_far(a);")
    write(f, shape, other, shared="int $_f(@); void $_far(@);")


@kind(4)
def written_from_afar(f: Writer) -> None:
    """The other file writes the bound: before the loop, during it, or before `main`."""
    other = f.pick(
        "void $_far(@ k) { $ = k; }",
        "void $_far(@ k) { $ = k & 7; }",
        "void $_far(@ k) {}",
        "@ *$_at = &$; void $_far(@ k) { *$_at = k; }",
        "void $_far(@ k) { memcpy(&$, &k, sizeof k); }",
        "__attribute__((constructor)) static void $_init(void) { $ = 90; } void $_far(@ k) {}",
    )
    shape = bounded_by("@ $ = 3;", "$", "|$_far(sample() + 9);", f.pick("", "$_far(a);"))
    write(f, shape, other, shared="extern @ $; void $_far(@);")


@kind(2)
def defined_afar(f: Writer) -> None:
    """The bound comes from the other file, or the loop stands there."""
    if f.chance(0.5):
        result = f.pick("12", "k & 15", "k", "k > 9 ? 9 : k")
        shape = Shape("", "@ k", "n", "$_f(a);", "@ n = $(k);")
        write(f, shape, f"@ $(@ k) {{ return {result}; }}", shared="@ $(@);")
        return
    fill = Filler(f)
    f.declare(fill("int $_f(@);"), BOTH)
    shape = Shape("", "@ n", "n", f"$_f({f.pick('5', 'a', 'a & 3')}); $_f(7);")
    shapes.write(f, shape, fill, f.rng.choice([OWN, OTHER, OTHER]))


@kind(0.5)
def failed_allocation(f: Writer) -> None:
    """`malloc` writes `errno`."""
    f.require("#include <errno.h>")
    f.require("#include <stdlib.h>")
    room = f.unique("room")
    f.declare(f"void *volatile {room};")
    f.say("int *error = &errno; *error = 0;")
    with f.loop("while", "*error == 0"):
        f.say(f"{room} = {f.pick('malloc(', 'calloc(1, ')}(size_t)-1 / 2);")
