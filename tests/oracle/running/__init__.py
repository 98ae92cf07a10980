"""Compiles the probed form of programs, and runs it."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tests.oracle.program import Line, Program
from tests.oracle.running.files import Files
from tests.oracle.running.records import Log, read_logs
from tests.oracle.setting import CLANG, GCC, Setting

HERE = Path(__file__).parent
# Seconds after which a compiler counts as hung.
PATIENCE = 120
PROBES = ("-w", "-include", HERE / "probes.h", "-D__assert_fail=failAssertion")
UNDEFINED = (
    "signed-integer-overflow,shift,integer-divide-by-zero,float-cast-overflow,"
    "pointer-overflow,builtin,unreachable"
)
OPTIONS = {
    CLANG: (
        *(f"-fsanitize={UNDEFINED},array-bounds", "-fsanitize-trap=all"),
        *("-ferror-limit=0", "-Wno-c++11-narrowing", "-fuse-ld=lld-22"),
    ),
    GCC: (f"-fsanitize={UNDEFINED},bounds", "-fsanitize-undefined-trap-on-error", "-Wno-narrowing"),
}

# Trips in one run, over all its loops. A 16-bit counter that passes this has gone round.
BUDGET = 70_000
# Once this many of a program's runs have spent it, the rest get enough for an 8-bit counter.
FULL_OVERRUNS, SHORT_BUDGET = 2, 2_000


class CompileError(Exception):
    """`errors` has the first message for each line at fault, by its file's name and its number."""

    def __init__(self, output: str) -> None:
        super().__init__(output[:4000])
        self.errors: dict[tuple[str, int], str] = {}
        message = ""
        # An error may stand in a macro or a template, with a note where that is used.
        for name, line, is_error, text in re.findall(
            r"([\w.-]+):(\d+):\d+: +(error: )?(.*)", output
        ):
            message = text if is_error else message
            if is_error or re.search("in expansion of|(requested|required from) here", text):
                self.errors.setdefault((name, int(line)), message)

    def lines(self, files: Files) -> list[tuple[Program, Line, str]]:
        """For each error in a program's own text: the program, its line and the message."""
        return [
            (*lines[number - 1], message)
            for file, lines in enumerate(files.lines)
            for (name, number), message in self.errors.items()
            if name == files.name(file) and number <= len(lines)
        ]


def build(*command: str | Path) -> None:
    limited = [
        "timeout",
        "--verbose",
        str(PATIENCE),
        *command,
    ]  # It ends the driver's children too.
    done = subprocess.run(limited, stderr=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        raise CompileError(done.stderr)


def options(setting: Setting) -> list[str | Path]:
    wraps = ["-fno-sanitize=signed-integer-overflow"] * setting.wraps
    # A formula may name a private member, as a debugger may.
    access = ["-fno-access-control"] * setting.cpp
    return [*setting.flags, *PROBES, *OPTIONS[setting.compiler], *wraps, *access]


class Runner:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.runtime = folder / "runtime.o"
        limits = {"BUDGET": BUDGET, "FULL_OVERRUNS": FULL_OVERRUNS, "SHORT_BUDGET": SHORT_BUDGET}
        macros = [f"-D{name}={value}" for name, value in limits.items()]
        build(CLANG, "-O2", "-fPIC", *macros, "-c", HERE / "runtime.c", "-o", self.runtime)

    def scratch(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory(dir=self.folder)

    def run(self, programs: Sequence[Program], setting: Setting | None = None) -> list[Log]:
        """Each program's log. A run that traps leaves no entry but a counter's overflow."""
        files, setting = Files(programs), setting or programs[0].setting
        with self.scratch() as folder:
            sources = [Path(folder, files.name(file)) for file in range(len(files.lines))]
            for file, source in enumerate(sources):
                source.write_text(files.probed(file))
            command = [setting.driver, *options(setting)]
            if len(sources) > 1 and setting.interposable:
                library = Path(folder, "own.so")
                build(*command, "-shared", sources[0], "-o", library)
                sources = [*sources[1:], library, "-rdynamic"]
            return self.link_and_run(programs, [*command, *sources], Path(folder))

    def link_and_run(
        self, programs: Sequence[Program], command: list[str | Path], folder: Path
    ) -> list[Log]:
        build(*command, self.runtime, "-o", folder / "probed")
        orders = b"".join(
            word.to_bytes(16, sys.byteorder, signed=word < 0)
            for index, program in enumerate(programs)
            for run, values in enumerate(program.runs)
            if values is not None
            for word in (index, run, len(values), *values)
        )
        idle_threads_sleep = {"OMP_WAIT_POLICY": "passive"}
        output = subprocess.check_output(
            [folder / "probed"], input=orders, env=idle_threads_sleep, cwd=folder
        )
        return read_logs(programs, output)
