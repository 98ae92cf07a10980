"""A query's answers with what came beside them, and how they are shown."""

from __future__ import annotations

import html
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, overload

from ._text import place, printable
from .model import Command, Instance, Loop, Problem

T = TypeVar("T")


@dataclass(frozen=True)
class Result(Sequence[T]):
    """A sequence of answers. `version` is that of the text, or None for a file on disk."""

    items: tuple[T, ...]
    problems: tuple[Problem, ...]
    version: int | None
    scope: str
    command: Command | None
    instances: Mapping[str, tuple[Instance, ...]]
    notes: tuple[str, ...] = ()

    @overload
    def __getitem__(self, index: int) -> T: ...

    @overload
    def __getitem__(self, index: slice) -> tuple[T, ...]: ...

    def __getitem__(self, index: Any) -> Any:
        return self.items[index]

    def __iter__(self) -> Iterator[T]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)


_HEADINGS = ("Function", "Place", "Loop", "Trips", "Notes")


def _row(loop: Loop) -> tuple[str, ...]:
    count = loop.trip_count
    notes = [each.text for each in count.assumptions if not each.near_limit]
    if count.likely is None:
        notes += [each.text for each in count.reasons]
    else:
        doubts = (each.text for each in count.likely.unless if not each.near_limit)
        notes.append(f"Unless {', or '.join(doubts)}.")
    label = "  " * (loop.depth - 2) + "└ " * (loop.depth > 1) + loop.label
    cells = (loop.display_name, place(loop.uri, loop.range), label, str(count), " ".join(notes))
    return tuple(map(printable, cells))


def _html_row(tag: str, cells: Sequence[str]) -> str:
    start = f'<{tag} style="text-align: left; white-space: pre-wrap">'
    return "<tr>" + "".join(start + _html_code(cell) + f"</{tag}>" for cell in cells) + "</tr>"


def _html_code(text: str) -> str:
    """Notebooks look for TeX between dollar signs, except in `code`."""
    return f"<code>{html.escape(text)}</code>" if "$" in text or "\\" in text else html.escape(text)


class Loops(Result[Loop]):
    """Loops in text order. They show as a table, in a terminal and in a notebook."""

    def __repr__(self) -> str:
        rows = [_HEADINGS, *map(_row, self)]
        widths = [max(map(len, column)) for column in zip(*rows)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([*(lines if self else ["No loops."]), *map(str, self.problems)])

    def _repr_html_(self) -> str:
        body = "".join(_html_row("td", _row(loop)) for loop in self)
        table = f"<table><thead>{_html_row('th', _HEADINGS)}</thead><tbody>{body}</tbody></table>"
        return table + "".join(f"<pre>{html.escape(str(each))}</pre>" for each in self.problems)
