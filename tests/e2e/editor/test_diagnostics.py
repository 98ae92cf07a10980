"""Errors and warnings, as they are pushed to an editor."""

import pytest

from tests.support.editor import (
    EVERY_KIND,
    MISSED_EXIT,
    PUBLISH,
    diagnostics,
    hints,
    received,
)
from tests.support.ir import module

ERROR, WARNING = 1, 2
SHOWING = {"textDocument": {"publishDiagnostics": {"versionSupport": True}}}


@pytest.mark.parametrize(
    ("good", "bad", "code"),
    [
        ("add nsw", "ad nsw", "parse-error"),
        ("add nsw i32 %i", "add nsw i32 %next", "verifier-error"),
    ],
)
def test_an_error_is_at_its_place_until_it_is_mended(editor, good, bad, code):
    document = editor(SHOWING).open(module(f=3, g=4))
    document.replace(good, bad, after="@g")
    [error] = diagnostics(document)
    assert (error["severity"], error["code"], error["source"]) == (ERROR, code, "scevd")
    assert error["range"]["start"]["line"] == document.position(bad, after="@g")["line"]
    assert error["range"]["start"] != error["range"]["end"]
    document.replace(bad, good, after="@g")
    assert diagnostics(document) == []


def test_an_error_moves_with_its_line(editor):
    document = editor(SHOWING).open(module(f=3).replace("add nsw", "ad nsw"))
    diagnostics(document)
    document.splice(0, 0, "; one\n; two\n")
    [error] = diagnostics(document)
    assert error["range"]["start"] == document.position("ad nsw")


def test_an_error_outside_every_function_is_shown(editor):
    document = editor(SHOWING).open(module(f=3) + "@g = global i32 oops\n")
    [error] = diagnostics(document)
    assert error["range"]["start"] == document.position("oops")


def test_only_an_exit_that_is_never_taken_is_warned_of(editor):
    document = editor(SHOWING).open(EVERY_KIND + MISSED_EXIT)
    [warning] = diagnostics(document)
    assert warning["severity"] == WARNING
    assert warning["range"]["start"] == document.position("loop:", after="@missed_exit")
    assert "never" in warning["message"]
    document.replace("300", "200")
    assert diagnostics(document) == []


@pytest.mark.parametrize("event", ["close", "erase"])
def test_errors_go_with_the_text(editor, event):
    client = editor(SHOWING)
    document = client.open(module(f=3).replace("add nsw", "ad nsw"))
    assert diagnostics(document) != []
    if event == "close":
        document.close()
    else:
        document.rewrite("")
    cleared = client.take(lambda message: message.get("method") == PUBLISH)["params"]
    assert (cleared["uri"], cleared["diagnostics"]) == (document.uri, [])


def test_a_burst_of_edits_ends_with_the_last_version(editor):
    client = editor(SHOWING)
    document = client.open(module(f=3))
    for k in range(30):
        document.rewrite(module(f=f"%missing{k}"))
    [error] = diagnostics(document)
    assert "%missing29" in error["message"]
    client.inbox.clear()
    hints(document)
    assert received(client, PUBLISH) == []


def test_a_script_is_sent_nothing(editor):
    broken = module(f="%missing")
    script = editor()
    hints(script.open(broken))
    assert diagnostics(editor(SHOWING).open(broken)) != []
    script.stats()
    assert script.inbox == []
