"""Holds measured trips against the probes' counters.

The plain form of a batch is built for coverage, and makes the runs that the probed form finished.
"""

import json
import subprocess
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from tests.oracle import plan
from tests.oracle.program import Program
from tests.oracle.running import PROBES, Runner
from tests.oracle.running.files import Files
from tests.oracle.running.records import Ending, Log
from tests.oracle.setting import CLANG, GCC
from tests.support.client import Client

PARTS = ("c", "flow", "cpp", "cpp-steps", "std", "relational")
BATCH = 100
FLAGS = {
    CLANG: ("-fprofile-instr-generate", "-fcoverage-mapping", "-Wno-c++11-narrowing"),
    GCC: ("-O0", "--coverage", "-Wno-narrowing"),
}
EXPORT = {
    CLANG: "llvm-profdata-22 merge default.profraw -o runs && "
    "llvm-cov-22 export probed -instr-profile runs > runs.json",
    GCC: "gcov --json-format -b --stdout *.gcda > runs.json",
}


@dataclass
class Tally:
    # By compiler: the loops that were entered, and those of them that have a figure.
    entered: Counter[str] = field(default_factory=Counter)
    measured: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        self.entered += other.entered
        self.measured += other.measured
        self.failures += other.failures

    def summary(self) -> str:
        lines = [
            f"{it}: {self.entered[it]:,} loops entered, {self.measured[it]:,} with a figure"
            for it in FLAGS
        ]
        return "\n".join([*lines, f"{len(self.failures):,} figures differ from the counters"])


def keep_finished_runs(runner: Runner, programs: Sequence[Program]) -> list[Log]:
    """Leave out each run that does not end, or is undefined. That may change the later ones."""
    setting = programs[0].setting
    while True:
        builds = [runner.run(programs, it) for it in dict.fromkeys([setting, setting.strict()])]
        unfinished = [
            (program, number)
            for logs in builds
            for program, log in zip(programs, logs, strict=True)
            for number, run in log.runs.items()
            if run.ending != Ending.LEFT
        ]
        if not unfinished:
            return builds[0]
        for program, number in unfinished:
            program.runs[number] = None


def cover(runner: Runner, files: Files, folder: Path) -> Path:
    """Build and run the plain form. Give its first file, which has runs.json beside it."""
    setting = files.setting
    sources = [folder / files.name(it) for it in range(len(files.lines))]
    for number, source in enumerate(sources):
        source.write_text(files.plain(number) + ("" if number else files.callers()))
    command = [setting.driver, *setting.flags, *map(str, PROBES), *FLAGS[setting.compiler]]
    entry = {"directory": str(folder), "file": sources[0].name}
    database = [{**entry, "arguments": [*command, sources[0].name]}]
    (folder / "compile_commands.json").write_text(json.dumps(database))
    runner.link_and_run(files.programs, [*command, *sources], folder)
    subprocess.run(
        EXPORT[setting.compiler], shell=True, cwd=folder, check=True, capture_output=True
    )
    return sources[0]


def judge(client: Client, runner: Runner, programs: Sequence[Program]) -> Tally:
    logs = keep_finished_runs(runner, programs)
    runs = {it.name: log.runs.values() for it, log in zip(programs, logs, strict=True)}
    files, tally = Files(programs), Tally()
    with runner.scratch() as folder:
        document = {"uri": cover(runner, files, Path(folder)).as_uri()}
        answer = client.request(
            "scev/loops", {"textDocument": document, "coverage": f"{folder}/runs.json"}
        )
    tally.failures += [f"{files.setting}: {it['text']}" for it in answer["problems"]]
    for loop in answer["loops"]:
        number = loop["range"]["start"]["line"]
        program, line = files.lines[0][min(number, len(files.lines[0]) - 1)]
        if line.site is None:
            continue
        counted = {
            "entries": str(sum(run.entries[line.site] for run in runs[program.name])),
            "trips": str(sum(run.trips[line.site] for run in runs[program.name])),
        }
        is_entered = counted["entries"] != "0"
        tally.entered[files.setting.compiler] += is_entered
        tally.measured[files.setting.compiler] += is_entered and loop["measured"] is not None
        if loop["measured"] not in (None, counted):
            tally.failures.append(
                f"{program.kind} {files.setting}: measured {loop['measured']}, counted {counted}"
                f" at `{line.plain.strip()}`\n{program.plain()}"
            )
    return tally


def batch(seed: int, number: int, size: int = BATCH) -> list[Program]:
    """The parts take turns, and so do the compilers."""
    part = plan.PARTS[PARTS[number // 2 % len(PARTS)]]
    compiler = list(FLAGS)[number % 2]
    rng = Random(f"{seed}/measured/{number}")
    while True:
        programs = replace(part, rare=0).programs(rng, size)
        setting = programs[0].setting
        if setting.compiler == compiler and not setting.interposable:
            return programs


def run(socket: Path, runner: Runner, seed: int, loops: int, jobs: int) -> Tally:
    """Judge whole rounds of batches until so many loops were entered."""

    def judge_batch(number: int) -> Tally:
        with Client.connect(socket) as client:
            client.initialize()
            return judge(client, runner, batch(seed, number))

    tally, start, length = Tally(), 0, len(PARTS) * len(FLAGS)
    with ThreadPoolExecutor(jobs) as pool:
        while tally.entered.total() < loops and not tally.failures:
            for each in pool.map(judge_batch, range(start, start + length)):
                tally.add(each)
            start += length
    return tally
