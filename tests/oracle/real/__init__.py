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
from tests.oracle.real.likely import LikelyCounts, claim_of
from tests.oracle.report import listed
from tests.oracle.running.records import Ending, Entry
from tests.oracle.setting import CLANG
from tests.support.client import Client

PATIENCE = 1200


@dataclass(frozen=True)
class Library:
    source: Path
    flags: Sequence[str]
    # A file with `main`. scevd does not see it.
    driver: Path
    arguments: Sequence[Path | str]

    @property
    def is_cpp(self) -> bool:
        return self.source.suffix == ".cpp"

    def text(self) -> str:
        """Once macros are expanded, each loop has a keyword of its own to put a counter at.

        C++ stays as it is, since the standard library would become a part of the program.
        """
        expand = [CLANG, "-E", "-P", *self.flags, self.source]
        data = self.source.read_bytes() if self.is_cpp else subprocess.check_output(expand)
        return data.decode("ascii", "replace").replace("\ufffd", "?")

    @property
    def flags_of_text(self) -> list[str]:
        return ["-w", *(self.flags if self.is_cpp else ())]


@dataclass
class Outcome:
    figures: Counter[str] = field(default_factory=Counter)
    # Loops whose body was entered, by the `kind` of their count.
    entered: Counter[str] = field(default_factory=Counter)
    held: Counter[str] = field(default_factory=Counter)
    # The first of each sort for each loop.
    violations: dict[tuple[int, str], str] = field(default_factory=dict)
    likely: LikelyCounts = field(default_factory=LikelyCounts)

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
            *self.likely.summary(),
        ]
        return "\n".join(lines)

    def violate(self, index: int, loop: Json, sort: str, detail: str) -> None:
        text = f"{loop['id']} `{loop['label']}`: {sort}: {detail}"
        self.violations.setdefault((index, sort), text)


def check(
    client: Client, library: Library, folder: Path, plant: Callable[[Json], None] = lambda _: None
) -> Outcome:
    """`plant` may change each loop's answer, to show that a wrong one is found."""
    text, language = library.text(), "cpp" if library.is_cpp else "c"
    document = client.open(text, f"file:///oracle/{library.source.stem}.{language}", language)
    answer = document.send("scev/loops", scope="file", flags=library.flags_of_text).result(PATIENCE)
    document.close()
    if answer["problems"]:
        raise RuntimeError(f"{library.source} is not analysed: {answer['problems'][0]}")
    loops, outcome = [it for it in answer["loops"] if it["uri"] == document.uri], Outcome()
    for loop in loops:
        plant(loop)
    sites = [site_of(loop["tripCount"], claim_of(loop)) for loop in loops]
    binary, log = folder / "counted", folder / "entries"
    build(text, loops, sites, library, binary, outcome)
    command = [binary, *library.arguments]
    env = {"ENTRIES": str(log)}
    done = subprocess.run(command, cwd=folder, env=env, stdout=subprocess.DEVNULL, check=False)
    if status := done.returncode:
        raise RuntimeError(f"the workload of {library.source.name} ended with status {status}")
    judge(loops, sites, log, outcome)
    return outcome


def site_of(*claims: Json | None) -> Site:
    return Site(0, 0, names_in(filter(None, claims), typed=True))


def build(
    text: str,
    loops: list[Json],
    sites: list[Site],
    library: Library,
    binary: Path,
    outcome: Outcome,
) -> None:
    """Compile the counted text. A proved count's name that does not compile is a violation."""
    source, counters = binary.with_suffix(".cpp" if library.is_cpp else ".c"), binary.parent / "c.o"
    compiler = [CLANG, *library.flags_of_text]
    if library.is_cpp:  # A formula may name a private member, as a debugger may.
        compiler += ["--driver-mode=g++", "-fno-access-control"]
    command = [*compiler, "-ferror-limit=0", "-include", HERE / "counters.h", source]
    command += ["-c", "-o", binary.with_suffix(".o")]
    while True:
        counted, outcome.figures["counted"] = instrument(text, loops, sites, cpp=library.is_cpp)
        source.write_text(counted)
        done = subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False)
        if done.returncode == 0:
            break
        found = re.findall(r"^names of (\d+):\d+:\d+: (?:error|note): (.*)", done.stderr, re.M)
        errors = {int(index): error for index, error in reversed(found)}
        if not any(sites[index].names for index in errors):
            raise RuntimeError(f"the counted text does not compile:\n{done.stderr[:4000]}")
        for index, error in errors.items():
            loop = loops[index]
            if claim_of(loop) and index not in outcome.likely.unread:
                outcome.likely.unread[index] = f"{loop['id']} `{loop['label']}`: {error}"
                sites[index] = site_of(loop["tripCount"])
            else:
                outcome.violate(index, loop, "unrecorded-name", error)
                sites[index] = site_of()
    subprocess.run([CLANG, "-O1", "-c", HERE / "counters.c", "-o", counters], check=True)
    parts = [binary.with_suffix(".o"), counters, library.driver]
    subprocess.run([*compiler, *parts, "-lm", "-o", binary], check=True)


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
            figures["entries"] += trips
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
        entry = Entry(0, site, Ending.LEFT, [trips], before, {})
        if len(values) == len(site.names):
            outcome.likely.hold(index, loops[index], entry)
        trial = Trial(entry, outcome.held)
        trial.count(count)
        for fault in trial.faults:
            outcome.violate(index, loops[index], fault.sort, f"{fault.detail}, from {before}")
