"""Inlay hints, document symbols and code lenses."""

import pytest

from tests.support.editor import (
    BOUNDED,
    CONDITIONAL,
    EVERY_KIND,
    NEST,
    NO_EXIT,
    REFRESH,
    REFRESHING,
    SYMBOLIC,
    TIMES,
    UNKNOWN,
    hints,
    labels,
    received,
    span,
)
from tests.support.hard_ir import endless
from tests.support.ir import counted, module

TREES = {"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}}
LOOPLESS = "define void @plain() {\n  ret void\n}\n"


def holds(outer, inner):
    def place(position):
        return position["line"], position["character"]

    places = [place(p) for p in (outer["start"], inner["start"], inner["end"], outer["end"])]
    return places == sorted(places)


def test_the_features_are_declared(shared_daemon):
    with shared_daemon.connect(initialize=False) as client:
        declared = client.initialize()["capabilities"]
    for feature in ("hover", "inlayHint", "documentSymbol", "codeLens"):
        assert declared[f"{feature}Provider"] not in (None, False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (counted("f", 100), [f"{TIMES} 100"]),
        (SYMBOLIC, [f"{TIMES} max(%n, 1)"]),
        (BOUNDED, ["≤ 64"]),
        (NO_EXIT, ["∞"]),
        (UNKNOWN, []),
        (NEST, [f"{TIMES} 30", f"{TIMES} 7 · total {TIMES} 210"]),
        (LOOPLESS, []),
    ],
    ids=["constant", "symbolic", "bounded", "endless", "unknown", "nest", "loopless"],
)
def test_a_hint_gives_the_count(editor, text, expected):
    assert labels(editor().open(text)) == expected


def test_a_hint_follows_its_header(editor):
    document = editor().open(NEST)
    ends = [span(document, label)["end"] for label in ("outer:", "inner:")]
    assert [hint["position"] for hint in hints(document)] == ends


def test_a_condition_is_marked_however_short_the_hint(editor):
    for length in (12, 32, 200):
        [label] = labels(editor(hints={"maxLength": length}).open(CONDITIONAL))
        assert " if " in label


def test_a_long_formula_is_whole_in_the_tooltip(editor):
    name = "%" + "length" * 20
    document = editor().open(counted("f", name, parameters=f"i32 {name}"))
    [hint] = hints(document)
    assert hint["label"].endswith("…")
    assert len(hint["label"]) <= 32
    assert document.loops()[0]["tripCount"]["exact"]["text"] in hint["tooltip"]["value"]


def test_only_the_range_is_analysed(client):
    document = client.open(endless("before") + module(f=3, g=4) + endless("after"))
    start, end = document.offset("define i32 @g"), document.offset("}", after="@g")
    assert labels(document, start, end) == [f"{TIMES} 4"]
    assert client.stats()["misses"] == 1


def test_no_hint_lies_outside_the_range(editor):
    document = editor().open(NEST)
    assert labels(document, document.offset("inner:")) == [f"{TIMES} 7 · total {TIMES} 210"]
    assert labels(document, 0, document.offset("br label %inner")) == [f"{TIMES} 30"]


def test_a_range_may_reach_past_the_end(editor):
    far = {"start": {"line": 0, "character": 0}, "end": {"line": 2**31 - 1, "character": 2**31 - 1}}
    [hint] = editor().open(module(f=3)).ask("textDocument/inlayHint", range=far)
    assert hint["label"] == f"{TIMES} 3"


def test_hints_follow_edits_and_outlive_a_broken_neighbour(editor):
    document = editor().open(module(f=3, g=4))
    document.replace("%next, 3", "%next, 30")
    assert labels(document) == [f"{TIMES} 30", f"{TIMES} 4"]
    document.replace("add nsw", "ad nsw")
    assert labels(document) == [f"{TIMES} 4"]


@pytest.mark.parametrize("text", ["", "\n", "; to do\n", "def", "hello, world\n"])
def test_a_file_that_is_just_begun_gives_no_error(editor, text):
    document = editor().open(text)
    assert not hints(document)
    assert not document.ask("textDocument/documentSymbol")
    assert not document.ask("textDocument/codeLens")
    assert document.ask("textDocument/hover", position=document.position_at(0)) is None


def test_one_refresh_is_sent_for_each_version(editor):
    client = editor(REFRESHING)
    document = client.open(module(f=3))
    for bound in (4, 5):
        document.rewrite(module(f=bound))
        for _ in range(3):
            assert labels(document) == [f"{TIMES} {bound}"]
        client.take(lambda message: message.get("method") == REFRESH)
        assert received(client, REFRESH) == []


def test_symbols_nest_as_loops_do(editor):
    document = editor(TREES).open(NEST + LOOPLESS + "declare void @elsewhere()\n")
    nest, plain = document.ask("textDocument/documentSymbol")
    [outer] = nest["children"]
    [inner] = outer["children"]
    assert [s["name"] for s in (nest, outer, inner, plain)] == ["nest", "%outer", "%inner", "plain"]
    assert [outer["detail"], inner["detail"]] == [f"{TIMES} 30", f"{TIMES} 7"]
    assert holds(nest["range"], outer["range"])
    assert holds(outer["range"], inner["range"])
    for symbol in (nest, outer, inner, plain):
        assert holds(symbol["range"], symbol["selectionRange"])


def test_symbols_are_flat_for_a_client_without_trees(editor):
    document = editor().open(NEST)
    nest, outer, inner = document.ask("textDocument/documentSymbol")
    assert nest["name"] == "nest"
    assert f"{TIMES} 30" in outer["name"]
    assert f"{TIMES} 7" in inner["name"]
    assert inner["location"]["uri"] == document.uri
    assert inner["location"]["range"]["start"] == document.position("inner:")


def test_a_lens_sums_up_each_function_with_loops(editor):
    document = editor().open(LOOPLESS + NEST + EVERY_KIND)
    lenses = document.ask("textDocument/codeLens")
    names = ["@nest", "@constant", "@bounded", "@no_exit", "@unknown"]
    for lens, name in zip(lenses, names, strict=True):
        line = document.position(name)["line"]
        assert (lens["range"]["start"]["line"], lens["range"]["end"]["line"]) == (line, line)
    assert lenses[0]["command"]["title"].startswith("2 loops")
