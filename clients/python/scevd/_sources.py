"""Local files as text for a remote daemon, with the project's headers that they include."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from .errors import FileError

_BITCODE = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_INCLUDE = re.compile(
    r'(?:^[ \t]*#[ \t]*(?:include|include_next|import)|__has_include\s*\()\s*["<]([^">\n]+)[">]',
    re.MULTILINE,
)
# Literals are matched too, so that what looks like a comment inside one is passed over.
_C_COMMENT = re.compile(
    r"""R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(?P<comment>//[^\n]*|/\*.*?\*/)""",
    re.DOTALL,
)
_IR_COMMENT = re.compile(r'"[^"]*"|(?P<comment>;[^\n]*)')
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


def absolute(path: str | os.PathLike[str]) -> Path:
    """Symbolic links stay, since a compiler looks for headers beside the name that it is given."""
    return Path(os.path.normpath(Path(path).absolute()))


def is_ir(path: Path) -> bool:
    return path.suffix in (".ll", ".bc")


def read_text(path: Path) -> str:
    """Only comments may be in another encoding than UTF-8: elsewhere, bytes can decide a count."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from error
    if data.startswith(_BITCODE):
        raise FileError(
            f"{path} is bitcode, which cannot be sent; send its text, or use remote=True"
        )
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    text = data.removeprefix(codecs.BOM_UTF8).decode(errors="surrogateescape")
    if _STRAY_BYTE.search(text):
        text = (_IR_COMMENT if is_ir(path) else _C_COMMENT).sub(
            lambda found: _STRAY_BYTE.sub("\ufffd", found[0]) if found["comment"] else found[0],
            text,
        )
    if stray := _STRAY_BYTE.search(text):
        line = text.count("\n", 0, stray.start()) + 1
        raise FileError(f"{path}:{line} is not UTF-8 outside a comment, and cannot be sent")
    return text


def _values_of(options: Sequence[str], flags: Sequence[str]) -> Iterator[str]:
    for flag, following in zip(flags, [*flags[1:], ""]):
        for option in options:
            if flag.startswith(option):
                yield flag.removeprefix(option) or following


def with_headers(
    files: Sequence[Path], flags: Sequence[str], directory: Path, unsaved: Mapping[Path, str]
) -> dict[Path, str]:
    """The texts of `files` and of every header that they may include, whatever `#if` says.

    Headers are looked for beside their includer and in the folders that `flags` name.
    """
    folders = [directory / name for name in _values_of(("-I", "-iquote", "-isystem"), flags)]

    def candidates(name: str, beside: Path) -> list[Path]:
        paths = (absolute(folder / name) for folder in (beside, *folders))
        return [path for path in paths if path in unsaved or path.is_file()]

    waiting = list(files)
    for name in _values_of(("-include", "-imacros"), flags):
        waiting += candidates(name, directory)
    texts: dict[Path, str] = {}
    while waiting:
        path = waiting.pop()
        if path not in texts:
            texts[path] = unsaved[path] if path in unsaved else read_text(path)
            for name in () if is_ir(path) else _INCLUDE.findall(texts[path]):
                waiting += candidates(name, path.parent)
    return texts
