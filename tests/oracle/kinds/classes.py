"""C++: members, closures, templates and virtual calls."""

from tests.oracle.integers import I32, between
from tests.oracle.kinds import shapes
from tests.oracle.kinds.parts import loop_to
from tests.oracle.kinds.registry import kind
from tests.oracle.kinds.shapes import Shape
from tests.oracle.program import INSTANCE
from tests.oracle.writer import Writer

GETTER = "struct $ { @ n, m; @ size() const { return n; }"
PAIR = "struct $_pair { @ first, second; };"
SLOTS = "template <int K> struct $_slot { @ v; }; struct $ : $_slot<0>, $_slot<1> {};"
BASE = "struct $_base { @ n; @ size() const { return n; } };"
MAKER = "static auto $(@ n) { return [n] { return n; }; }"


def method(parameters: str, bounds: str, arguments: str, before: str = "") -> Shape:
    call = f"$ x{{a, b}}; x.go({arguments});"
    return Shape(PAIR + GETTER, parameters, bounds, call, before, "||m++;|n ^= 1;", "int go", "};")


MEMBERS = [
    method("", "n|size()|this->m", ""),
    method("@ n", "size()|this->n|n", "b"),
    method("$_pair p", "size()|n", "{b, b}", "auto [n, k] = p;"),
    method("const $ &other", "other.n|other.size()", "a & 1 ? x : ${b, a}"),
    method("@ &n", "n|size()", "a & 1 ? x.n : b"),
    Shape(PAIR, "@ n, $_pair p", "m", "$_f(a, {b, b});", "@ m = n + 1; auto [n, k] = p;"),
    Shape(PAIR, "$_pair &p", "n|k", "$_pair p{a, b}; $_f(p);", "auto &[n, k] = p;", "|p.first--;"),
    Shape(SLOTS, "$ &t", "t.$_slot<0>::v|t.$_slot<1>::v", "$ t{{a}, {b}}; $_f(t);"),
    Shape(BASE + "struct $ : $_base { @ n; };", "$ &t", "t.size()|t.n|t.$_base::n",
          "$ t{{a}, b}; $_f(t);"),
    Shape(BASE + "struct $ : $_base { @ n;", "", "size()|n|$_base::n", "$ t{{a}, b}; t.go();",
          head="int go", below="};"),
    Shape(BASE + "struct $ : virtual $_base { @ m; };", "$ &t", "t.size()|t.m",
          "$ t; t.n = a; t.m = b; $_f(t);"),
    Shape("template <class D> struct $_base { @ id; D &self() { return *static_cast<D *>(this); }",
          "", "self().n|id", "$ d{{a}, b}; d.go();", head="int go",
          below="}; struct $ : $_base<$> { @ n; };"),
    Shape("namespace $_a { @ n; } namespace $_b { @ n;", "", "n|$_a::n",
          "$_a::n = a; $_b::n = b; $_b::go();", head="int go", below="}"),
    Shape("namespace $ { @ n; }", "@ n", "$::n", "$::n = a; $_f(b);"),
    Shape("@ $;", "@ $", "::$|$", "$ = a; $_f(b);"),
    Shape("struct $ { static inline @ n; };", "@ n", "$::n", "$::n = a; $_f(b);"),
    Shape("struct $ { @ &n; @ *p; };", "$ s", "s.n|*s.p", "$_f({a, &b});", "", "|*s.p = 4;"),
    Shape("struct $ { @ n; operator @() const { return n / 2; } };", "const $ &s", "(@)s",
          "$_f({a});"),
    Shape("struct $ { @ v[2]; @ operator[](int k) const { return v[1 - k]; } };", "const $ &s",
          "s[0]|s[1]", "$_f({{a, b}});"),
    Shape("struct $ { @ n, m;", "@ n, @ k", "n|this->n|m", "$ x(a, b);", "this->n = k; m = n / 2;",
          head="$", below="};", after=""),
    Shape("struct $ { @ n, m;", "", "n|m", "$ x{a, b};", head="~$", below="};", after=""),
]  # fmt: skip

CLOSURES = [
    Shape(MAKER, "const F &lo, const F &hi", "hi()|(hi() - lo())", "$_f($(a / 4), $(b + 10));",
          head="template <class F> int $_f"),
    Shape("", "@ n, @ k", "get()", "$_f(a, b);", "auto get = [n] { return n; }; n = k;"),
    Shape("", "@ n, @ k", "get()", "$_f(a, b);", "auto get = [&n] { return n; }; n = k;", "|n--;"),
    Shape("", "@ n, @ k", "get()", "$_f(a, b);", "auto get = [n = k] { return n; };"),
    Shape("", "@ n", "get()", "$_f(a);", "auto get = [n]() mutable { return n -= n > 0; };"),
    Shape("", "@ n", "n", "$_f(a);", "auto cut = [&] { n -= n > 0; };", "cut();|(void)cut;"),
    Shape("", "F get, @ n", "get()", "$_f([n = a] { return n; }, b);",
          head="template <class F> int $_f"),
]  # fmt: skip

VIRTUAL = (
    "struct $ { @ n; virtual @ size() const { return %s; } virtual void touch() {} };"
    "struct $_sub %s : $ { @ size() const override { return n + 7; } void touch() { n = 2; } };"
)
EITHER = "$ x; $_sub y; x.n = y.n = a; $_f(b & 1 ? x : y);"
VIRTUALS = [
    Shape(VIRTUAL % ("4", ""), "$ &t", "t.size()|t.$::size()|t.n", EITHER, "", "|t.touch();"),
    Shape(VIRTUAL % ("n", ""), "$ &t", "t.size()|k", EITHER, "@ k = t.size();", "|t.touch();"),
    Shape(VIRTUAL % ("n", "final"), "$_sub &t", "t.size()|t.n", "$_sub y; y.n = a; $_f(y);", "",
          "|t.touch();"),
    Shape("struct $ { virtual int go(@) { return 0; } }; struct $_sub : $ {", "@ n", "n",
          "$_sub x; $ *p = &x; x.$_sub::go(3); p->go(a);", head="int go", below="};"),
    Shape("struct $ { @ n, m; };", "$ &t, @ $::*which", "t.*which",
          "$ t{a, b}; $_f(t, a & 1 ? &$::n : &$::m);"),
]  # fmt: skip


@kind(4)
def members(f: Writer) -> None:
    shapes.write(f, f.rng.choice(MEMBERS))


@kind(1.5)
def closures(f: Writer) -> None:
    shapes.write(f, f.rng.choice(CLOSURES))


@kind(1.5)
def virtuals(f: Writer) -> None:
    shapes.write(f, f.rng.choice(VIRTUALS))


@kind(2)
def in_a_lambda(f: Writer) -> None:
    of = f.some_type(64)
    n, k = (f.parameter(it, of, between(0, 40)) for it in "nk")
    captures = f.pick("=", "&", f"{n}, &{k}", f"&{n}, {k}", f"{n} = {k}, {k} = {n}", f"&, {n}")
    parameter = f.pick(f"{of} m", "auto m", f"{of} &m")
    f.say(f"auto run = [{captures}]({parameter}) mutable {{ {{")
    with f.function():
        f.say(f.pick("", "", f"auto get = [=] {{ return {n}; }}; m = get(); {of} {n} = 2;"))
        loop_to(f, f.pick(n, k, "m"), f.pick("", "", f"{k} ^= 1;", "m = 5;"))
    f.say("} };")
    f.say(f.pick("", f"{n} = 3;", f"{k}++;"), optional=True)
    f.say(f"run({k});")


@kind(2)
def templates(f: Writer) -> None:
    """Two instances, which may or may not agree."""
    name, n = f.unique("each"), f.parameter("n", I32, between(0, 300))
    with f.helper(f"template <int {INSTANCE}, class T> int {name}", "T n"):
        f.define(INSTANCE, I32, "")
        bound = f.pick("n", INSTANCE, f"n / {INSTANCE}", "(int)sizeof(T)", f"(T)(n + {INSTANCE})")
        if f.chance(0.6):
            loop_to(f, bound)
        else:
            with f.loop("for", f"at < {bound}", f"at += {f.pick('1', INSTANCE)}", "T at = 0"):
                pass
        f.say("return 0;")
    for number in f.rng.sample(range(1, 9), 2):
        f.say(f"{name}<{number}, {f.some_type(64)}>({n});")


@kind()
def own_ranges(f: Writer) -> None:
    """A range-based `for` over an array, or over a class with its own iterator."""
    name, step = f.unique("range"), f.pick("1", "1", "2")
    n = f.parameter("n", I32, between(0, 30))
    f.declare(
        f"struct {name}_at {{ int i; int operator*() const {{ return i; }}"
        f" void operator++() {{ i += {step}; }}"
        f" bool operator!=({name}_at end) const {{ return i {f.pick('<', '!=')} end.i; }} }};"
        f" struct {name} {{ int low, high; int size() const {{ return high; }}"
        f" {name}_at begin() const {{ return {{low}}; }}"
        f" {name}_at end() const {{ return {{high}}; }} }};"
    )
    with f.helper(f"int {name}_f", f"{name} &r", f"int (&v)[{(size := f.rng.randint(1, 9))}]"):
        with f.loop("each", f"int x : {f.pick('r', 'r', 'v')}"):
            f.say(f.pick("", "r.high = 1;", "if (x == 5) break;"), optional=True)
        f.say("return 0;")
    f.say(f"{name} r{{{f.pick('0', '2')}, {n}}}; int v[{size}] = {{{n}}}; {name}_f(r, v);")
