"""Reads what the runtime wrote: entries into loops, and how each run ended."""

import enum
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from tests.oracle.program import INSTANCE, TEXT_START, Program, Site, in_bytes, width_of

MOST_SITES = 6
# The words of a record before its values. `runtime.c` has the layout.
HEAD = 7 + MOST_SITES


class Ending(enum.IntEnum):
    """How an entry into a loop, or a run, ended. `runtime.c` has the same list."""

    LEFT = 0
    OVER_BUDGET = 1
    ABORTED = 2
    ESCAPED = 3
    TRAPPED = 4
    COUNTER_OVERFLOWED = 5


ENDINGS = tuple(Ending)


@dataclass(slots=True)
class Entry:
    """One entry into a loop. Unless the loop was left, its counts are lower bounds."""

    run: int
    site: Site
    ending: Ending
    # Body entries of each of the program's loops, from this entry until it ended.
    counts: list[int]
    # A name that is neither an integer nor a pointer has no value here.
    before: dict[str, int | Fraction]
    # The values on reaching the statement after the loop; empty if it was not reached.
    after: dict[str, int | Fraction]
    # The line of the jump that left the loop, 0 for its own test, or -1. In IR, a block's number.
    way: int = -1

    @property
    def trips(self) -> int:
        return self.counts[self.site.index]

    @property
    def numbers(self) -> dict[str, int]:
        """The values on entry, without addresses, which differ from process to process."""
        return {
            name.text: value
            for name in self.site.names
            if isinstance(value := self.before.get(name.text), int)
            and not (name.pointer or name.text.startswith(in_bytes("")))
            and name.text not in (TEXT_START.text, INSTANCE)
        }


class Run(NamedTuple):
    ending: Ending
    result: int
    # By loop.
    entries: Sequence[int] = ()
    trips: Sequence[int] = ()


@dataclass
class Log:
    """A program's distinct entries, and its runs by number."""

    entries: list[Entry] = field(default_factory=list)
    runs: dict[int, Run] = field(default_factory=dict)


def read_values(site: Site, words: list[int]) -> dict[str, int | Fraction]:
    """Each word is a value extended to 64 bits and read as signed, or half of a wider one."""
    values, rest = {}, iter(words)
    for (text, of, _), word in zip(site.names, rest, strict=False):
        if of:
            _, bits, signed = of
            value = word % 2**64 + (next(rest) << 64) if bits > 64 else word
            values[text] = value if signed else value % (1 << bits)
            continue
        if (shape := next(rest)) > 0:  # probes.h says what a shape is.
            values[text], values[width_of(text)] = Fraction(word, shape), 64
        elif shape:
            values[text], values[width_of(text)] = word if shape & 1 else word % 2**64, -shape & ~1
    return values


def read_logs(programs: Sequence[Program], output: bytes) -> list[Log]:
    logs = [Log() for _ in programs]
    words, seen, end = memoryview(output).cast("q").tolist(), set(), 0
    while (start := end) < len(words):
        before, after, run, index, at, ending, way, *counts = words[start : start + HEAD]
        middle = start + HEAD + before
        end = middle + after
        if at < 0:
            result, *entries = words[start + HEAD : middle]
            logs[index].runs[run] = Run(ENDINGS[ending], result, entries, counts)
        elif (record := output[8 * (start + 3) : 8 * end]) not in seen:
            seen.add(record)
            site = programs[index].sites[at]
            first = read_values(site, words[start + HEAD : middle])
            last = read_values(site, words[middle:end]) if after else {}
            logs[index].entries.append(Entry(run, site, ENDINGS[ending], counts, first, last, way))
    return logs
