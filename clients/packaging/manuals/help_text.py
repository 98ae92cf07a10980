"""Reads a program's commands and options from its --help, as CLI11 lays that out."""

import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

DESCRIPTION_COLUMN = 30
# What CLI11 writes after an option's names, other than the name of its value.
ANNOTATION = re.compile(r"\.\.\.|REQUIRED|\(Env:|Needs:|Excludes:")


@dataclass
class Entry:
    """An option, a positional argument or a command's name."""

    label: str
    description: str

    @property
    def names(self) -> list[str]:
        return re.sub(r"\{.*?\}", "", self.label.split()[0]).split(",")

    @property
    def value(self) -> str:
        """What an option calls its value, or nothing for a flag."""
        words = ANNOTATION.split(self.label)[0].split()
        return words[1].partition("=")[0] if len(words) > 1 else ""

    @property
    def takes_path(self) -> bool:
        return self.value in ("FILE", "PATH", "DIR")


@dataclass
class Command:
    name: str
    summary: str
    usage: str
    groups: dict[str, list[Entry]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    commands: list["Command"] = field(default_factory=list)

    @property
    def options(self) -> list[Entry]:
        return [e for group in self.groups.values() for e in group if e.label.startswith("-")]

    @property
    def takes_files(self) -> bool:
        return "FILE" in self.usage


def output_of(*words: str) -> str:
    return subprocess.check_output(words, encoding="utf-8").strip()


def read_entries(lines: str) -> list[Entry]:
    entries = []
    for entry in re.findall(rf"^  \S.*(?:\n {{{DESCRIPTION_COLUMN}}}.*)*", lines, re.MULTILINE):
        label, description = entry[:DESCRIPTION_COLUMN], entry[DESCRIPTION_COLUMN:]
        if "\n" in entry and not label.endswith("  "):  # A long label has a line to itself.
            label, description = entry.split("\n", 1)
        entries.append(Entry(label.strip(), " ".join(description.split())))
    return entries


def read_help(*words: str) -> Command:
    """The command that `words` run, with its own commands."""
    head, *paragraphs = re.split(r"\n{2,}", output_of(*words, "--help"))
    summary, usage = head.split("\nUsage: ")
    command = Command(Path(words[-1]).name, summary.removesuffix("."), usage)
    for paragraph in paragraphs:
        title, _, lines = paragraph.partition(":\n")
        if title == "Subcommands":
            command.commands = [read_help(*words, e.names[0]) for e in read_entries(lines)]
        elif lines.startswith("  "):
            command.groups[title] = read_entries(lines)
        else:
            command.notes.append(paragraph)
    return command
