"""C++: loops that exceptions leave or cut short, and destructors that run on the way."""

from tests.oracle.integers import I32, between
from tests.oracle.kinds import parts
from tests.oracle.kinds.parts import Counter, counted
from tests.oracle.kinds.registry import kind
from tests.oracle.program import counting, probing
from tests.oracle.writer import Writer


def upward(f: Writer) -> tuple[Counter, str]:
    """A counter, and its bound, which it may lack a test of."""
    of = f.some_type(64)
    i, n = f.fresh("i"), f.parameter("n", of, between(0, 30))
    test = f.pick(f"{i} < {n}", f"{i} < {n}", f"{i} != {n}", f"{i} < 10", "true")
    return Counter(i, of, "0", test, counting(f"{i}++")), n


def may_throw(f: Writer, i: str, *, escapes: bool = False) -> str:
    """A statement that throws on some trips, by itself or through calls."""
    name, k = f.unique("check"), f.parameter("k", I32, between(0, 12))
    test = f.pick(f"{i} == {k}", f"{i} >= {k}", f"{i} == 3", "sample() == 3", f"{i} & 1")
    # A throw takes as long as hundreds of trips.
    throw = f"{{ {probing('burnFuel(200); ' + 'escaping = 1; ' * escapes)}throw 1; }}"
    if f.chance(0.2):
        return f"if ({test}) {throw}"
    marks = f.pick("static", "static", "[[gnu::weak]]", "[[gnu::noinline]] static", "inline")
    f.declare(f"{marks} void {name}(bool fails) {{ if (fails) {throw} }}")
    match f.pick("plain", "guarded", "pointer", "rethrown", "constructor"):
        case "guarded":
            f.declare(f"struct {name}_guard {{ ~{name}_guard() {{}} }};")
            f.declare(f"static void {name}_by(bool b) {{ {name}_guard guard; {name}(b); }}")
        case "pointer":
            f.declare(f"void (*{name}_by)(bool) = {name};")
        case "rethrown":
            body = f"try {{ {name}(b); }} catch ({f.pick('...', 'int', 'char')}) {{ throw; }}"
            f.declare(f"static void {name}_by(bool b) {{ {body} }}")
        case "constructor":
            f.declare(f"struct {name}_by {{ {name}_by(bool b) {{ {name}(b); }} }};")
        case _:
            return f"{name}({test});"
    return f"(void){name}_by({test});"


@kind(4)
def caught_inside(f: Writer) -> None:
    total, (c, n) = parts.accumulator(f), upward(f)
    risk = may_throw(f, c.name)
    then = f.pick("", "", "break;", f"{total}++;")
    handlers = [parts.leave(f), "break;", "", f"{c.name}++;", f"{n}--;", f"{total} = 0;"]
    form = f.pick("for", "for", "while", "do")
    with counted(f, c, form):
        handler = f.pick(*handlers, *["continue;"] * (form == "for"))
        f.say(f"try {{ {risk}")
        f.say(then, optional=True)
        f.say(f"}} catch ({f.pick('...', 'int')}) {{")
        f.say(handler, optional=True)
        f.say("}")
        parts.accumulate(f, total, c.name)


@kind(2.5)
def caught_outside(f: Writer) -> None:
    """The handler is in the loop's own function. An outer loop or a later one sees its work."""
    c, n = upward(f)
    risk = may_throw(f, c.name)
    f.say(f.define(c.name, c.type, c.start) + ";")

    def attempt() -> None:
        f.say("try {")
        with f.loop(parts.any_form(f), c.test, c.step):
            f.say(risk)
        f.say(f"}} catch (int) {{ {f.pick('', f'{c.name}++;', f'{n} = 5;')} }}")

    if f.chance(0.4):
        with f.scope(), f.loop("for", "round < 3", "round++", f.define("round", I32, "0")):
            attempt()
    else:
        attempt()
    if f.chance(0.6):
        with f.loop("for", f"{c.name} < {f.pick(n, '20')}", c.step):
            pass


@kind(1.5)
def uncaught(f: Writer) -> None:
    """The exception leaves the function, which `calls-return` rules out."""
    c, _ = upward(f)
    risk = may_throw(f, c.name, escapes=True)
    with counted(f, c):
        f.say(risk)


@kind(2)
def destructors(f: Writer) -> None:
    """A destructor or a constructor changes the counter, the bound, or neither."""
    total, (c, n), name = f.local("sum", I32, "0"), upward(f), f.unique("guard")
    change = f.pick("++*p;", "*p += 2;", "if (*p > 0) --*p;", "")
    first, last = f.rng.sample([change, ""], 2)
    f.declare(
        f"template <class T> struct {name} {{ T *p; {name}(T *to) : p(to) {{ {first} }}"
        f" {f.pick('', '[[gnu::noinline]] ')}~{name}() {{ {last} }} }};"
    )
    target = f.pick(c.name, n, total)
    if f.chance(0.25):
        c.test = f"((void){name}(&{target}), {c.test})"
    c.step = f"{c.name}++"
    with counted(f, c):
        f.say(f.pick(f"{name} guard(&{target});", f"(void){name}(&{target});"), optional=True)
        f.say(f"if ({c.name} {f.pick('==', '>')} 6) {parts.leave(f)}", optional=True)
