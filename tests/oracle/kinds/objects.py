"""C++ programs of two files: vtables, `operator new`, and code that runs before `main`."""

from tests.oracle.kinds.linking import bounded_by, write
from tests.oracle.kinds.registry import kind
from tests.oracle.kinds.shapes import Shape
from tests.oracle.program import BOTH, OTHER
from tests.oracle.writer import Writer

# Single bytes are never freed, so they all share one.
NEW = "void *operator new(size_t n) { allocations++; return n > 1 ? __builtin_malloc(n) : &room; }"


@kind(3)
def vtables(f: Writer) -> None:
    """The only call that names the method is small. The other file has one through the vtable."""
    shared = "struct $ { virtual int go(@); }; void $_far(@);"
    other = f.pick(
        "void $_far(@ k) { $ x, *p = &x; p->go(k); }",
        "struct $_sub : $ {}; void $_far(@ k) { $_sub x; $ &r = x; r.go(k); }",
        "void $_far(@ k) { $ x; auto call = &$::go; (x.*call)(k); }",
    )
    above = "int $_direct($ &x) { return x.$::go(3); }"
    write(f, Shape(above, "@ n", "n", "$_far(a);", head="int $::go"), other, shared=shared)


@kind(2)
def own_operator_new(f: Writer) -> None:
    f.require("extern int allocations;", BOTH)
    f.require(f"int allocations; static char room; {NEW}", OTHER)
    # An optimiser may leave out what a new-expression allocates.
    new = "(void)::operator new(1);"
    new = new if f.program.setting.optimised else f.pick(new, "(void)new char;")
    bounds = "20 - allocations|(allocations < 5 ? 99 : 0)"
    write(f, Shape("", "", bounds, "$_f();", "allocations = 0;", new), "", breaks="library")


@kind(3)
def before_main(f: Writer) -> None:
    setter = f.pick(
        "struct $_init { __attribute__((constructor)) static void run() { $ = 90; } };",
        "struct $_init { $_init() { $ = 90; } } $_object;",
        "static int $_done = [] { $ = 90; return 1; }();",
        "template <int N> struct $_init { static inline int done = $ = N; };"
        " template struct $_init<90>;",
    )
    if f.chance(0.5):
        write(f, bounded_by(f"static @ $ = 3; {setter}", "$"), "")
    else:
        write(f, bounded_by("@ $ = 3;", "$"), setter, shared="extern @ $;")
