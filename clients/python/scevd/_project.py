"""What a remote daemon needs to compile a local file: its flags' files, and its headers."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ._sources import absolute, is_ir, read_text

_INCLUDE = re.compile(
    r'(?:^[ \t]*#[ \t]*(?:include|include_next|import)|__has_include\s*\()\s*["<]([^">\n]+)[">]',
    re.MULTILINE,
)
_FOLDER_OPTIONS = ("-I", "-iquote", "-isystem", "-idirafter")
_HEADER_OPTIONS = ("-include", "-imacros")


def texts_for(
    files: Sequence[Path], params: Mapping[str, Any], unsaved: Mapping[Path, str]
) -> dict[Path, str]:
    """The texts of `files` and of all that compiling them may read, whatever `#if` says."""
    project = _Project(unsaved)
    for file in files:
        project.read(file)
        if not is_ir(file):
            project.add_source(file, params)
    return project.texts


def _values_of(options: Sequence[str], flags: Sequence[str]) -> Iterator[str]:
    for flag, following in zip(flags, [*flags[1:], ""]):
        for option in options:
            if flag.startswith(option):
                yield flag.removeprefix(option) or following


class _Project:
    def __init__(self, unsaved: Mapping[Path, str]) -> None:
        self.texts: dict[Path, str] = {}
        self._unsaved = unsaved

    def read(self, path: Path) -> str:
        if path not in self.texts:
            self.texts[path] = self._unsaved[path] if path in self._unsaved else read_text(path)
        return self.texts[path]

    def add_source(self, source: Path, params: Mapping[str, Any]) -> None:
        folders: dict[Path, None] = {}  # An ordered set.
        waiting = [source]
        for directory, words in self._commands(source, params):
            flags = list(self._expanded(words, directory, ()))
            folders.update({directory / name: None for name in _values_of(_FOLDER_OPTIONS, flags)})
            for name in _values_of(_HEADER_OPTIONS, flags):
                waiting += self._existing([each / name for each in (directory, *folders)])
        seen = set()
        while waiting:
            if (path := waiting.pop()) not in seen:
                seen.add(path)
                for name in _INCLUDE.findall(self.read(path)):
                    waiting += self._existing([each / name for each in (path.parent, *folders)])

    def _existing(self, paths: Sequence[Path]) -> list[Path]:
        return [path for path in map(absolute, paths) if path in self._unsaved or path.is_file()]

    def _expanded(
        self, words: Sequence[str], folder: Path, within: tuple[Path, ...]
    ) -> Iterator[str]:
        """With each `@file` in place. `within` holds those being expanded."""
        for word in words:
            found = self._existing([folder / word[1:]]) if word.startswith("@") else []
            if found and found[0] not in within:
                yield from self._expanded(_split(self.read(found[0])), folder, (*within, *found))
            else:
                yield word

    def _commands(self, source: Path, params: Mapping[str, Any]) -> list[tuple[Path, list[str]]]:
        """The folders and flags that the daemon may use for `source`."""
        if "flags" in params:
            return [(Path(params["directory"]), params["flags"])]
        if "database" in params:
            folders, names = [Path(params["database"])], ["compile_commands.json"]
        else:
            folders = list(source.parents)
            names = ["compile_commands.json", "build/compile_commands.json"]
        names.append("compile_flags.txt")
        found = self._existing([folder / name for folder in folders for name in names])
        if not found:
            return []
        database, text = found[0], self.read(found[0])
        if database.suffix == ".txt":
            return [(database.parent, [line.strip() for line in text.splitlines()])]
        try:
            entries = [(database.parent / each["directory"], each) for each in json.loads(text)]
            own = [(at, each) for at, each in entries if absolute(at / each["file"]) == source]
            # A file that is not listed may borrow from any entry.
            return [
                (at, each.get("arguments") or _split(each["command"]))
                for at, each in own or entries
            ]
        except (ValueError, LookupError, TypeError):
            return []  # The daemon says what is wrong with it.


def _split(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError:  # Compilers let a quote stay open.
        return command.split()
