"""Hover on loops and values, and what becomes of answers that are late."""

import pytest

from tests.support.daemon import Daemon
from tests.support.editor import (
    BOUNDED,
    CONDITIONAL,
    MARKDOWN,
    NEST,
    NO_EXIT,
    SYMBOLIC,
    UNKNOWN,
    hover,
    hover_text,
    send_hints,
    try_hover,
)
from tests.support.errors import CONTENT_MODIFIED, refusal
from tests.support.hard_ir import endless
from tests.support.ir import X86_64, counted, module


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        (counted("f", 100), "Runs 100 times."),
        (counted("f", 1), "Runs once."),
        (SYMBOLIC, "Runs max(%n, 1) times."),
        (BOUNDED, "Runs at most 64 times."),
        (NO_EXIT, "Never ends"),
    ],
    ids=["constant", "once", "symbolic", "bounded", "endless"],
)
def test_the_count_comes_first(editor, text, sentence):
    assert hover_text(editor().open(text), "loop:").startswith(sentence)


def test_a_loop_fits_a_small_popup_with_llvm_last(editor):
    document = editor().open(X86_64 + SYMBOLIC)
    lines = hover_text(document, "loop:").splitlines()
    assert len(lines) <= 14
    assert document.loops()[0]["llvm"]["backedgeTakenCount"] in lines[-1]
    assert any("%next" in line for line in lines)
    assert any("cost" in line.lower() for line in lines)


@pytest.mark.parametrize(("text", "notes"), [(CONDITIONAL, "assumptions"), (UNKNOWN, "reasons")])
def test_conditions_and_reasons_are_told(editor, text, notes):
    document = editor().open(text)
    [note, *_] = document.loops()[0]["tripCount"][notes]
    assert (note.get("condition") or note["text"]) in hover_text(document, "loop:")


def test_a_back_edge_tells_of_its_own_loop(editor):
    document = editor().open(NEST)
    assert hover_text(document, "br i1 %j.more").startswith("Runs 7 times")
    assert hover_text(document, "br i1 %i.more") == hover_text(document, "outer:")
    assert hover_text(document, "%outer", after="br i1 %i.more").startswith("Runs 30 times")
    assert "210" in hover_text(document, "inner:")


def test_a_value_is_told_at_its_definition_and_its_uses(editor):
    document = editor().open(X86_64 + BOUNDED)
    defined, used = hover(document, "%p ="), hover(document, "%p", after="load")
    assert defined["contents"] == used["contents"]
    assert "starts at %a, +8 bytes a trip" in used["contents"]["value"]


def test_a_value_has_its_range_exit_value_and_cost(editor):
    text = hover_text(editor().open(module(f=100)), "%next =")
    assert "starts at 1, +1 a trip" in text
    assert "1 to 100" in text
    assert "On exit: 100" in text
    assert "latency 1" in text


def test_a_value_on_a_back_edge_is_told_as_a_value(editor):
    document = editor().open(module(f=100))
    assert (
        hover(document, "%more", after="br i1")["contents"] == hover(document, "%more")["contents"]
    )


@pytest.mark.parametrize(
    "needle", ["triple", "define", "entry:", "exit:", "nsw", "ret i32", "%i again", "}"]
)
def test_elsewhere_there_is_no_hover(editor, needle):
    document = editor().open(module(f=100).replace("%i, 1", "%i, 1 ; %i again"))
    hover(document, "loop:")
    hover(document, "%next =")
    assert try_hover(document, needle) is None


@pytest.mark.parametrize(
    ("formats", "kind"),
    [
        (["markdown", "plaintext"], "markdown"),
        (["plaintext", "markdown"], "plaintext"),
        ([], "plaintext"),
    ],
)
def test_the_format_is_the_first_that_the_client_names(editor, formats, kind):
    document = editor({"textDocument": {"hover": {"contentFormat": formats}}}).open(SYMBOLIC)
    contents = hover(document, "loop:")["contents"]
    assert contents["kind"] == kind
    assert ("`" in contents["value"]) == (kind == "markdown")


def test_a_hover_never_shows_the_count_before_an_edit(editor):
    document = editor(MARKDOWN).open(module(f=1000))
    for bound in range(101, 110):
        document.rewrite(module(f=bound))
        assert str(bound) in hover_text(document, "loop:").splitlines()[0]


def test_a_hover_does_not_wait_for_a_slow_function(socket_path):
    with Daemon(socket_path, "--deadline", "1000") as daemon:
        document = daemon.connect().open(endless() + counted("easy", 6))
        assert try_hover(document, "head0:") is None
        assert try_hover(document, "%i0 =") is None
        assert hover_text(document, "loop:", after="@easy").startswith("Runs 6 times.")


@pytest.mark.parametrize("feature", ["inlayHint", "documentSymbol", "codeLens"])
@pytest.mark.parametrize("event", ["edit", "reopen"])
def test_an_answer_for_older_text_is_withheld(daemon, feature, event):
    client = daemon.connect(initialize=False)
    client.initialize(initializationOptions={"deadline": 0.3})
    document = client.open(endless() + counted("easy", 6))
    is_hint = feature == "inlayHint"
    reply = send_hints(document) if is_hint else document.send(f"textDocument/{feature}")
    if event == "edit":
        document.replace("%next, 6", "%next, 7", after="@easy")
    else:
        document.close()
        client.open(counted("easy", 7))
    assert refusal(reply).code == CONTENT_MODIFIED
