"""Random control flow, which follows none of scevd's rules."""

from tests.oracle.graph import Graph
from tests.oracle.integers import I32, between, mostly_small
from tests.oracle.kinds.parts import COMPARISONS, any_form, leave
from tests.oracle.kinds.registry import kind
from tests.oracle.program import probing
from tests.oracle.running.records import MOST_SITES
from tests.oracle.writer import Writer

END = -1


class Variables:
    """A few counters and inputs, which all of a function's statements share."""

    def __init__(self, f: Writer) -> None:
        self.f = f
        types = [f.some_type(64) for _ in range(f.rng.randint(1, 2))]
        self.inputs = [f.parameter("n", of, mostly_small(of)) for of in types]
        self.counters = [f.local(it, f.some_type(64), f.pick("0", self.value())) for it in "ijk"]

    def value(self) -> str:
        return self.f.pick(*self.inputs, str(self.f.rng.randint(0, 12)))

    def counter(self) -> str:
        return self.f.pick(*self.counters)

    def test(self) -> str:
        f, x = self.f, self.counter()
        left = f.pick(x, x, x, f"{x}++", f"--{x}", f"({x} & 3)", self.inputs[0], "sample()")
        others = [it for it in self.counters if it != x]
        return f"{left} {f.pick(*COMPARISONS)} {f.pick(self.value(), self.value(), *others)}"

    def change(self) -> str:
        x, y, value = self.counter(), self.counter(), self.value()
        steps = [f"{x}++;", f"{x}++;", f"{x}--;", f"{x} += 2;", f"{x} += {value};", f"{x} >>= 1;"]
        return self.f.pick(*steps, f"{x} = {value};", f"{x} = {y} + 1;", f"{self.inputs[0]}--;")


def draw_graph(f: Writer) -> tuple[dict[int, list[int]], Graph[int]]:
    """Block 0 is the entry. Each block's last successor lies further down."""
    while True:
        size, successors = f.rng.randint(3, 9), {0: [1], END: []}
        for block in range(1, size):
            onward = block + 1 if f.chance(0.85) else f.rng.randint(block + 1, size)
            targets = [
                f.rng.randint(max(1, block - 3), block)
                if f.chance(0.65)
                else f.rng.randint(1, size)
                for _ in range(f.rng.choice([0, 1, 1, 1, 1, 3]))
            ]
            successors[block] = [END if it == size else it for it in (*targets, onward)]
        if 0 < len((graph := Graph(successors)).loops) <= MOST_SITES:
            return successors, graph


@kind(1.5)
def jumps(f: Writer) -> None:
    """Nothing but labels, `goto` and `switch`. A trip is a pass through the loop's label."""
    v, (successors, graph) = Variables(f), draw_graph(f)
    sites: dict[int, int] = {}
    for header in graph.loops:
        sites[header] = f.site(sites.get(graph.around(header)[0]), written=False)

    def jump(block: int, target: int) -> str:
        kept = [it for it in graph.around(target) if block in graph.loops[it]]
        probes = f"way = __LINE__; leaveTo({len(kept)}); " * (len(kept) < len(graph.around(block)))
        if target in sites and target not in kept:
            probes += f"OPEN_LOOP({sites[target]}, NAMES_{sites[target]}); "
        return f"{{ {probing(probes)}goto {'done' if target == END else f'at{target}'}; }}"

    f.say(jump(0, 1))
    for block in sorted(set(graph.blocks) - {0, END}):
        probe = f"countTrip({sites[block]})" if block in sites else "burnFuel(1)"
        f.say(f"at{block}:{probing(probe)};", site=sites.get(block))
        if f.chance(0.4):
            f.say(v.change(), optional=True)
        *targets, onward = successors[block]
        if len(targets) > 1:
            cases = zip(f.rng.sample(range(8), len(targets)), targets, strict=True)
            listed = " ".join(f"case {case}: {jump(block, it)}" for case, it in cases)
            f.say(f"switch ({f.pick(f'{v.counter()}++', v.counter(), 'sample()')}) {{ {listed} }}")
        elif targets:
            counts = targets[0] <= block and f.chance(0.8)
            test = f"++{v.counter()} < {v.value()}" if counts else v.test()
            f.say(f"if ({test}) {jump(block, targets[0])}")
        f.say(jump(block, onward))
    f.say("done:;")


def statements(f: Writer, v: Variables, labels: list[tuple[str, int]], count: int) -> None:
    """`labels` has, for each loop around, the label that follows it and its site."""
    for _ in range(count):
        chance = f.rng.random()
        if len(f.program.sites) < 4 and (not labels or chance < 0.3):
            tangled_loop(f, v, labels)
        elif chance < 0.5 or not labels:
            f.say(f.pick("", f"if ({v.test()}) ") + v.change(), optional=True)
        elif chance < 0.85:
            label, site = labels[-1]
            arrive = probing(f"way = __LINE__; AFTER(NAMES_{site}); ") + f"goto {label};"
            action = f.pick("continue;", leave(f), leave(f), arrive)
            f.say(f"if ({v.test()}) {{ {f.pick('', v.change())} {action} }}", optional=True)
        else:
            ends = ["break;", "break;", "", "continue;", "goto out;"]
            cases = [f"case {it}:" for it in f.rng.sample(range(6), 2)] + ["default:"]
            listed = " ".join(f"{it} {f.pick(';', v.change())} {f.pick(*ends)}" for it in cases)
            f.say(f"switch ({f.pick(v.counter(), v.value())}) {{ {listed} }}", optional=True)


def tangled_loop(f: Writer, v: Variables, labels: list[tuple[str, int]]) -> None:
    x, label = v.counter(), f.fresh("next")
    if f.chance(0.7):
        f.say(f"{x} = {f.pick('0', v.value())};", optional=True)
    test = f"{x} {f.pick('<', '<=')} {v.value()}" if f.chance(0.8) else v.test()
    with f.loop(any_form(f), test, f"{x}++"):
        statements(f, v, [*labels, (label, len(f.program.sites) - 1)], f.rng.randint(0, 3))
    f.say(f"{label}:;")


@kind(2)
def tangle(f: Writer) -> None:
    """Loop statements with random bodies, over variables that they all change."""
    statements(f, Variables(f), [], f.rng.randint(1, 3))


@kind(0.4)
def long_jumps(f: Writer) -> None:
    """`setjmp` returns again: in the loop, or before it."""
    f.require("#include <setjmp.h>")
    place, i, n, left = (f.unique(it) for it in ("place", "i", "n", "left"))
    f.declare(f"static jmp_buf {place}; static int {i}, {n}, {left};")
    back = f"longjmp({place}, 1);"
    if f.chance(0.5):
        f.declare(f"static void {place}_back(void) {{ {back} }}")
        back = f"{place}_back();"
    again = f"if ({left}-- > 0) {{ {f.pick(f'--{i};', f'{n} += 2;', f'{i} = 0;', '')} {back} }}"
    f.say(f"{left} = {f.parameter('tries', I32, between(0, 5))};")
    f.say(f"{i} = 0; {n} = {f.pick('3', '8', f.parameter('m', I32, between(0, 9)))};")
    inside, bound = f.chance(0.5), f.pick(n, n, "4")
    if not inside:
        f.say(f"setjmp({place});{probing('leaveTo(0);')}")
    with f.loop(f.pick("for", "while"), f"{i} < {bound}", f"{i}++"):
        if inside:
            f.say(f"if (setjmp({place})) {f.pick(f'{i} += 0;', f'{n}--;', 'break;')} else {again}")
    if not inside:
        f.say(again)
