"""Files and names as users really write them."""

import re

import pytest

from tests.support.editor import MARKDOWN, TIMES, diagnostics, hints, hover, hover_text, span
from tests.support.ir import counted, module

ENCODINGS = ["utf-8", "utf-16"]


def speaking(encoding):
    return {**MARKDOWN, "general": {"positionEncodings": [encoding]}}


def shown(document):
    """Everything that an editor shows of `module(f=100, g="%missing")`."""
    return [
        hints(document),
        hover(document, "loop:"),
        hover(document, "%next", after="icmp"),
        document.ask("textDocument/documentSymbol"),
        document.ask("textDocument/codeLens"),
        diagnostics(document),
    ]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    ("mark", "newline"), [("", "\r\n"), ("\ufeff", "\n"), ("\ufeff", "\r\n")], ids=ascii
)
def test_crlf_and_a_bom_change_nothing(editor, encoding, mark, newline):
    text = module(f=100, g="%missing")
    clean = shown(editor(speaking(encoding)).open(text))
    assert all(clean)
    assert shown(editor(speaking(encoding)).open(mark + text.replace("\n", newline))) == clean


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_bom_counts_in_the_first_line(editor, encoding):
    document = editor(speaking(encoding)).open("\ufeff" + counted("f", "%n", parameters="i32 %n"))
    assert "%n" in hover_text(document, "%n")
    assert "%n" in hover_text(document, "n)")
    [lens] = document.ask("textDocument/codeLens")
    assert lens["range"]["end"] == span(document, "{")["end"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_emoji_before_the_cursor(editor, encoding):
    text = counted("f", 100).replace("%more", '%"🙂🙂🙂🙂"').replace("%loop", '%"🔁"')
    document = editor(speaking(encoding)).open(text.replace("loop:", '"🔁":'))
    for needle in ("%next", "t, 100"):
        assert hover(document, needle, after="icmp") == hover(document, "%next =")
    assert hover(document, "br i1")["range"]["end"] == span(document, "label %exit")["end"]
    assert [hint["position"] for hint in hints(document)] == [span(document, '"🔁":')["end"]]
    document.replace("100", "42")
    assert [hint["label"] for hint in hints(document)] == [f"{TIMES} 42"]
    document.replace("42", "oops")
    assert diagnostics(document)[0]["range"]["start"] == document.position("oops")


@pytest.mark.parametrize(
    "uri",
    [
        "file:///c%2B%2B/my%20caf%C3%A9.ll",
        "file:///c%2b%2b/my%20caf%c3%a9.ll",
        "file:///c++/100%25.ll",
        "untitled:Untitled-1",
    ],
)
def test_a_uri_comes_back_as_the_client_spelled_it(editor, uri):
    document = editor(MARKDOWN).open(module(f=100, g="%missing"), uri)
    assert len(diagnostics(document)) == 1
    assert {s["location"]["uri"] for s in document.ask("textDocument/documentSymbol")} == {uri}


def prose(markdown):
    """What a renderer would interpret: all but escapes and code spans."""
    return re.sub(r"\\[^\w\s]|(`+)(?!`).*?(?<!`)\1(?!`)", "", markdown)


@pytest.mark.parametrize(
    "name", ["*evil*", "[evil](x)", "<b>evil</b>", "`evil`", "a``evil", "&evil;", "x\\0A# evil"]
)
def test_a_name_that_holds_markdown_stays_text(editor, name):
    bound, counter = f'%"{name}"', f'%"{name}.next"'
    text = counted("f", bound, parameters=f"i32 {bound}").replace("%next", counter)
    document = editor(MARKDOWN).open(text)
    for needle in ("loop:", f"{counter} =", bound):
        markdown = hover_text(document, needle)
        assert "evil" in markdown
        assert not re.search(r"[*\[>&`]evil|^# evil", prose(markdown), re.MULTILINE)
    assert bound in hover_text(editor().open(text), "loop:")


def test_a_symbol_is_never_blank(editor):
    symbols = editor().open(counted('" "', 3)).ask("textDocument/documentSymbol")
    assert symbols[0]["name"] == '" "'
