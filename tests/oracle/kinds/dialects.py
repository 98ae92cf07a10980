"""Loops whose counts the compiler's flags decide."""

from tests.oracle.integers import I32, between
from tests.oracle.kinds import shapes
from tests.oracle.kinds.parts import loop_to, tallied
from tests.oracle.kinds.registry import kind
from tests.oracle.kinds.shapes import Shape
from tests.oracle.program import probing
from tests.oracle.writer import Writer

ENUM = "enum $ { $_low, $_high = 100 };"
TYPES = [
    Shape("struct $ { int n : 4; };", "struct $ *p", "p->n", "struct $ v; v.n = a; $_f(&v);"),
    Shape("", "char c", "c|c + 100", "$_f(a * 6);"),
    Shape("", "", "'\\xc8' + 60|(char)200 + 60", "$_f();"),
    Shape(ENUM, "", "sizeof(enum $)|sizeof(enum $) * 3", "$_f();"),
    Shape(ENUM, "enum $ e", "(int)e", "$_f((enum $)a);"),
    Shape("", "", "sizeof(1.0)|(int)(0.7 * 10)|(16777217.0 > 16777216 ? 5 : 9)", "$_f();"),
]
MACROS = ("_OPENMP", "__OPTIMIZE__", "__OPTIMIZE_SIZE__", "__CHAR_UNSIGNED__", "__FMA__")
ROUNDINGS = [
    ("1", "x > 0", "x /= 2"),
    ("1", "x > 0", "x *= 0.25f"),
    ("0", "x <= 0.1", "x += 0.05f"),
    ("0", "x < 1", "x += 0.001f"),
    ("0", "x < 1.0", "x += 0.1"),
    ("0", "x + 16777216.0f < 16777217.0", "x += 0.25f"),
    ("1", "x < 3", "x *= 1.0001f, x += 0.00001f"),
    ("1", "x < 3", "x = x * 1.0001f + 0.00001f"),
    ("1", "1 + x > 1", "x /= 2"),
]


@kind(2)
def flagged_types(f: Writer) -> None:
    shapes.write(f, f.rng.choice(TYPES))


@kind(0.5)
def flagged_macros(f: Writer) -> None:
    name = f.unique("lanes")
    for line in (f"#ifdef {f.pick(*MACROS)}", f"#define {name} 16", "#else", f"#define {name} 2"):
        f.declare(line)
    f.declare("#endif")
    loop_to(f, name)


@kind(2)
def roundings(f: Writer) -> None:
    start, test, step = f.rng.choice(ROUNDINGS)
    f.say(f"{f.pick('float', 'float', 'double')} x = {start};")
    tallied(f, test, step)


@kind(0.3)
def missing_return(f: Writer) -> None:
    """A result that nobody uses may be left out in C, and in C++ under `-fno-strict-return`."""
    setting = f.program.setting
    ending = "return 0;" * (setting.cpp and "-fno-strict-return" not in setting.flags)
    above = f"static int $(@ n) {{ if (n < 4) return 1; {ending} }}"
    shapes.write(f, Shape(above, "@ n", "n", "$_f(a);", "$(n);"))


@kind(0.7)
def threads(f: Writer) -> None:
    """Without `-fopenmp`, the pragmas mean nothing."""
    n = f.parameter("n", I32, between(0, 40))
    i, sum_ = f.local("i", I32, "-7"), f.local("sum", I32, "0")
    if f.chance(0.4):
        f.say(f'_Pragma("omp parallel num_threads(3) reduction(+:{sum_})") {sum_} += 2;')
    else:
        site = f.site()
        f.say("{" + probing(f"ENTER({site}, NAMES_{site});"))
        f.say(f'_Pragma("omp parallel for num_threads(2) reduction(+:{sum_})")')
        trip = probing(f'_Pragma("omp critical") countTrip({site}); ')
        f.say(f"for ({i} = 0; {i} < {f.pick(n, '12')}; {i}++) {{ {trip}{sum_}++; }}", site=site)
        f.say(probing(f"AFTER(NAMES_{site});") + "}")
    with f.loop("for", f"{i} < {sum_}", f"{i}++"):
        pass
