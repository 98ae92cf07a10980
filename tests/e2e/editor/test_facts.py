"""Declared facts and the audit's findings, while typing."""

import pytest

from tests.support.editor import MARKDOWN, diagnostics, hover_text, labels, span

WAIT = "int more(void);\nvoid f(void) {\n%s  while (more()) {}\n}\n"


@pytest.fixture
def opened(editor, tmp_path):
    def open_text(text, **settings):
        return editor(MARKDOWN, **settings).open(text, (tmp_path / "a.c").as_uri(), "c")

    return open_text


def marks(document):
    return [(it["code"], it["range"]["start"]["line"]) for it in diagnostics(document)]


def test_a_hint_and_a_hover_say_what_is_declared(opened):
    document = opened(WAIT % "  // scevd: bound 87 one byte\n")
    assert labels(document) == ["≤ 87 (declared)"]
    assert "one byte" in hover_text(document, "while")


@pytest.mark.parametrize(
    ("comment", "audit", "expected"),
    [
        ("", {}, []),
        ("", {"enabled": True}, [("unbounded", 2)]),
        ("// scevd: accept polls\n", {"enabled": True}, []),
        ("// scevd: bound 87\n", {"enabled": True, "max": 50}, [("over-max", 3)]),
    ],
)
def test_findings_are_marked_if_asked_for(opened, comment, audit, expected):
    assert marks(opened(WAIT % comment, audit=audit)) == expected


def test_an_inserted_comment_is_an_error_until_it_is_finished(opened):
    document = opened(WAIT % "")
    where = {"range": span(document, "while"), "context": {"diagnostics": []}}
    bound, _ = document.ask("textDocument/codeAction", **where)
    (edit,) = bound["edit"]["changes"][document.uri]
    assert edit["range"]["start"] == {"line": 2, "character": 0}
    start = document.offset("  while")
    document.splice(start, start, edit["newText"])
    assert marks(document) == [("bad-fact", 2)]
    end = document.offset("\n  while")
    document.splice(end, end, "4")
    assert labels(document) == ["≤ 4 (declared)"]
