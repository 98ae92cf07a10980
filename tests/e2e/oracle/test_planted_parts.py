"""Each part of the oracle finds a fault of the sort that it is there for."""

from random import Random

import pytest

from tests.e2e.oracle.planting import (
    change,
    counter_to_n,
    formula,
    judged,
    sorts,
    tampering,
    writer,
)
from tests.oracle import fixes
from tests.oracle.integers import I32, U32, between
from tests.oracle.kinds import generate, linking, shapes
from tests.oracle.program import probing
from tests.oracle.setting import CLANG, GCC, Setting
from tests.oracle.subjects.ir import Ir

ONE_MORE = change("tripCount", "exact", "text", to="{} + 1".format)


def claiming(text, *, names=(), assumes=()):
    """Makes this the only claim about each loop."""
    nothing = dict.fromkeys(["exact", "min", "max", "constantMax", "hangsFor", "value"])
    count = {
        **nothing,
        "kind": "exact",
        "exact": formula(text, *names),
        "multiple": "1",
        "assumptions": [{"code": it, "condition": None} for it in assumes],
    }
    return lambda item: item.update(
        nothing, tripCount=count, total={**nothing, "assumptions": []}, exits=[]
    )


@pytest.mark.parametrize(
    ("text", "found"),
    [("max(n, 0) * a[*]", set()), ("max(n, 0) * (a[*] - 1)", {"total.max"})],
)
def test_a_total_over_elements_is_held(shared_client, runner, text, found):
    f = writer()
    f.array("a", I32)
    f.parameter("n", I32, between(1, 30))
    with f.loop("for", "i < n", "i++", "int i = 0"):
        f.element("a[*]", "a[i]")
        with f.loop("for", "j < a[i]", "j++", "int j = 0"):
            pass

    def plant(item):
        if item.get("depth") == 2:
            item["total"]["max"] = formula(text, "n", "a[*]")

    failures = judged(shared_client, runner, f.finish(), plant, lambda it: "bindings" not in it)
    assert sorts(failures) == found


def holder(cpp, compiler):
    """A loop to `p->n`, beside other things that a formula might name."""
    f = writer(cpp=cpp, compiler=compiler)
    f.declare("struct S { int n, m; float x; char three[3], *end; };")
    f.parameter("a", I32, between(1, 9))
    with f.helper("int f0x_f", "struct S *p", "char (*from)[3]", "char (*to)[3]"):
        with f.loop("for", "i < p->n", "i++", "int i = 0"):
            pass
        f.say("return 0;")
    f.say("struct S s = {a, a + 1, 1}; char room[99];")
    f.say("f0x_f(&s, (char (*)[3])(room + 1), (char (*)[3])(room + 1 + 3 * a));")
    return f.finish()


@pytest.mark.parametrize(("cpp", "compiler"), [(False, CLANG), (True, CLANG), (True, GCC)])
@pytest.mark.parametrize(
    ("text", "names", "found"),
    [
        ("p->n + to - from - p->m + 1", ["p->n", "p->m", "to", "from"], set()),
        ("p->m", ["p->m"], {"exact"}),
        ("p->x", ["p->x"], {"unrecorded-name"}),
        ("n", ["n"], {"unrecorded-name"}),
    ],
)
def test_the_compiler_resolves_a_name(shared_client, runner, cpp, compiler, text, names, found):
    plant, unbound = claiming(text, names=names), lambda it: "bindings" not in it
    assert sorts(judged(shared_client, runner, holder(cpp, compiler), plant, unbound)) == found


@pytest.mark.parametrize(
    ("caught", "assumes", "found"),
    [(True, ["calls-return"], {"exact"}), (False, ["calls-return"], set()), (False, [], {"exact"})],
)
def test_only_an_exception_that_escapes_is_excused(shared_client, runner, caught, assumes, found):
    f = writer(cpp=True)
    f.declare(f"void fail() {{ {probing('escaping = 1;' * (not caught))} throw 1; }}")
    f.say("try {")
    with f.loop("for", "i < 10", "i++", "int i = 0"):
        f.say("if (i == 3) fail();")
    f.say(f"}} catch ({'int' if caught else 'char'}) {{}}")
    plant = claiming("10", assumes=assumes)
    assert sorts(judged(shared_client, runner, f.finish(), plant)) == found


@pytest.mark.parametrize(
    ("scope", "assumes", "found"),
    [("file", ["library"], set()), ("file", [], {"exact"}), ("program", ["library"], {"exact"})],
)
def test_only_a_replacement_out_of_sight_is_excused(shared_client, runner, scope, assumes, found):
    f = writer(scope=scope)
    shape = shapes.Shape(f"inline {linking.FOUR}", "", "$()", "$_f();")
    linking.write(f, shape, linking.HUNDRED, breaks="library")
    program = f.finish()
    trips = runner.run([program])[0].entries[0].trips
    plant = claiming(str(trips + 1), assumes=assumes)
    assert trips > 90
    assert sorts(judged(shared_client, runner, program, plant)) == found


@pytest.mark.parametrize(("flags", "found"), [((), set()), (("-funsigned-bitfields",), {"exact"})])
def test_gcc_builds_with_the_flags(shared_client, runner, flags, found):
    f = writer(compiler=GCC, flags=flags)
    f.say("struct { int n : 4; } s = {12};")
    with f.loop("for", "i < s.n", "i++", "int i = 0"):
        pass

    program, send = f.finish(), shared_client.send
    with pytest.MonkeyPatch.context() as patch:  # scevd might refuse the flag.
        patch.setattr(
            shared_client, "send", lambda it, params: send(it, {**params, "flags": ["-w"]})
        )
        assert sorts(judged(shared_client, runner, program, claiming("0"))) == found


@pytest.mark.parametrize("level", ["-O0", "-O1"])
def test_header_runs_are_counted_in_ir(shared_client, runner, level):
    program = counter_to_n(U32, U32, "i < n", "(sample(), i++)", flags=(level,))
    assert judged(shared_client, runner, program, form=Ir) == []
    assert "exact" in sorts(judged(shared_client, runner, program, ONE_MORE, form=Ir))


@pytest.mark.parametrize("kind", ["jumps", "tangle", "templates", "in_a_lambda"])
def test_a_kind_reaches_exact_counts(shared_client, runner, kind):
    setting = Setting(cpp=kind in ("templates", "in_a_lambda"))
    programs = (generate(Random(seed), 0, [kind], setting) for seed in range(20))
    assert any("exact" in sorts(judged(shared_client, runner, it, ONE_MORE)) for it in programs)


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [("", "", set()), ("*len;", "*len - 1;", {"fix"}), ("*len;", "*length;", {"fix"})],
)
def test_a_quick_fix_must_compile_and_behave(shared_client, runner, tmp_path, old, new, found):
    f = writer()
    f.array("out", I32)
    f.stored("*" + f.array("len", I32), I32, between(1, 9))
    f.local("sum", I32, "0")
    with f.loop("for", "i < *len", "i++", "int i = 0"):
        f.say("out[i] = sum++;")

    def plant(action):
        for edit in next(iter(action["edit"]["changes"].values())):
            edit["newText"] = edit["newText"].replace(old, new)

    with tampering(shared_client, plant):
        verdict = fixes.check(shared_client, runner, [f.finish()], tmp_path)
    assert sorts(verdict.failures) == found
    assert verdict.held["fix"] > 0
