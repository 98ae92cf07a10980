"""A program's man page, in roff."""

import re
from collections.abc import Iterator

from .help_text import Command


def escaped(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace('"', r"\(dq")
    text = re.sub(r"[^\0-\x7f]", lambda match: rf"\[u{ord(match[0]):04X}]", text)
    return re.sub(r"^(?=[.'])", r"\\&", text, flags=re.MULTILINE)


def arguments(command: Command) -> Iterator[str]:
    for title, entries in command.groups.items():
        if len(command.groups) > 1:
            yield from (".PP", f'.I "{escaped(title)}"')
        for entry in entries:
            yield from (".TP", f'.B "{escaped(entry.label)}"', escaped(entry.description))
    for note in command.notes:
        yield from (".PP", escaped(note))


def man_page(program: Command, version: str, related: list[str]) -> str:
    lines = [f'.TH {program.name.upper()} 1 "" "{version}" "User Commands"', ".nh", ".ad l"]
    lines += [".SH NAME", escaped(f"{program.name} - {program.summary}")]
    lines += [".SH SYNOPSIS", escaped(program.usage), ".SH OPTIONS", *arguments(program)]
    if program.commands:
        lines.append(".SH COMMANDS")
    for command in program.commands:
        lines += [f'.SS "{escaped(command.usage)}"', escaped(command.summary + ".")]
        lines += arguments(command)
    lines += [".SH SEE ALSO", *(f".BR {name} (1)" for name in related)]
    lines += [
        ".PP",
        "The manual is in",
        ".I share/doc/scevd",
        "under the same prefix as this page.",
    ]
    return "\n".join(lines) + "\n"
