"""Text that a connection holds in place of files."""

from __future__ import annotations

import contextlib
import itertools
import re
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Union

from . import _sources
from ._lending import Lender
from ._rpc import Connection
from .errors import Disconnected
from .model import Position

Place = Union[Position, tuple[int, int]]


def position_json(place: Place) -> dict[str, int]:
    line, character = (place.line, place.character) if isinstance(place, Position) else place
    return {"line": line, "character": character}


class Document:
    """Unsaved text, from `Daemon.open`. It stands in for its file until it is closed."""

    def __init__(self, workspace: Workspace, path: Path, text: str, language: str | None) -> None:
        self.path = path
        self.uri = path.as_uri()
        self._workspace = workspace
        self._text = text
        self._version = next(workspace.versions)
        language = language or ("llvm" if _sources.is_ir(path) else "c")
        item = {"uri": self.uri, "languageId": language, "version": self._version, "text": text}
        workspace.connection.notify("textDocument/didOpen", {"textDocument": item})

    @property
    def text(self) -> str:
        return self._text

    @property
    def version(self) -> int:
        """It grows with each edit, and a result's `version` names the one that it describes."""
        return self._version

    def set_text(self, text: str) -> None:
        with self._workspace.lock:
            self._change({"text": text}, text)

    def edit(self, start: Place, end: Place, text: str) -> None:
        """Puts `text` between two `(line, character)` places, which count from 0."""
        span = {"start": position_json(start), "end": position_json(end)}
        with self._workspace.lock:
            first, last = self._offset(**span["start"]), self._offset(**span["end"])
            if last < first:
                raise ValueError("the edit ends before it starts")
            self._change(
                {"range": span, "text": text}, self._text[:first] + text + self._text[last:]
            )

    def replace(self, old: str, new: str) -> None:
        """Replaces `old`, which must occur exactly once."""
        with self._workspace.lock:
            if (count := self._text.count(old)) != 1:
                raise ValueError(f"{old!r} occurs {count} times in {self.path.name}, not once")
            start = self._text.index(old)
            if "\r" in old or "\n" in old:  # A position cannot point between CR and LF.
                self.set_text(self._text.replace(old, new))
            else:
                self.edit(self._place(start), self._place(start + len(old)), new)

    def close(self) -> None:
        self._workspace.close(self)

    def __enter__(self) -> Document:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _place(self, offset: int) -> Place:
        return self._text.count("\n", 0, offset), offset - self._text.rfind("\n", 0, offset) - 1

    def _offset(self, line: int, character: int) -> int:
        lines = re.finditer("^[^\r\n]*", self._text, re.MULTILINE)
        found = next(itertools.islice(lines, line, None), None) if line >= 0 else None
        if found is None or not 0 <= character <= len(found[0]):
            raise ValueError(f"{self.path.name} has no place ({line}, {character})")
        return found.start() + character

    def _change(self, change: object, text: str) -> None:
        self._workspace.require_open(self)
        version = next(self._workspace.versions)
        params = {"textDocument": {"uri": self.uri, "version": version}, "contentChanges": [change]}
        self._workspace.connection.notify("textDocument/didChange", params)
        self._text, self._version = text, version


class Workspace:
    """A connection's documents: those that the user opened, and files sent for the last query."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.lock = threading.RLock()
        self.versions = itertools.count(1)
        self._open: dict[Path, Document] = {}
        self._sent: set[Path] = set()
        self._lender = Lender()

    def open(self, path: Path, text: str, language: str | None) -> Document:
        with self.lock:
            if path in self._open:
                self.close(self._open[path])
            self._open[path] = Document(self, path, text, language)
            return self._open[path]

    def close(self, document: Document) -> None:
        with self.lock, contextlib.suppress(Disconnected):
            if self._open.get(document.path) is document:
                del self._open[document.path]
                self._sent.discard(document.path)
                params = {"textDocument": {"uri": document.uri}}
                self.connection.notify("textDocument/didClose", params)

    def require_open(self, document: Document) -> None:
        if self._open.get(document.path) is not document:
            raise ValueError(f"{document.path.name} is not open on this connection")

    def send(self, files: Sequence[Path], params: Mapping[str, Any]) -> None:
        """Leaves just what this query needs at the daemon. Hold `lock` until it is asked."""
        texts = {
            path: self._open[path].text
            if path in self._open and path not in self._sent
            else _sources.read_text(path)
            for path in files
        }
        for path in self._sent - texts.keys():
            self.close(self._open[path])
        for path, text in texts.items():
            if path not in self._open:
                self.open(path, text, None)
                self._sent.add(path)
            elif text != self._open[path].text:
                self._open[path].set_text(text)
        if params.get("lendsFiles"):
            self.connection.handlers["scev/readFiles"] = lambda it: self._lender.lend(it["paths"])
            code = [each.text for path, each in self._open.items() if not _sources.is_ir(path)]
            self._lender.notice(code, [*params.get("flags", ()), params.get("database", "")])
            self._lender.folders |= {path.parent for path in files}
            if self._lender.has_changed():
                self.connection.notify("workspace/didChangeWatchedFiles", {"changes": []})
