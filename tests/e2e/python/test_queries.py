"""Questions, results, unsaved text and tables."""

import dataclasses
import json
import re
from pathlib import Path

import pytest
import scevd
from scevd._decoding import camel_case, decode

from tests.e2e.python import EXAMPLES, counting_to, counts
from tests.support import ROOT

C, IR = EXAMPLES / "samples.c", EXAMPLES / "loops.ll"
SHAPES = json.loads((ROOT / "docs/protocol.schema.json").read_text())["$defs"]


def test_loops(local):
    loops = local.loops(C)
    assert [f"{loop.trip_count.exact}" for loop in loops] == ["100", "max(n, 0)", "8", "None"]
    assert (loops[2].parent, loops[3].trip_count.constant_max) == (loops[1].id, 64)
    assert counts(local.loops(C, function="smooth", bindings={"n": 10})) == [10, 8]
    assert counts(local.loops(C, position=loops[2].range.start)) == [8]
    with pytest.raises(ValueError, match="no constant"):
        int(loops[1].trip_count.exact)
    with pytest.raises(dataclasses.FrozenInstanceError):
        loops[0].depth = 2


def test_integers_beyond_64_bits(local):
    text = local.open("a.c", "void f(__int128 n) { for (__int128 i = 0; i < n; i++); }")
    assert counts(local.loops(text, bindings={"n": 2**100 + 1})) == [2**100 + 1]


def test_the_other_queries(local):
    assert int(local.exit_values(C, function="clear")[0].value) == 100
    (k,) = local.value(C, "k", iteration=3)
    assert (int(k.at_iteration), k.bounds) == (3, scevd.Bounds(0, 8))
    costs = local.expansion_cost(IR, budget=2, target="aarch64-linux-gnu", cpu="cortex-a53")
    assert {(each.budget, each.cpu) for each in costs} == {(2, "cortex-a53")}
    (at,) = local.instruction_cost(IR, "%at", function="clear", operands={1: 4}, kind="latency")
    assert (at.instruction.endswith("i64 4"), at.costs) == (True, {"latency": 0})
    assert local.stats().pid == local.call("scev/stats")["pid"]


def test_flags_start_from_the_current_folder(local):
    for name, text in [
        ("src/a.c", '#include "n.h"\n' + counting_to("N")),
        ("inc/n.h", "#define N M"),
    ]:
        Path(name).parent.mkdir()
        Path(name).write_text(text)
    assert counts(local.loops("src/a.c", flags=["-Iinc", "-DM=3"])) == [3]
    assert counts(local.loops("src/a.c", flags=["-I.", "-DM=4"], directory="inc")) == [4]
    Path("inc/compile_flags.txt").write_text("-I.\n-DM=5\n")
    assert counts(local.loops("src/a.c", database="inc")) == [5]


def test_scope_is_file_unless_given(local):
    assert local.submit._params({})["scope"] == "file"
    assert local.submit._params({"scope": "function"})["scope"] == "function"
    whole = local.submit._params({"program": [IR]})
    assert (whole["scope"], whole["program"]) == ("program", [IR.as_uri()])


def test_edits(local):
    Path("a.c").write_text(counting_to(1))
    with local.open("a.c") as text:
        text.replace("for", "/* 𝑥 é */ for")
        text.replace("< 1", "< 20")
        before = local.submit.loops(text)
        column = text.text.splitlines()[1].index("20")
        text.edit((1, column), (1, column + 1), "3")
        after = local.loops("a.c")
        assert (counts(before.result()), counts(after), after.version) == ([20], [30], text.version)
        text.set_text(counting_to(4))
        assert counts(local.loops(text)) == [4]
        with pytest.raises(ValueError, match="no place"):
            text.edit((9, 0), (9, 0), "")
    assert counts(local.loops("a.c")) == [1]
    with pytest.raises(ValueError, match="not open"):
        text.set_text("")


def test_problems_are_raised_unless_a_part_will_do(local):
    text = local.open("a.c", counting_to(7) + "int g(void) { return missing; }\n")
    with pytest.raises(scevd.Incomplete, match=r"a\.c:4.*missing") as raised:
        local.loops(text)
    part = local.loops(text, partial=True)
    assert (counts(part), part) == ([7], raised.value.result)
    assert "compile-error" in repr(part)
    assert "compile-error" in part._repr_html_()


def test_errors_have_their_kinds(local):
    for kind, words, ask in [
        (scevd.InvalidParams, "nowhere", lambda: local.loops(C, function="nowhere")),
        (scevd.InvalidParams, "nothing", lambda: local.loops(C, limits={"nothing": 1})),
        (scevd.RequestFailed, "missing.c", lambda: local.loops("missing.c")),
        (scevd.UnknownMethod, "scev/none", lambda: local.call("scev/none")),
        (scevd.FileError, "missing.c", lambda: local.open("missing.c")),
        (TypeError, "funtcion", lambda: local.loops(C, funtcion="clear")),
    ]:
        with pytest.raises(kind, match=words):
            ask()


def test_tables_keep_users_text_as_text(local):
    loops = local.loops(local.open("<img src=x>\x1b[2J.c", counting_to("3 /*<b>*/")))
    assert re.search(r"f +<img src=x>\\x1b\[2J\.c:2 +for .* × 3$", repr(loops))
    tags = set(re.findall(r"<(\w+)", loops._repr_html_()))
    assert tags == {"table", "thead", "tbody", "tr", "th", "td", "code"}
    assert "&lt;img src=x&gt;" in loops._repr_html_()


def test_a_newer_daemons_members_are_ignored():
    assert decode(scevd.Bounds, {"min": "-1", "max": "2", "mean": "0"}) == scevd.Bounds(-1, 2)


def test_an_older_daemons_answers_are_read(local):
    asked = {"textDocument": {"uri": C.as_uri()}, "function": "clear"}
    (loop,) = local.call("scev/loops", asked)["loops"]
    del loop["tripCount"]["proof"], loop["total"]["proof"], loop["total"]["constantMax"]
    read = decode(scevd.Loop, loop)
    assert (read.trip_count.proof, read.total.proof, read.total.constant_max) == (None, None, None)
    left = local.call("scev/exitValues", asked)["exitValues"][0]
    del left["min"], left["max"]
    assert decode(scevd.ExitValue, left).max is None


def test_proofs_come_when_asked_for(local):
    assert local.submit._params({"explain": True})["explain"] is True
    assert local.loops(C, function="clear", explain=False)[0].trip_count.proof is None
    step = {"rule": "step", "text": "i rises by 1.", "range": None}
    total = {"exact": None, "max": None, "assumptions": [], "constantMax": "8", "proof": [step]}
    assert decode(scevd.Total, total) == scevd.Total(None, None, (), 8, (scevd.ProofStep(**step),))


@pytest.mark.parametrize("name", [name for name in SHAPES if hasattr(scevd.model, name)])
def test_the_dataclasses_follow_the_schema(name):
    fields = dataclasses.fields(getattr(scevd, name))
    assert {camel_case(field.name) for field in fields} == set(SHAPES[name]["properties"])


def test_the_options_follow_the_schema():
    ours = {
        *map(camel_case, scevd.Options.__annotations__),
        "textDocument",
        "workDoneToken",
        "lendsFiles",
        "coverageText",
    }
    assert ours - {"remote", "partial", "timeout"} == set(SHAPES["QueryParams"]["properties"])


def test_audit(local):
    assert local.audit(C, IR).passed
    audit = local.audit(C, IR, max_trips=64, exclude=["*.ll"])
    assert not audit.passed
    assert [(file.uri, item.verdict.rule) for file, item in audit.findings] == [
        (C.as_uri(), "over-max")
    ] * 2
    assert [(file.uri, file.glob) for file in audit.skipped] == [(IR.as_uri(), "*.ll")]
    with pytest.raises(TypeError, match="bindings"):
        local.audit(C, bindings={"n": 1})
