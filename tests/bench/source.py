"""The daemon on C and C++, beside running the compiler and then opt."""

import tempfile
from pathlib import Path
from statistics import median

from tests.bench import projects
from tests.bench.ir import BASELINE, about
from tests.bench.measure import Wire, cold_daemon, encode, run, seconds
from tests.bench.report import Report, duration
from tests.tools import reference

FIVE_HEADERS = """#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

int total(const std::vector<int> &values) {
  int sum = 0;
  for (std::size_t i = 0; i < values.size(); i++)
    sum += values[i];
  return sum;
}

int spaces(const std::string &text) {
  int found = 0;
  for (char letter : text)
    found += letter == ' ';
  return found;
}

int known(const std::map<int, int> &table, const std::unique_ptr<int[]> &keys, int n) {
  int found = 0;
  for (int i = 0; i < n; i++)
    found += table.count(keys[i]);
  return found;
}

void clamp(std::vector<int> &values) {
  for (int i = 0; i < BOUND; i++)
    values[i] = std::min(values[i], 255);
}
"""


def text(bound: int) -> str:
    return FIVE_HEADERS.replace("BOUND", str(bound))


def compile_and_opt(path: Path) -> float:
    """The same steps as for the reference module, with the two runs of opt in one."""
    module = path.with_suffix(".ll")
    clang = ["clang++-22", *reference.UNTOUCHED_IR, "-S", "-emit-llvm", path, "-o", module]
    passes = "-passes=mem2reg,loop-simplify,lcssa,print<scalar-evolution>"
    opt = [passes if word.startswith("-passes") else word for word in BASELINE]
    return run(clang)[0] + run([*opt, module])[0]


def edit(wire: Wire, path: Path, bound: int) -> float:
    """From a new bound to every loop of the file."""
    document = {"uri": path.as_uri(), "version": bound}
    change = {"textDocument": document, "contentChanges": [{"text": text(bound)}]}
    changed = encode("textDocument/didChange", change, request=False)
    elapsed, answer = wire.timed(changed + encode("scev/loops", about(path)))
    if answer["loops"][-1]["tripCount"]["constantMax"] != str(bound):
        raise RuntimeError(f"the answer does not follow the edit to {bound}")
    return elapsed


def repetition(wire: Wire, path: Path) -> float:
    """How many times as long a repeated question takes as one about the same function's IR."""
    questions = [encode("scev/loops", about(f, "clamp")) for f in (path, path.with_suffix(".ll"))]
    for question in questions:
        assert wire.timed(question)[1]["loops"]
    # In turns, since a shared machine's speed drifts.
    times = [[seconds(lambda q=q: wire.exchange(q)) for q in questions] for _ in range(5000)]
    return median(of_source for of_source, _ in times) / median(of_ir for _, of_ir in times)


def editing(report: Report, folder: Path) -> None:
    path = folder / "five.cpp"
    path.write_text(text(100))
    baseline = median(compile_and_opt(path) for _ in range(5))
    report.note("Baseline: clang++ and opt on five standard headers", duration(baseline))
    with cold_daemon() as wire:
        item = {"uri": path.as_uri(), "languageId": "cpp", "version": 1, "text": text(100)}
        opened = encode("textDocument/didOpen", {"textDocument": item}, request=False)
        first = wire.timed(opened + encode("scev/loops", about(path)))[0]
        report.note("Opening the file, to every loop", duration(first))
        times = [edit(wire, path, bound) for bound in range(101, 151)]
        report.faster("Edit to every loop, median", median(times), baseline, 5)
        report.at_most("A repeated question, against one about IR", repetition(wire, path), 1.5)


def sqlite(report: Report, folder: Path) -> None:
    source, module = reference.source(), folder / "sqlite3.ll"
    baselines, ours = [], []
    for _ in range(3):
        baselines.append(
            seconds(lambda: reference.compile_to(module)) + run([*BASELINE, module])[0]
        )
        with tempfile.TemporaryDirectory(dir=folder) as empty:
            ours.append(projects.cold(Path(empty), "loops", source, "--"))
    report.note("Baseline: making SQLite's module, and opt", duration(median(baselines)))
    report.faster("scev loops sqlite3.c, cold", median(ours), median(baselines), 1)


def benchmark(report: Report) -> None:
    with tempfile.TemporaryDirectory(prefix="scevd-") as folder:
        editing(report, Path(folder))
        sqlite(report, Path(folder))
