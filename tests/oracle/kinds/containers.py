"""C++: loops over `std::vector` and `std::array`."""

from tests.oracle.integers import I32, U64, between
from tests.oracle.kinds.parts import loop_to, near_miss
from tests.oracle.kinds.registry import kind
from tests.oracle.writer import Writer

VECTOR = "std::vector<int>"


def walk(f: Writer, v: str, body: str) -> None:
    """Any loop over the container. The body must keep its iterators valid."""
    match f.pick("index", "index", "each", "iterator", "pointer"):
        case "index":
            loop_to(f, f.pick(f"{v}.size()", f"(int){v}.size()", f"{v}.size() / 2"), body)
            return
        case "each":
            loop = f.loop("each", f"int x : {v}")
        case "iterator":
            loop = f.loop("for", f"it != {v}.end()", "++it", f"auto it = {v}.begin()")
        case _:
            loop = f.loop("for", f"p < {v}.data() + {v}.size()", "p++", f"auto *p = {v}.data()")
    with loop:
        f.say(body, optional=True)


def begin(f: Writer) -> tuple[str, str, str]:
    f.require("#include <array>")
    f.require("#include <vector>")
    return f.unique("it"), *(f.parameter(it, I32, between(0, 20)) for it in "nm")


@kind(3)
def vectors(f: Writer) -> None:
    """The vector is a parameter, a member, or a base whose `size` is hidden."""
    name, n, m = begin(f)
    f.declare(f"struct {name}_box {{ {VECTOR} items, v; size_t size() {{ return v.size(); }} }};")
    f.declare(
        f"struct {name}_half : {VECTOR} {{ size_t size() {{ return vector::size() / 2; }} }};"
    )
    of, v, fill = f.rng.choice(
        [
            (VECTOR, "v", "x"),
            (f"{name}_box", "v.items", "x.v.resize(3); x.items"),
            (f"{name}_half", "v", "x"),
            (f"std::array<{VECTOR}, 2>", "v[1]", "x[1]"),
        ]
    )
    with f.helper(f"int {name}", f"{of} &v", f"{VECTOR} &w"):
        f.say("{")
        if f.chance(0.25):
            f.say(f"auto &all = {v};" + f.pick("", f" {VECTOR} &v = w;"))
            v = "all"
        walk(f, v, f.pick("", "", "if (!w.empty()) w[0] = 1;", "if (sample() == 3) break;"))
        if f.chance(0.5):
            walk(f, "w", "")
        f.say("} return 0;")
    f.say(f"{of} x; {fill}.resize({n}); {VECTOR} y({m}); {name}(x, y);")


@kind(2)
def changing_vectors(f: Writer) -> None:
    """The body resizes the vector, or one that may be the same, or leaves by `at`."""
    name, n, m = begin(f)
    with f.helper(f"int {name}", f"{VECTOR} &v", f"{VECTOR} &w"):
        i, target = f.local("i", U64, "0"), f.pick("v", "w")
        changes = [f"if (!{target}.empty()) {target}.pop_back();", f"{target}.clear();"]
        changes += [f"if ({i} < 3) {target}.push_back(1);", f"if ({i} == 2) v.swap(w);"]
        changes += [f"try {{ (void){target}.at({i} + 3); }} catch (...) {{ break; }}"]
        if f.chance(0.25):
            with f.loop("while", f.pick("!v.empty()", "v.size() > 2"), "v.pop_back()"):
                pass
        with f.loop("for", f"{i} < v.size()", f"{i}++"):
            f.say(near_miss(f, [f"v[{i}] = 0;"], changes, 0.8), optional=True)
        f.say("return 0;")
    f.say(f"{VECTOR} x({n}), y({m}); {name}(x, {m} & 1 ? x : y);")


@kind()
def fixed_arrays(f: Writer) -> None:
    name, of = begin(f)[0], f"std::array<int, {f.pick('0', '1', '5', '16')}>"
    with f.helper(f"int {name}", f"{of} &v"):
        walk(f, "v", f.pick("", "if (sample() == 3) break;"))
        f.say("return 0;")
    f.say(f"{of} x{{}}; {name}(x);")
