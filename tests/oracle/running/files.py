"""Lays a batch of programs out as files, whose plain and probed forms agree line for line."""

from collections.abc import Sequence

from tests.oracle.program import BOTH, Line, Program

HEADERS = [f"#include <{it}.h>" for it in ("assert", "ctype", "stdint", "string")]


class Files:
    """`lines[0]` is the programs' own file. `lines[1]`, if they have one, is the other."""

    def __init__(self, programs: Sequence[Program]) -> None:
        self.programs = programs
        self.setting = programs[0].setting
        sample = 'extern "C" ' * self.setting.cpp + "int sample(void);"
        top = [Line(it, it, files=BOTH) for it in (*HEADERS, sample)]
        common = dict.fromkeys(line for program in programs for line in program.common)
        lines = [(programs[0], line) for line in common]
        lines += [(program, line) for program in programs for line in program.lines]
        used = sorted({file for _, line in lines for file in line.files})
        lines[:0] = [(programs[0], line) for line in top]
        self.lines = [[it for it in lines if file in it[1].files] for file in used]

    def name(self, file: int) -> str:
        suffix = "cpp" if self.setting.cpp else "c"
        return f"{self.programs[0].name}{'-other' * file}.{suffix}"

    def plain(self, file: int = 0) -> str:
        return "".join(f"{line.plain}\n" for _, line in self.lines[file])

    def probed(self, file: int) -> str:
        text = "".join(f"{program.probed(line)}\n" for program, line in self.lines[file])
        return text if file else text + self.callers()

    def callers(self) -> str:
        calls = ", ".join(f"call_{program.name}" for program in self.programs)
        callers = "".join(f"{program.caller()}\n" for program in self.programs)
        return f"{callers}CALLS({calls})\n"
