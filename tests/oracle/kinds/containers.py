"""C++: loops over the standard's containers, run against the real ones."""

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


SEQUENCES = (VECTOR, "std::deque<int>", "std::list<int>", "std::string", "std::vector<bool>")
SETS = tuple(
    f"std::{order}{name}<int>" for order in ("", "unordered_") for name in ("set", "multiset")
)
# In these, `@` and `#` are two containers that may be the same. All are defined for any size.
CHANGES = (
    *("@.clear();", "@.swap(#);", "std::swap(@, #);", "@ = #;", "@ = {1, 1, 0};", "@ = {};"),
    *("if (&@ != &#) { @ = std::move(#); #.clear(); }", "@.insert(@.begin(), 1);"),
    *("if (!@.empty()) @.erase(@.begin());", "@.erase(@.begin(), @.end());"),
    *("{ auto copy = @; # = copy; }", "@.insert(@.end(), sample() & 3);"),
)
SEQUENCE_CHANGES = (
    *("@.push_back(1);", "if (!@.empty()) @.pop_back();", "@.resize(5);", "@.assign(3, 1);"),
    *("@.resize(#.size() / 2);", "@.insert(@.end(), 2, 1);", "if (!@.empty()) @.back() = 1;"),
)
SET_CHANGES = ("@.insert(3);", "@.emplace(77);", "@.erase(2);", "(void)@.extract(1);")
OWN_CHANGES = {
    VECTOR: ("@.reserve(40);", "@.shrink_to_fit();", "@.emplace_back();"),
    "std::deque<int>": ("@.push_front(1);", "if (!@.empty()) @.pop_front();"),
    "std::list<int>": ("if (&@ != &#) @.splice(@.end(), #);", "@.unique();", "@.remove(1);"),
    "std::string": (
        '@ += "ab";',
        "@ += 'c';",
        "@.append(#, 0, 2);",
        '@ = "word";',
        "@.erase(0, 1);",
    ),
}


def change(f: Writer, of: str) -> str:
    family = SET_CHANGES if of in SETS else SEQUENCE_CHANGES
    one, other = f.rng.sample("vw", 2)
    return f.pick(*CHANGES, *family, *OWN_CHANGES.get(of, ())).replace("@", one).replace("#", other)


def traverse(f: Writer, of: str) -> None:
    v, it = f.pick("v", "w"), f.fresh("it")
    forms = [
        "each",
        "forward",
        "erasing",
        "draining",
        "counting",
        "found" if of in SETS else "each",
    ]
    match f.pick(*forms, "each" if "unordered" in of else "backward"):
        case "each":
            loop, body = f.loop("each", f"auto x : {v}"), f.pick("", "if (sample() == 3) break;")
        case "forward":
            loop, body = (
                f.loop("for", f"{it} != {v}.end()", f"++{it}", f"auto {it} = {v}.begin()"),
                "",
            )
        case "backward":
            start = f"auto {it} = {v}.rbegin()"
            loop, body = f.loop("for", f"{it} != {v}.rend()", f"{it}++", start), ""
        case "found":
            start = f"auto {it} = {v}.find(2)"
            loop, body = f.loop("for", f"{it} != {v}.end()", f"++{it}", start), ""
        case "erasing":
            loop = f.loop("for", f"{it} != {v}.end()", "", f"auto {it} = {v}.begin()")
            body = f"if (sample() & 1) {it} = {v}.erase({it}); else ++{it};"
        case "draining":
            loop, body = f.loop("while", f"!{v}.empty()"), f"{v}.erase({v}.begin());"
        case _:
            i = f.local("i", U64, "0")
            loop = f.loop("for", f"{i} < {v}.size()", f"{i}++")
            body = f"if ({i} < 3) {{ {change(f, of)} }}"
    with loop:
        f.say(body)


@kind(8)
def changed_containers(f: Writer) -> None:
    """Loops over a container of any family, after and between changes of it or of its twin."""
    name, n, m = begin(f)
    for header in ("deque", "list", "set", "string", "unordered_set"):
        f.require(f"#include <{header}>")
    # The compiled part of libstdc++ takes a tree's colours for whole words.
    sets = SETS[2:] if "-fshort-enums" in f.program.setting.flags else SETS
    of, are_local = f.pick(*SEQUENCES, *sets), f.chance(0.4)
    with f.helper(f"int {name}", *(f"{of} {'' if are_local else '&'}{it}" for it in "vw")):
        for _ in range(f.rng.randint(1, 2)):
            for _ in range(f.rng.randint(0, 3)):
                f.say(f"{f.pick('', '', 'if (sample() & 1) ')}{{ {change(f, of)} }}", optional=True)
            traverse(f, of)
        f.say("return 0;")
    f.say("static const int some[20] = {1, 2, 2, 3, 4, 5, 6, 7, 1, 8, 9, 10, 11};")
    f.say(f"{of} x(some, some + {n}), y(some, some + {m}); {name}(x, {m} & 1 ? x : y);")
