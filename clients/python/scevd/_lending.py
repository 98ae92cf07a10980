"""Answers a remote daemon's requests for the local files that a compile lacks."""

from __future__ import annotations

import re
import threading
from collections.abc import Iterable
from pathlib import Path

from ._sources import absolute, read_text
from .errors import FileError

_SETTINGS = ("compile_commands.json", "compile_flags.txt", ".clangd", "scevd.toml")
_CODE = re.compile(r"\.(c|h|cc|hh|cpp|hpp|cxx|hxx|[ch]\+\+|ii?|inl|ipp|tpp|tcc)$", re.IGNORECASE)
_DIRECTIVE = re.compile(r"#(?:\\\r?\n|.)*")
_WORD_START = r"""(?<=["'</\\@=,(\s])"""
_WORD_END = r"""(?=["'>\\,)\s])"""


class Lender:
    """The daemon is not trusted with the disk. It gets a project's settings, C and C++ files under
    the working folder or `folders`, and the files whose names stand in the flags or in a directive
    of what it already has.
    """

    def __init__(self) -> None:
        self.folders: frozenset[Path] = frozenset()
        self._lock = threading.Lock()
        self._mentions: set[str] = set()
        self._answers: dict[Path, dict[str, str]] = {}

    def notice(self, code: Iterable[str] = (), words: Iterable[str] = ()) -> None:
        """Takes in what the daemon is sent."""
        with self._lock:
            self._mentions.update(line for text in code for line in _DIRECTIVE.findall(text))
            self._mentions.update(words)

    def lend(self, paths: list[str]) -> list[dict[str, str]]:
        """The result of `scev/readFiles`."""
        answers = {path: self._read(path) for path in map(Path, paths)}
        for path, answer in answers.items():
            texts = [answer.get("text", "")]
            self.notice(*((texts, ()) if _CODE.search(path.name) else ((), texts)))
        with self._lock:
            self._answers.update(answers)
        return [answers[Path(path)] for path in paths]

    def has_changed(self) -> bool:
        """Whether any answer would now be another. Each change is told once."""
        with self._lock:
            answers = dict(self._answers)
        if changed := any(self._read(path) != answer for path, answer in answers.items()):
            with self._lock:
                self._answers.clear()
        return changed

    def _read(self, path: Path) -> dict[str, str]:
        try:
            if not path.is_absolute() or not path.is_file():
                return {}
            if self._may_lend(path):
                return {"text": read_text(path), "real": str(path.resolve())}
        except (FileError, OSError) as error:
            return {"error": str(error)}
        return {"error": f"{path} is not sent, since no directive or flag spells its name"}

    def _may_lend(self, path: Path) -> bool:
        if path.name in _SETTINGS:
            return True
        if _CODE.search(path.name) and {Path.cwd(), *self.folders} & {*absolute(path).parents}:
            return True
        word = re.compile(_WORD_START + re.escape(path.name) + _WORD_END)
        with self._lock:
            return any(path.name in it and word.search(f" {it} ") for it in self._mentions)
