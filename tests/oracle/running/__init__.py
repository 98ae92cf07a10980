"""Compiles the probed form of programs, runs it, and reads what each loop did."""

import enum
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tests.oracle.program import HEADERS, TEXT_START, Program, Site, in_bytes

HERE = Path(__file__).parent
COMPILER = "clang-22"
UNDEFINED = (
    "signed-integer-overflow,shift,integer-divide-by-zero,float-cast-overflow,array-bounds,"
    "pointer-overflow,builtin,unreachable"
)
TRAPS = (f"-fsanitize={UNDEFINED}", "-fsanitize-trap=all", "-D__assert_fail=failAssertion")

# Trips in one run, over all its loops. A 16-bit counter that passes this has gone round.
BUDGET = 70_000
# Once this many of a program's runs have spent it, the rest get enough for an 8-bit counter.
FULL_OVERRUNS, SHORT_BUDGET = 3, 2_000

# The words of a record before its values. `runtime.c` has the layout.
HEAD = 12


class Ending(enum.IntEnum):
    """How an entry into a loop ended. `runtime.c` has the same list."""

    LEFT = 0
    OVER_BUDGET = 1
    ABORTED = 2
    TRAPPED = 3
    COUNTER_OVERFLOWED = 4


@dataclass(slots=True)
class Entry:
    """One entry into a loop. Unless the loop was left, its counts are lower bounds."""

    run: int
    site: Site
    ending: Ending
    # Body entries of each of the program's loops, from this entry until it ended.
    counts: list[int]
    before: dict[str, int]
    # The values on reaching the statement after the loop; empty if it was not reached.
    after: dict[str, int]

    @property
    def trips(self) -> int:
        return self.counts[self.site.index]

    @property
    def numbers(self) -> dict[str, int]:
        """The values on entry, without addresses, which differ from process to process."""
        pointers = [name.text for name in self.site.names if name.pointer]
        addresses = {*pointers, *map(in_bytes, pointers), TEXT_START.text}
        return {name: value for name, value in self.before.items() if name not in addresses}


class Runner:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.runtime = folder / "runtime.o"
        limits = {"BUDGET": BUDGET, "FULL_OVERRUNS": FULL_OVERRUNS, "SHORT_BUDGET": SHORT_BUDGET}
        macros = [f"-D{name}={value}" for name, value in limits.items()]
        compile_c("-O2", *macros, "-c", HERE / "runtime.c", "-o", self.runtime)

    def run(self, programs: Sequence[Program]) -> list[list[Entry]]:
        """Each program's distinct entries. A run that traps leaves only a counter's overflow."""
        flags = programs[0].flags
        wraps = ["-fno-sanitize=signed-integer-overflow"] if "-fwrapv" in flags else []
        source, binary = self.folder / f"{programs[0].name}.c", self.folder / programs[0].name
        calls = ", ".join(f"call_{program.name}" for program in programs)
        texts = [HEADERS, '#include "probes.h"', *(program.probed() for program in programs)]
        source.write_text("\n".join([*texts, f"Call *const calls[] = {{{calls}}};\n"]))
        compile_c(
            "-O0", "-w", *flags, *TRAPS, *wraps, "-I", HERE, source, self.runtime, "-o", binary
        )
        orders = b"".join(
            (word % 2**128).to_bytes(16, sys.byteorder)
            for index, program in enumerate(programs)
            for run, values in enumerate(program.runs)
            for word in (index, run, len(values), *values)
        )
        output = subprocess.check_output([binary], input=orders)
        source.unlink()
        binary.unlink()
        return read_entries(programs, output)


def compile_c(*arguments: str | Path) -> None:
    subprocess.run([COMPILER, *arguments], check=True)


def read_values(site: Site, words: list[int]) -> dict[str, int]:
    """Each word is a value extended to 64 bits and read as signed, or half of a wider one."""
    values, rest = {}, iter(words)
    for (text, (_, bits, signed), _), word in zip(site.names, rest, strict=False):
        value = word % 2**64 + (next(rest) << 64) if bits > 64 else word
        values[text] = value if signed else value % (1 << bits)
    return values


def read_entries(programs: Sequence[Program], output: bytes) -> list[list[Entry]]:
    entries: list[list[Entry]] = [[] for _ in programs]
    words, seen, end = memoryview(output).cast("q").tolist(), set(), 0
    while (start := end) < len(words):
        before, after, run, index, at, ending, *counts = words[start : start + HEAD]
        middle = start + HEAD + before
        end = middle + after
        if (record := output[8 * (start + 3) : 8 * end]) not in seen:
            seen.add(record)
            site = programs[index].sites[at]
            values = (
                read_values(site, it) for it in (words[start + HEAD : middle], words[middle:end])
            )
            entries[index].append(Entry(run, site, Ending(ending), counts, *values))
    return entries
