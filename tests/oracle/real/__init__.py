"""Runs a real library with counters in its loops, and holds scevd's answers against the counts."""

import re
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tests.oracle.claims import Json, Trial, unchecked_conditions
from tests.oracle.names import names_in
from tests.oracle.program import Site
from tests.oracle.real.counters import HERE, instrument
from tests.oracle.report import listed
from tests.oracle.running.records import Ending, Entry
from tests.oracle.setting import CLANG
from tests.support.client import Client

PATIENCE = 1200


@dataclass(frozen=True)
class Library:
    source: Path
    flags: Sequence[str]
    # A C file with `main`. scevd does not see it.
    driver: Path
    arguments: Sequence[Path]


@dataclass
class Outcome:
    figures: Counter[str] = field(default_factory=Counter)
    # Loops whose body was entered, by the `kind` of their count.
    entered: Counter[str] = field(default_factory=Counter)
    held: Counter[str] = field(default_factory=Counter)
    # The first of each sort for each loop.
    violations: dict[tuple[int, str], str] = field(default_factory=dict)

    def summary(self, name: str) -> str:
        figures = self.figures
        lines = [
            f"{name}: {figures['listed']:,} loops, {figures['counted']:,} with a counter",
            f"  {self.entered.total():,} entered: {listed(self.entered)}",
            f"  {figures['entries']:,} entries, {figures['distinct']:,} distinct",
            f"  {figures['blind']:,} of those where a name could not be read",
            f"  {self.held.total():,} claims held against a run: {listed(self.held)}",
            f"  {figures['unchecked']:,} conditions had no text to check",
            f"  {len(self.violations):,} violations",
            *(f"    {text}" for text in self.violations.values()),
        ]
        return "\n".join(lines)

    def violate(self, index: int, loop: Json, sort: str, detail: str) -> None:
        text = f"{loop['id']} `{loop['label']}`: {sort}: {detail}"
        self.violations.setdefault((index, sort), text)


def check(
    client: Client, library: Library, folder: Path, plant: Callable[[Json], None] = lambda _: None
) -> Outcome:
    """`plant` may change each loop's answer, to show that a wrong one is found."""
    # Once macros are expanded, each loop has a keyword of its own to put a counter at.
    expand = [CLANG, "-E", "-P", *library.flags, library.source]
    text = subprocess.check_output(expand).decode("ascii", "replace").replace("\ufffd", "?")
    document = client.open(text, f"file:///oracle/{library.source.stem}.c", "c")
    answer = document.send("scev/loops", scope="file", flags=["-w"]).result(PATIENCE)
    document.close()
    if answer["problems"]:
        raise RuntimeError(f"{library.source} is not analysed: {answer['problems'][0]}")
    loops, outcome = answer["loops"], Outcome()
    for loop in loops:
        plant(loop)
    sites = [Site(0, 0, names_in([loop["tripCount"]], typed=True)) for loop in loops]
    binary, log = folder / "counted", folder / "entries"
    build(text, loops, sites, library.driver, binary, outcome)
    command = [binary, *library.arguments]
    if status := subprocess.run(command, env={"ENTRIES": str(log)}, check=False).returncode:
        raise RuntimeError(f"the workload of {library.source.name} ended with status {status}")
    judge(loops, sites, log, outcome)
    return outcome


def build(
    text: str, loops: list[Json], sites: list[Site], driver: Path, binary: Path, outcome: Outcome
) -> None:
    """Compile the counted text. A name that does not compile where it is used is a violation."""
    source = binary.with_suffix(".c")
    command = [CLANG, "-O0", "-w", "-ferror-limit=0", "-include", HERE / "counters.h", source]
    command += ["-c", "-o", binary.with_suffix(".o")]
    while True:
        counted, outcome.figures["counted"] = instrument(text, loops, sites)
        source.write_text(counted)
        done = subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False)
        if done.returncode == 0:
            break
        errors = dict(re.findall(r"^names of (\d+):\d+:\d+: error: (.*)", done.stderr, re.M))
        if not any(sites[int(index)].names for index in errors):
            raise RuntimeError(f"the counted text does not compile:\n{done.stderr[:4000]}")
        for index, error in errors.items():
            outcome.violate(int(index), loops[int(index)], "unrecorded-name", error)
            sites[int(index)] = Site(0, 0, ())
    parts = [binary.with_suffix(".o"), HERE / "counters.c", driver]
    subprocess.run([CLANG, "-O1", *parts, "-lm", "-o", binary], check=True)


def records(log: Path) -> Iterator[list[int]]:
    with log.open() as lines:
        for line in lines:
            yield [int(word) for word in line.split()]


def constants_only(count: Json) -> Json:
    """What can be checked of a count without the names' values."""
    if any(each["condition"] for each in count["assumptions"]):
        return {**count, "exact": None, "max": None, "constantMax": None, "multiple": "1"}
    return count | {it: (count[it] or {}).get("constant") for it in ("exact", "max")}


def judge(loops: list[Json], sites: list[Site], log: Path, outcome: Outcome) -> None:
    figures, entered = outcome.figures, set()
    figures["listed"] = len(loops)
    for index, trips, *values in records(log):
        if index < 0:
            figures["entries"] = trips
            continue
        site, count = sites[index], loops[index]["tripCount"]
        figures["distinct"] += 1
        if trips > 0 and index not in entered:
            entered.add(index)
            outcome.entered[count["kind"]] += 1
            figures["unchecked"] += len(unchecked_conditions(count))
        if len(values) < len(site.names):
            figures["blind"] += 1
            count = constants_only(count)
        before = {name.text: value for name, value in zip(site.names, values, strict=False)}
        trial = Trial(Entry(0, site, Ending.LEFT, [trips], before, {}), outcome.held)
        trial.count(count)
        for fault in trial.faults:
            outcome.violate(index, loops[index], fault.sort, f"{fault.detail}, from {before}")
