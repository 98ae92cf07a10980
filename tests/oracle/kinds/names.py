"""Bounds whose plain name would have another value at the loop's head. All are C and C++."""

from tests.oracle.integers import U64, Integer, between
from tests.oracle.kinds import shapes
from tests.oracle.kinds.parts import tallied
from tests.oracle.kinds.registry import kind
from tests.oracle.kinds.shapes import Shape
from tests.oracle.writer import Writer

UNION = "struct $ { int tag; union { %s other; @ n; }; };"
SET_UNION = "struct $ v; memset(&v, 0, sizeof v); v.n = a; $_f(&v);"
PAIR = "struct $ { @ n, m; struct $ *next; };"
SET_PAIRS = "struct $ y = {b, a, 0}, x = {a, b, &y}; y.next = &x; $_f(&x);"

OVERLAID = [
    *(
        Shape(UNION % of, "struct $ *v", "v->n", SET_UNION, "if (v->tag) return !v->other;")
        for of in ("int *", "float", "double", "signed char", "uint64_t", "int")
    ),
    Shape("", "double *d", "n", "double d = 0; memcpy(&d, &a, sizeof a); $_f(&d);",
          "@ n; memcpy(&n, d, sizeof n);"),
    Shape("", "@ *p", "*(unsigned char *)p|*(signed char *)p", "a = a * 3 + 100; $_f(&a);"),
    Shape("struct $ { unsigned low : 3, n : 5; };", "struct $ *p", "p->n|p->low",
          "struct $ v; v.low = b; v.n = a; $_f(&v);"),
]  # fmt: skip

HIDDEN = [
    Shape("", "@ n, @ k", "m", "$_f(a, b);", "@ m = n + 1; @ n = k;", "|(void)n;"),
    Shape("", "@ n, @ k", "m", "$_f(a, b);", "@ m = n; n = k;"),
    Shape("@ $; static @ $_get(void) { return $; }", "@ k", "$_get()", "$ = a; $_f(b);",
          "@ $ = k;"),
    Shape("", "@ n, @ k", "m", "$_f(a, b);", "@ m = n; enum { n = 3 };"),
    Shape("", "@ n", "m", "$_f(a);", "@ m = n; typedef int n;"),
    Shape("", "@ *p, @ k", "m", "$_f(&a, b);", "@ m = *p; *p = k;"),
    Shape("", "@ *p, @ *q", "*r", "$_f(&a, &b);", "@ *r = p; p = q;"),
    Shape("", "@ *p, int k", "m|*r", "@ v[] = {a, b}; $_f(v, 0);", "@ m = p[k], *r = p + k; k++;"),
    Shape("", "int keep", "k", "$_f(a & 1);", "@ k = sample(), saved; if (keep) saved = k;",
          "if (keep && saved == 9) return 1;"),
    Shape("", "@ n", "m", "$_f(a);", "@ m; { @ inner = sample() + n; m = inner; } @ inner = 1;"),
    Shape(PAIR, "struct $ *p", "q->n|q->next->m", SET_PAIRS, "struct $ *q = p; p = p->next;"),
    Shape(PAIR, "struct $ *p", "s.n|s.next->n", SET_PAIRS, "struct $ s = *p; p->n = 1;"),
    Shape(PAIR, "struct $ *p", "(&p->n)[0]|p->next->next->m", SET_PAIRS, "", "|p->next->n = 2;"),
]  # fmt: skip


@kind()
def overlaid(f: Writer) -> None:
    shapes.write(f, f.rng.choice(OVERLAID))


@kind()
def hidden(f: Writer) -> None:
    shapes.write(f, f.rng.choice(HIDDEN))


@kind(0.6)
def odd_strides(f: Writer) -> None:
    """Pointers whose addresses are no multiples of their element's size."""
    name, size = f.unique("cell"), f.pick("3", "4", "8", "12")
    f.declare(f"struct {name} {{ char bytes[{size}]; }}; static char {name}_room[400];")
    start, end = (f.parameter(it, U64, between(0, n)) for it, n in (("from", 9), ("to", 200)))
    if f.chance(0.7):
        end = f"{start} + {end} / {size} * {size}"
    else:  # Part of an element apart, the two lie in no one array.
        f.program.breaks.add("in-bounds")
    with f.helper(f"int {name}_f", f"struct {name} *p", f"struct {name} *end"):
        if f.chance(0.7):
            tallied(f, f.pick("p < end", "p <= end", "p + 1 <= end"), "p++")
        else:
            at = f.local("at", Integer("uintptr_t", 64, False), "(uintptr_t)p")
            tallied(f, f"{at} % {f.pick('4', '8')}", f"{at}++")
        f.say("out: return 0;")
    f.say(
        f"{name}_f({', '.join(f'(struct {name} *)({name}_room + {it})' for it in (start, end))});"
    )
