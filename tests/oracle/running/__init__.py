"""Compiles the probed form of programs, runs it, and reads what each loop did."""

import enum
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tests.oracle.program import HEADERS, Program, Site, in_bytes

HERE = Path(__file__).parent
COMPILER = "clang-22"
TRAPS = ("-fsanitize=undefined", "-fsanitize-trap=undefined")

# Trips in one run, over all its loops. A 16-bit counter that passes this has gone round.
BUDGET = 70_000


class Ending(enum.IntEnum):
    """How an entry into a loop ended. `runtime.c` has the same list."""

    LEFT = 0
    OVER_BUDGET = 1
    TRAPPED = 2
    COUNTER_OVERFLOWED = 3


@dataclass(frozen=True)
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
        addresses = {*pointers, *map(in_bytes, pointers)}
        return {name: value for name, value in self.before.items() if name not in addresses}


class Runner:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.runtime = folder / "runtime.o"
        compile_c("-O2", f"-DBUDGET={BUDGET}", "-c", HERE / "runtime.c", "-o", self.runtime)

    def run(self, programs: Sequence[Program]) -> list[list[Entry]]:
        """Each program's entries. Of a run that traps, only a counter's overflow is kept."""
        flags = programs[0].flags
        wraps = ["-fno-sanitize=signed-integer-overflow"] if "-fwrapv" in flags else []
        source, binary = self.folder / f"{programs[0].name}.c", self.folder / programs[0].name
        calls = ", ".join(f"call_{program.name}" for program in programs)
        texts = [HEADERS, '#include "probes.h"', *(program.probed() for program in programs)]
        source.write_text("\n".join([*texts, f"Call *const calls[] = {{{calls}}};\n"]))
        compile_c(
            "-O0", "-w", *flags, *TRAPS, *wraps, "-I", HERE, source, self.runtime, "-o", binary
        )
        orders = "".join(
            f"{index} {run} {len(values)} {' '.join(map(halves, values))}\n"
            for index, program in enumerate(programs)
            for run, values in enumerate(program.runs)
        )
        output = subprocess.check_output([binary], input=orders, text=True)
        source.unlink()
        binary.unlink()
        return read_entries(programs, output)


def compile_c(*arguments: str | Path) -> None:
    subprocess.run([COMPILER, *arguments], check=True)


def halves(value: int) -> str:
    return "{:x} {:x}".format(*divmod(value % 2**128, 2**64))


def read_values(site: Site, words: str) -> dict[str, int]:
    pairs = zip(site.names, words.split(), strict=False)
    return {name.text: name.type.wrap(int(word, 16)) for name, word in pairs}


def read_entries(programs: Sequence[Program], output: str) -> list[list[Entry]]:
    entries: list[list[Entry]] = [[] for _ in programs]
    lines = output.splitlines()
    traps = {line for line in lines if line.startswith("trap")}
    for line in (line for line in lines if line not in traps):
        head, before, after = line.split("|")
        index, run, at, ending, *counts = map(int, head.split())
        if f"trap {index} {run}" not in traps or ending == Ending.COUNTER_OVERFLOWED:
            site = programs[index].sites[at]
            values = read_values(site, before), read_values(site, after)
            entries[index].append(Entry(run, site, Ending(ending), counts, *values))
    return entries
