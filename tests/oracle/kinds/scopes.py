"""Bounds that only the rest of the file gives. `outside` plays the files that scevd cannot see."""

from tests.oracle.integers import I32, Integer, around, between
from tests.oracle.kinds.parts import loop_to, near_miss
from tests.oracle.kinds.registry import kind
from tests.oracle.program import Name
from tests.oracle.writer import Writer

LARGE = between(100, 400)


def small(f: Writer) -> str:
    return f.pick("0", "1", "3", "8", "12", "40", "99")


def limited(f: Writer, value: str) -> str:
    """An expression of the value that is small or, in a near miss, only seems so."""
    most = f.pick("7", "15", "63")
    usual = [small(f), small(f), f"{value} & {most}", f"{value} > {most} ? {most} : {value}"]
    usual += [f"{value} ? {small(f)} : {small(f)}", f"{value} % {most}"]
    misses = [value, "-1", f"{value} < {most} ? {most} : {value}", f"({value} & {most}) - 1", "260"]
    return near_miss(f, usual, misses, 0.12)


@kind(3)
def callers(f: Writer) -> None:
    of, name = f.some_type(64), f.unique("helper")
    n, k = Name(f.fresh("n"), of), f.parameter("k", f.some_type(), around(60))
    leak = near_miss(f, [""], ["public", "pointer", "table", "returned", "recursion", "argument"])
    with f.helper(f"{'static ' * (leak != 'public')}int {name}", n):
        if leak == "recursion":
            f.say(f"if (n > 0 && n < 100) {name}(n + 50);")
        loop_to(f, "n")
        f.say("out: return 0;")
    callee, hook = name, f.unique("hook")
    if f.chance(0.3):
        callee = f.unique("relay")
        f.declare(
            f"static int {callee}({of} m) {{ return {name}(m{f.pick('', ' + 1', ' * 2')}); }}"
        )
    match leak:
        case "public":
            f.outside(f"{name}(@);", I32, LARGE)
        case "pointer":
            f.declare(f"int (*{hook})({of}) = {name};")
            f.outside(f"{hook}(@);", I32, LARGE)
        case "table":
            f.declare(f"static int (*const {hook}[])({of}) = {{{callee}, {name}}};")
            f.say(f"{hook}[sample() & 1]({k});")
        case "returned":
            f.declare(f"void *{hook}(void) {{ return {name}; }}")
            f.outside(f"((int (*)({of})){hook}())(@);", I32, LARGE)
        case "argument":
            f.declare(f"static void {hook}(int (*call)({of})) {{ call(120); }}")
            f.say(f"{hook}({name});")
    for _ in range(f.rng.randint(1, 2)):
        f.say(f.pick(f"{callee}({limited(f, k)});", f"if ({k} >= 0 && {k} < 20) {callee}({k});"))
    if f.chance(0.25):
        with f.scope(), f.loop("for", f"j < {small(f)}", "j++", f.define("j", I32, "0")):
            f.say(f"{callee}({f.pick('j', 'j + 1', '99 - j')});")


@kind(1.5)
def returned(f: Writer) -> None:
    """The callee has a loop, or is marked, so that it is not inlined."""
    of, name = f.some_type(64), f.unique("size")
    k = f.parameter("k", I32, around(60))
    with f.helper(f"{f.pick('static ', '')}__attribute__((noinline)) {of} {name}", Name("v", I32)):
        if f.chance(0.5):
            with f.scope(), f.loop("for", f"j < {small(f)}", "j++", f.define("j", I32, "0")):
                f.say("if (sample() == 7) return j;")
        f.say(near_miss(f, [""], [f"if (v > 0 && v < 70) return {name}(v - 1) + 1;"], 0.2))
        f.say(f"if (sample() < 2) return {limited(f, 'v')};", optional=True)
        f.say(f"return {limited(f, 'v')};")
    call = f"{name}({k})"
    loop_to(f, f.local("n", f.some_type(), call) if f.chance(0.7) else call)


def static_place(f: Writer, of: Integer) -> tuple[str, str]:
    """A static variable, field or element, and the whole object that holds it."""
    name, first = f.unique("state"), small(f)
    match f.pick("variable", "variable", "field", "field", "element", "union"):
        case "variable":
            f.declare(f"static {of} {name}{f.pick('', f' = {first}')};")
            return name, name
        case "field":
            f.declare(f"static struct {{ {of} other, len; }} {name} = {{120, {first}}};")
        case "union":
            f.declare(f"static union {{ uint8_t other; {of} len; }} {name};")
        case "element":
            f.declare(f"static {of} {name}[2] = {{{small(f)}, {first}}};")
            f.declare(f"void {name}_at(int at) {{ {name}[at & 1] = {f.pick('5', '110')}; }}")
            f.outside(f"{name}_at(@);", I32, between(0, 1))
            return f"{name}[1]", name
    f.declare(f"void {name}_other(int v) {{ {name}.other = v; }}")
    f.outside(f"{name}_other(@);", I32, LARGE)
    return f"{name}.len", name


@kind(3)
def static_bound(f: Writer) -> None:
    of, setter, leak = f.some_type(64), f.unique("set"), f.unique("leak")
    place, whole = static_place(f, of)
    f.share(place, of)
    f.declare(f"void {setter}(int v) {{ {place} = {limited(f, 'v')}; }}")
    f.outside(f"if (sample()) {setter}(@);", I32, around(60))
    if f.chance(0.35):
        ways = [
            (f"{of} *{leak} = &{place};", f"*{leak} = @;"),
            (f"{of} *{leak}(void) {{ return &{place}; }}", f"*{leak}() = @;"),
            (f"void {leak}(void) {{ {place} += 9; }}", f"{leak}(); {leak}();"),
            (f"void {leak}(int v) {{ memset(&{whole}, v, sizeof {whole}); }}", f"{leak}(@);"),
            (f"void {leak}({of} v) {{ memcpy(&{place}, &v, sizeof v); }}", f"{leak}(@);"),
            (f"void {leak}(int v) {{ *(char *)&{place} = v; }}", f"{leak}(@);"),
            (f"void {leak}(int v) {{ __atomic_exchange_n(&{place}, v, 0); }}", f"{leak}(@);"),
            (f"void {leak}(int v) {{ {of} x, *p = v ? &{place} : &x; *p = v; }}", f"{leak}(@);"),
            (f"void {leak}(void) {{ if ({place} < 110) {place}++; }}", f"{leak}();"),
        ]
        declaration, use = f.rng.choice(ways)
        f.declare(declaration)
        f.outside(use, I32, LARGE)
    f.outside(f"if (@) meddler = {setter};", I32, between(0, 1))
    loop_to(f, place, f.pick("", "sample();", f"{setter}(sample());"))


@kind(1.5)
def field_bound(f: Writer) -> None:
    """A field behind a pointer, which other files may set whatever this one stores."""
    of, name = f.some_type(64), f.unique("buffer")
    f.declare(f"struct {name} {{ {of} at, len; }};")
    f.declare(f"void {name}_init(struct {name} *p, int v) {{ p->len = {limited(f, 'v')}; }}")
    p = f.array("p", f"struct {name}")
    f.stored(f"{p}->len", of, around(100))
    f.say(
        f.pick("", "if (sample()) ", "", "if (0) ") + f"{name}_init({p}, sample());", optional=True
    )
    loop_to(f, f"{p}->len", f.pick("", f"{p}->at = 120;"))


@kind()
def table_bound(f: Writer) -> None:
    of, name = f.some_type(64), f.unique("sizes")
    qualifiers = f.pick("static const", "static const", "const", "static", "static", "")
    sizes = ", ".join(near_miss(f, [small(f)], ["-1", "120"], 0.08) for _ in range(3))
    f.declare(f"{qualifiers} {of} {name}[4] = {{{sizes}}};")
    if not qualifiers:
        f.outside(f"{name}[1] = @;", I32, LARGE)
    elif qualifiers == "static" and f.chance(0.5):
        f.declare(f"void {name}_set(int v) {{ {name}[v & 3] = {limited(f, 'v')}; }}")
        f.outside(f"{name}_set(@);", I32, LARGE)
    k = f.parameter("k", I32, between(0, 3))
    f.watch(bound := f"{name}[{k}]", of)
    loop_to(f, f.local("n", of, bound) if f.chance(0.4) else bound)


@kind(2)
def callee_in_loop(f: Writer) -> None:
    """The loop calls a function that writes its bound, or only something near it."""
    of, bound, other = f.some_type(64), f.unique("limit"), f.unique("other")
    inner, callee, hook = f.unique("inner"), f.unique("work"), f.unique("hook")
    f.declare(f"{f.pick('static ', '')}{of} {bound}, {other};")
    f.declare(f"void {bound}_set(int v) {{ {bound} = v; }}")
    f.outside(f"{bound}_set(@);", I32, between(0, 60))
    f.outside(f"if (@) meddler = {bound}_set;", I32, between(0, 1))
    f.share(bound, of)
    target = near_miss(f, [other], [bound], 0.35)
    change = f.pick("= 70", "= 2", "^= 1", "-= 1")
    f.declare(f"static __attribute__((noinline)) void {inner}({of} *p) {{ *p {change}; }}")
    f.declare(f"static void {hook}_target(void) {{ {target} {change}; }}")
    f.declare(f"{f.pick('static ', '')}void (*{hook})(void) = {hook}_target;")
    with f.helper(f"{f.pick('static ', '')}__attribute__((noinline)) void {callee}"):
        write = f.pick(f"{target} {change};", f"{inner}(&{target});", f"{hook}();", "")
        f.say(f.pick("", "", "if (sample() == 7) ") + (write or f"{other} = {bound};"))
    loop_to(f, bound, f.pick(f"{callee}();", f"{callee}();", f"{inner}(&{target});"))
