"""Builds the form of a batch that counts its work, and calls its functions."""

import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tests.oracle.running import PATIENCE, build
from tests.oracle.running.records import Ending
from tests.oracle.setting import Setting
from tests.oracle.work.program import C_HEAD, CPP_HEAD, Function, Program

TRAPS = ("-fsanitize=undefined", "-fsanitize-trap=all", "-fno-sanitize=vptr,function")
ENDINGS = {"returned": Ending.LEFT, "stopped": Ending.OVER_BUDGET}


class Call(NamedTuple):
    function: Function
    inputs: tuple[int, ...]
    # What the data that branches read is filled with. `twin.h` has the meanings.
    filling: int
    budget: int

    @property
    def values(self) -> dict[str, int]:
        return dict(zip(self.function.inputs, self.inputs, strict=True))


class Run(NamedTuple):
    call: Call
    ending: Ending
    # A lower bound, unless the call returned.
    work: int


def head(setting: Setting) -> str:
    return CPP_HEAD if setting.cpp else C_HEAD


def caller(number: int, function: Function) -> str:
    makers = (
        it.maker.replace("@", f"inputs[{at}]") for at, it in enumerate(function.parameters, 1)
    )
    return f"  case {number}: {function.name}({', '.join(makers)}); break;\n"


class Twin:
    def __init__(self, programs: Sequence[Program], setting: Setting, folder: Path) -> None:
        exported = [it for program in programs for it in program.functions if it.exported]
        self.numbers = {function: number for number, function in enumerate(exported)}
        self.path = folder / "twin"
        source = self.path.with_suffix(".cpp" if setting.cpp else ".c")
        source.write_text(
            f'{head(setting)}#include "{Path(__file__).with_suffix(".h")}"\n'
            + "".join(program.twin() for program in programs)
            + "static void call(long function, const long *inputs) {\n  switch (function) {\n"
            + "".join(caller(*each) for each in enumerate(exported))
            + "  }\n}\n"
        )
        # An optimiser would fold some undefined behaviour away before it traps.
        options = [*setting.flags, "-O0", "-w", "-fuse-ld=lld-22", *TRAPS]
        build(setting.driver, *options, source, "-o", self.path)

    def run(self, calls: Sequence[Call]) -> list[Run]:
        """A call that is stopped or traps ends its process, and a new one makes the rest."""
        runs: list[Run] = []
        orders = [
            (self.numbers[it.function], it.budget, it.filling, len(it.inputs), *it.inputs)
            for it in calls
        ]
        lines = [" ".join(map(str, order)) for order in orders]
        while len(runs) < len(calls):
            text = "\n".join(lines[len(runs) :])
            done = subprocess.run(
                [self.path],
                input=text,
                capture_output=True,
                text=True,
                timeout=PATIENCE,
                check=False,
            )
            for work, ending in map(str.split, done.stdout.splitlines()):
                runs.append(Run(calls[len(runs)], ENDINGS[ending], int(work)))
            if done.returncode in (-signal.SIGILL, -signal.SIGTRAP):
                runs.append(Run(calls[len(runs)], Ending.TRAPPED, 0))
            elif done.returncode:
                call = calls[len(runs)]
                raise RuntimeError(
                    f"{call.function.name} {call.values} ended with {done.returncode}"
                )
        return runs
