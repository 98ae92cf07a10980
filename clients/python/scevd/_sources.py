"""Local files as text that JSON can carry."""

from __future__ import annotations

import codecs
import gzip
import os
import re
from pathlib import Path

from .errors import FileError

_BITCODE = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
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


def read_coverage(path: Path) -> str:
    """gcov compresses its JSON, and names the file so."""
    try:
        data = path.read_bytes()
        return (gzip.decompress(data) if path.suffix == ".gz" else data).decode()
    except (OSError, EOFError, UnicodeDecodeError) as error:
        raise FileError(f"cannot read the coverage data {path}: {error}") from error
