"""Bounds that reach a loop from its callers: through arguments, fields, the heap and pointers."""

from tests.oracle.kinds.registry import kind
from tests.oracle.kinds.shapes import Filler, Shape
from tests.oracle.kinds.sketches import Sketch, choose, write_shape
from tests.oracle.writer import Writer

SMALL = "⟦3|7|12|(a & 7) ~ a|b + 50⟧"
STATIC = "static int $_f"


def called(f: Writer, parameters: str, body: str, calls: str) -> None:
    """A static function with this sketch for a body, and calls of it that use `a` and `b`."""
    sketch, fill = Sketch(f, "a b"), Filler(f)
    fill.type = sketch.type.usual
    with f.helper(fill(STATIC), fill(parameters)):
        sketch.write(body + "return 0;", slips="*" not in parameters)
    f.say(fill(choose(f, calls)))


@kind(1.5)
def related_arguments(f: Writer) -> None:
    first = "⟦$_f(100, 108);|$_f(b, b + 3);|if (a <= b && b - a < 6) $_f(a, b); ~ $_f(a, b);⟧"
    second = (
        "⟦|if (a < 100) ⟧$_f(⟦a, a + 8|a - 8, a|2 * a, 2 * a + 5 ~ a, 2 * a|a + 8, a|a, b + 8⟧);"
    )
    body = """
        ⟦ ~ to += from;|from /= 2;|if (sample() == 7) from = 0;⟧
        for (@ i = from; ⟦i < to|i < to|i <= to|i != to⟧; i++) {
        }
    """
    called(f, "@ from, @ to", body, f"{first} {second}")


@kind(0.7)
def called_nest(f: Writer) -> None:
    body = """
        for (@ r = 0; r < n; r++) {
          for (@ c = ⟦0|r⟧; c < ⟦n|m|m|r⟧; c++) {
          }
        }
    """
    others = f"⟦|$_f(2, 30);|$_f(30, 2);|$_f({SMALL}, {SMALL});⟧"
    called(f, "@ n, @ m", body, f"$_f({SMALL}, {SMALL}); {others}")


@kind()
def literal_strings(f: Writer) -> None:
    literal = '⟦"1234567"|"12"|""|"12 456789"|&"123456"[2]|(a ? "1" : "12345")|"12\\0" "3456789"⟧'
    changed = "char t[] = \"12\\0\" \"45678\"; ⟦|t[2] = '3';|t[a & 3] = '3';⟧ $_f(t);"
    copied = 'char t[20] = "1"; ⟦strcpy|strcat⟧(t, "123456789"); $_f(t);'
    body = """
        ⟦for (; *s >= '0' && *s <= '9'; s++)|while (*s++)|for (@ i = 0; s[i]; i++)⟧ {
        }
    """
    if f.chance(0.25):
        body = "for (@ i = 0; i < strlen(s)⟦| + 1| * 2⟧; i++) {\n}\n"
    other = f"⟦|$_f({literal}); ~ {changed}|{copied}⟧"
    called(f, "const char *s", body, f"$_f({literal}); {other}")


@kind(0.7)
def passed_arrays(f: Writer) -> None:
    """A walk up to a mark, which each array has at both its ends."""

    def call(name: str) -> str:
        size = f.rng.randint(3, 14)
        cells = ", ".join(["0", *["1"] * (size - 2), "0"])
        start = f.pick(1, size - 2, size // 2)
        return f"{{ ⟦|static ⟧short {name}[] = {{{cells}}}; $_f({name} + {start}); }}"

    body = "⟦while (*p++)|while (*p--)|for (@ i = 0; p[i]; i++)|for (; p[0]; p++)⟧ {\n}\n"
    called(f, "const short *p", body, f"{call('one')} ⟦|{call('other')}⟧")


IMAGE = (
    "struct $ { @ width, height; struct $ *next; };"
    " static void $_set(struct $ *p) { p->width = ⟦3|7|12|sample()⟧; p->height = ⟦5|9⟧; }"
    " static void $_grow(struct $ *p) { ⟦p->width += 20;|if (sample()) p->width = 30;⟧ }"
)
BOUNDS = "p->width|p->width|p->width * p->height|p->width + p->height"


@kind(1.5)
def fields_from_callers(f: Writer) -> None:
    misses = [
        *("$_grow(&x);", "x.width = a;", "x = y;", "memcpy(&x, &y, sizeof x);", "$_f(&y);"),
        *("(a & 1 ? &x : &y)->width = 33;", "$_f(&x); x.width += 9;", "y.next->width = 35;"),
        *("$_grow(y.next);", "memset(&x.width, 1, 1); x.height = 11;"),
    ]
    call = (
        "struct $ x, y; x.width = x.height = ⟦0|0|25⟧; x.next = &y;"
        " y.width = 31; y.height = 2; y.next = &x; ⟦$_set(&x); ~ if (a & 1) $_set(&x);⟧"
        f" ⟦|$_grow(&y);|y.width = b; ~ {'|'.join(misses)}⟧ ⟦ ~ {'|'.join(misses)}⟧ $_f(&x);"
    )
    before = "⟦ ~ $_grow(p);|p = p->next;|p->next->next->width += 4;⟧"
    bodies = "⟦|p->next->width = 40; ~ p->next->next->width = 40;⟧"
    write_shape(f, Shape(IMAGE, "struct $ *p", BOUNDS, call, before, bodies, STATIC))


@kind(1.5)
def heap_objects(f: Writer) -> None:
    """Both objects come from one call of the allocator, so a store to one settles nothing."""
    f.require("#include <stdlib.h>")
    make = (
        " static struct $ *$_kept; static struct $ *$_new(@ width) {"
        " struct $ *p = (struct $ *)⟦malloc(sizeof *p)|calloc(1, sizeof *p)⟧; if (!p) abort();"
        " p->width = width; p->height = 3; p->next = p; return $_kept = p; }"
    )
    misses = [
        *("$_grow(x);", "*x = *y;", "$_kept->width = 36;", "$_f(y);", "x->next->width = a;"),
        "x = (struct $ *)realloc(x, 2 * sizeof *x); x->next = x; x->width += 8;",
        *("y->next = x; $_grow(y->next);", "y->width = 1; $_f(x); $_grow(x);"),
    ]
    call = (
        f"struct $ *y = $_new(⟦2|29|b⟧), *x = $_new({SMALL});"
        f" ⟦|$_set(x);|$_set(y);|y->width = 1;⟧ ⟦|⟦{'|'.join(misses)}⟧⟧ $_f(x); free(x); free(y);"
    )
    write_shape(f, Shape(IMAGE + make, "struct $ *p", BOUNDS, call, head=STATIC))


# Calls of `$_f` through a pointer, as declarations below it and the statements that use them.
POINTERS = [
    ("static int (*$_hook)(@) = $_f;", "⟦|if (a & 1) $_hook = $_g;⟧ $_hook(#);"),
    ("static int (*$_hook)(@) = $_g;", "$_hook = b & 1 ? $_f : $_g; $_hook(#);"),
    ("static int (*const $_all[])(@) = {$_g, $_f};", "$_all[⟦a & 1|1⟧](#);"),
    ("static void $_with(int (*go)(@), @ k) { go(⟦k|k + 1 ~ 9 * k⟧); }", "$_with($_f, #);"),
    (
        "struct $_ops { int (*go)(@), (*stop)(@); }; static struct $_ops $_x = {$_f, $_g};",
        "struct $_ops y = $_x, *p = &y; ⟦ ~ y.stop = y.go;⟧ p->go(#); p->stop(70);",
    ),
    ("static void *$_any = (void *)$_f;", "((int (*)(@))$_any)(#);"),
    ("static int (*$_get(int k))(@) { return k ? $_f : $_g; }", "$_get(a)(#); $_get(0)(70);"),
]


@kind(1.5)
def function_pointers(f: Writer) -> None:
    below, call = f.rng.choice(POINTERS)
    call = "⟦|$_f(2);⟧ " + call.replace("#", f"⟦{SMALL}|{SMALL}|60⟧")
    above = "static int $_g(@ n) { return n; }"
    write_shape(f, Shape(above, "@ n", "n", call, head=STATIC, below=below))


@kind()
def dispatched_bound(f: Writer) -> None:
    """The bound is a result that depends on an object's class: in C, on its table of functions."""
    sizes = ["⟦4|9⟧", "⟦6|20 ~ 20 + sample()⟧", "45"]
    if f.program.setting.cpp:
        classes = "struct $ { virtual @ size() { return #; } };"
        classes += "".join(f" struct $_{it} : $ {{ @ size() {{ return #; }} }};" for it in "yz")
        above = f"⟦namespace|inline namespace $_all⟧ {{ {classes} }}"
        objects = "$ x; $_y y; $_z z;"
    else:
        above = "struct $ { @ (*size)(void); };"
        above += "".join(f" static @ $_{it}(void) {{ return #; }}" for it in "xyz")
        objects = "struct $ x = {$_x}, y = {$_y}, z = {$_z};"
    for size in sizes:
        above = above.replace("#", size, 1)
    call = f"{objects} struct $ *p = &x; ⟦|if (a & 1) p = &y; ~ if (b & 1) p = &z;⟧ $_f(p);"
    call += " ⟦|$_f(&y); ~ $_f(&z);⟧"
    before = "@ n = p->size();"
    write_shape(f, Shape(above, "struct $ *p", "n|p->size()", call, before, head=STATIC))


@kind(0.7)
def overriders(f: Writer) -> None:
    """The loop is in a method, which is called through its base. C has no such thing."""
    if not f.program.setting.cpp:
        function_pointers(f)
        return
    above = (
        "namespace { struct $_base { virtual int go(@) { return 0; } };"
        " struct $ : $_base { @ len = ⟦5|11⟧; int go(@) override; }; struct $_sub : $ {}; }"
    )
    call = (
        f"$_base x, *p = &x; $ y; $_sub z; y.go(2); ⟦ ~ z.len = 44;⟧ p->go(70);"
        f" ⟦p = &y;|p = &z;|if (a & 1) p = &z;⟧ ⟦p->go|(p->*&$_base::go)⟧(⟦{SMALL}|60⟧);"
    )
    write_shape(f, Shape(above, "@ n", "n|n|len|n + len", call, head="int $::go"))
