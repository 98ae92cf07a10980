"""Users' names and paths, made fit to show."""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import unquote

if TYPE_CHECKING:
    from .model import Range


def printable(text: str) -> str:
    """Spells out control characters, which a terminal would obey."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def place(uri: str, span: Range | None) -> str:
    """A file's name, and its line counted from 1."""
    name = unquote(uri.rpartition("/")[2])
    return name if span is None else f"{name}:{span.start.line + 1}"
