"""An expansion's cost is the budget at which the real pass changes its mind."""

import re
from pathlib import Path

import pytest

from tests.support import CASES
from tests.support.daemon import Scev
from tests.support.ir import X86_64, counted
from tests.support.transforms import INDVARS, UNROLL, block, optimised_functions

LOOPS = Path(__file__).parent / "loops.ll"
STRIDED_SUM = CASES / "cost.ll"


@pytest.fixture
def scev(shared_daemon):
    return Scev(shared_daemon.socket)


def file_of(function):
    return STRIDED_SUM if function == "strided_sum" else LOOPS


def least_budget(function, options, has_fired):
    """The first budget under which `has_fired` holds of the function's text after `opt`."""
    for budget in range(40):
        if has_fired(optimised_functions(file_of(function), options, budget)[function]):
            return budget
    raise AssertionError("the transform never fired")


def expansions(scev, function, *options):
    return scev.json("cost", file_of(function), "--function", function, *options)["expansions"]


def only(found, **wanted):
    (match,) = (each for each in found if all(each.get(k) == v for k, v in wanted.items()))
    return match


@pytest.mark.parametrize(
    ("function", "exiting"),
    [
        ("strided_sum", "loop"),
        ("unrotated", "loop"),
        ("two_exits", "loop"),
        ("two_exits", "latch"),
        ("search", "latch"),
        ("triangle", "loop"),
        ("triangle", "outer.latch"),
        ("guarded", "loop"),
        ("existing", "loop"),
        ("in_sequence", "first"),
        ("in_sequence", "loop"),
        ("replay", "loop"),
        ("seen_while_folding", "latch"),
    ],
)
def test_exit_test_replacement(scev, function, exiting):
    ours = only(expansions(scev, function), subject="exitCount", name=f"%{exiting}")
    assert ours["transform"] == "exit-test-replacement"
    assert ours["cost"] == least_budget(
        function, INDVARS, lambda text: "br i1 %exitcond" in block(text, exiting)
    )


@pytest.mark.parametrize(
    ("function", "loop"),
    [
        ("strided_sum", 0),
        ("two_exits", 0),
        ("search", 0),
        ("triangle", 1),
        ("guarded", 0),
        ("pointers", 0),
        ("by_three", 0),
        ("existing", 0),
        ("in_sequence", 1),
    ],
)
def test_runtime_unrolling(scev, function, loop):
    ours = only(expansions(scev, function), subject="tripCount", loop=f"{function}#{loop}")
    assert ours["transform"] == "runtime-unrolling"
    assert ours["cost"] == least_budget(function, UNROLL, lambda text: "%xtraiter" in text)


@pytest.mark.parametrize(
    ("function", "name"),
    [
        ("strided_sum", "%s.next"),
        ("unrotated", "%s"),
        ("two_exits", "%s.next"),
        ("search", "%s.next"),
        ("guarded", "%s.next"),
        ("pointers", "%next"),
        ("by_three", "%next"),
        ("in_sequence", "%j.next"),
        ("in_sequence", "%s.next"),
    ],
)
def test_exit_value_rewriting(scev, function, name):
    ours = only(expansions(scev, function), subject="exitValue", name=name)
    assert ours["transform"] == "exit-value-rewriting"
    carried_out = re.compile(rf"= phi \w+ \[ {re.escape(name)}, %[\w.]+ \]$", re.M)
    assert ours["cost"] == least_budget(function, INDVARS, lambda t: not carried_out.search(t))


@pytest.mark.parametrize("name", ["%gap", "%scaled", "%reused"])
def test_iv_user_replacement(scev, name):
    (ours,) = expansions(scev, "invariants", "--value", name)
    assert ours["transform"] == "iv-user-replacement"
    assert ours["cost"] == least_budget("invariants", INDVARS, lambda t: f"{name} =" not in t)


@pytest.mark.parametrize("target", ["aarch64-linux-gnu", "riscv64-linux-gnu", "i686-linux-gnu"])
def test_another_target(scev, target):
    ours = only(expansions(scev, "by_three", "--target", target), subject="exitValue")
    options = (*INDVARS, f"-mtriple={target}")
    assert ours["cost"] == least_budget("by_three", options, lambda text: "udiv" in text)


def test_the_budget_decides_the_verdict_and_not_the_cost(scev):
    def verdict(*options):
        ours = only(expansions(scev, "strided_sum", *options), subject="exitValue")
        return ours["cost"], ours["budget"], ours["highCost"]

    assert verdict("--budget", 3) == (4, 3, True)
    assert verdict() == (4, 4, False)
    assert verdict("--budget", 2**31 - 1) == (4, 2**31 - 1, False)


def test_the_backedge_count_belongs_to_no_transform(scev):
    ours = only(expansions(scev, "strided_sum"), subject="backedgeTakenCount")
    assert (ours["cost"], ours.get("transform"), ours["safe"]) == (3, None, True)


def test_a_division_by_what_may_be_zero_is_unsafe(scev):
    assert not only(expansions(scev, "by_unknown"), subject="exitCount")["safe"]


@pytest.mark.parametrize(
    ("name", "expression"), [("%left", "{(12 * %a),+,12}<%loop>"), ("%product", "(%a * %c)")]
)
def test_a_value_that_no_transform_tests_is_costed_in_place(scev, name, expression):
    (ours,) = expansions(scev, "invariants", "--value", name)
    assert (ours["expression"], ours.get("transform")) == (expression, None)
    assert ours["cost"] > 0


def test_a_value_that_is_no_integer_is_refused(scev, tmp_path):
    path = tmp_path / "float.ll"
    path.write_text(counted("f", 3, parameters="float %x", setup="%y = fneg float %x"))
    done = scev("cost", path, "--value", "%y")
    assert done.returncode == 2
    assert "integers and pointers" in done.stderr


def test_numbered_values_keep_their_numbers(scev, tmp_path):
    path = tmp_path / "numbered.ll"
    path.write_text(counted("f", "%1", parameters="ptr %0", setup="%1 = load i32, ptr %0"))
    ours = only(scev.json("cost", path)["expansions"], subject="tripCount")
    assert ours["expression"] == "(1 smax %1)"


def test_a_long_chain_gets_a_short_answer(scev, tmp_path):
    steps = (f"%m{k} = mul i32 %c{k}, %b\n%c{k + 1} = add i32 %m{k}, %c{k}" for k in range(2000))
    path = tmp_path / "chain.ll"
    path.write_text(
        X86_64 + counted("f", "%c2000", parameters="i32 %c0, i32 %b", setup="\n".join(steps))
    )
    found = scev.json("cost", path)["expansions"]
    assert only(found, subject="tripCount")["truncated"]
    assert len(str(found)) < 10_000


def test_asking_changes_nothing(scev, tmp_path):
    """The second file has a unit of its own, which is never asked for a cost."""
    asked, untouched = tmp_path / "asked.ll", tmp_path / "untouched.ll"
    asked.write_text(LOOPS.read_text())
    untouched.write_text(LOOPS.read_text().replace("entry:", "entry: ; untouched"))
    scev.json("cost", asked, "--target", "hexagon", "--budget", 100)
    for command, member in [("cost", "expansions"), ("exit-values", "exitValues")]:
        after, fresh = (str(scev.json(command, path)[member]) for path in (asked, untouched))
        assert after.replace("asked.ll", "untouched.ll") == fresh
