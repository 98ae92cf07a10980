"""The daemon on SQLite's IR, beside rerunning opt."""

import os
import re
import shutil
import time
from pathlib import Path
from statistics import median

from tests.bench.editing import KINDS, Editor
from tests.bench.measure import (
    Json,
    checked,
    cold_daemon,
    connection,
    encode,
    peak_memory,
    percentile,
    run,
    seconds,
)
from tests.bench.report import Report, duration, megabytes
from tests.support import BIN
from tests.support.daemon import Daemon, private_socket
from tests.tools import reference

FUNCTION = "sqlite3BitvecDestroy"
BASELINE = [
    *("opt-22", "-disable-output", "-passes=print<scalar-evolution>"),
    "-scalar-evolution-classify-expressions=0",
]


def about(module: Path, function: str | None = None) -> Json:
    return {"textDocument": {"uri": module.as_uri()}, "function": function}


def cold(module: Path, function: str | None, runs: int) -> tuple[float, int]:
    """The median time from starting the daemon to its answer, and its peak memory."""
    times, peaks = [], []
    for _ in range(runs):
        start = time.perf_counter()
        with cold_daemon() as wire:
            reply = wire.exchange(encode("scev/loops", about(module, function)))
            times.append(time.perf_counter() - start)
            assert checked(reply)["loops"]
            peaks.append(peak_memory(wire.pids()))
    return median(times), max(peaks)


def tenfold(module: Path) -> Path:
    """Ten copies of the module in one, with the globals and the metadata of each renamed."""
    path = module.with_name("tenfold.ll")
    if path.exists():
        return path
    text = module.read_text()
    shared = re.compile(r"^(?:source_filename|target|attributes|declare|%|![a-z]).*\n", re.M)
    declared = set(re.findall(r"^declare .*?@([\w.]+)\(", text, re.M))
    nodes = len(re.findall(r"^!\d", text, re.M))
    own = shared.sub("", text)

    def copy(number: int) -> str:
        def rename(found: re.Match[str]) -> str:
            if found[1] is not None:
                return found[0] if found[1] in declared else f"@{found[1]}.{number}x"
            return found[0] if found[2] is None else f"!{int(found[2]) + number * nodes}"

        return re.sub(r'"[^"\n]*"|@([\w.]+)|!(\d+)', rename, own)

    partial = path.with_suffix(".partial")
    with partial.open("w") as out:
        out.write(text)
        out.writelines(copy(number) for number in range(1, 10))
    return partial.rename(path)


def warm(report: Report, module: Path, baseline: float) -> None:
    with (
        private_socket() as path,
        Daemon(path, "--log-file", path.with_name("log")),
        connection(path) as wire,
    ):
        question = encode("scev/loops", about(module, FUNCTION))
        assert wire.timed(question)[1]["loops"]
        nothing = encode("scev/nothing")
        repeated = median(seconds(lambda: wire.exchange(question)) for _ in range(5000))
        empty = median(seconds(lambda: wire.exchange(nothing)) for _ in range(5000))
        report.faster("A repeated question", repeated, baseline, 10_000)
        report.note("  against an empty round trip", f"{repeated / empty:.1f}× {duration(empty)}")

        command = [BIN / "scev", "loops", module, "--function", FUNCTION, "--scope", "function"]
        env = {**os.environ, "SCEVD_SOCKET": str(path)}
        whole = median(run(command, env)[0] for _ in range(200))
        report.faster("scev loops --function F, whole process, warm", whole, baseline, 300)

        rewritten = Path(shutil.copy(module, module.with_name("rewritten.ll")))
        wire.ask("scev/loops", about(rewritten))
        with rewritten.open("a") as out:
            out.write("\n")
        built = wire.ask("scev/stats")["misses"]
        elapsed = wire.timed(encode("scev/loops", about(rewritten, FUNCTION)))[0]
        wire.ask("scev/loops", about(rewritten))
        report.note("The file rewritten on disk, to one answer", duration(elapsed))
        report.at_most("  units rebuilt", wire.ask("scev/stats")["misses"] - built, 0)
        rewritten.unlink()


def edits(report: Report, module: Path, baseline: float) -> float:
    with cold_daemon() as wire:
        editor = Editor(wire, module)
        times = {kind: [editor.one_edit(kind) for _ in range(500)] for kind in KINDS}
        real = times["changed line"] + times["inserted line"]
        report.faster("Ranged edit to new answer, median", median(real), baseline, 200)
        report.faster("  99th percentile", percentile(real, 0.99), baseline, 20)
        report.faster("  a new function, median", median(times["new function"]), baseline, 200)

        def memory_after(count: int) -> int:
            for number in range(count):
                editor.one_edit(KINDS[number % len(KINDS)])
            used: int = wire.ask("scev/stats")["memoryBytes"]
            return used

        before, after = memory_after(500), memory_after(5000)  # Each is made and undone.
        report.at_most(
            f"Memory after 10,000 edits, against {megabytes(before)}", after / before, 1.1
        )
        resent = median(editor.resend() for _ in range(3))
        report.note("The whole text sent again, to one answer", duration(resent))
    return median(real)


def benchmark(report: Report) -> None:
    module = reference.module()
    # In turns, since a shared machine's speed drifts.
    runs, colds = zip(
        *((run([*BASELINE, module]), cold(module, None, 1)) for _ in range(5)), strict=True
    )
    baseline, memory = median(elapsed for elapsed, _ in runs), runs[0][1]
    report.note("Baseline: rerunning opt", f"{duration(baseline)}, {megabytes(memory)}")

    one, _ = cold(module, FUNCTION, 9)
    every, peak = median(elapsed for elapsed, _ in colds), max(used for _, used in colds)
    report.faster("Cold start to one function", one, baseline, 15)
    report.faster("Cold start to every loop", every, baseline, 2)
    report.at_most(f"Peak memory, {megabytes(peak)}, against opt's", peak / memory, 1)
    warm(report, module, baseline)
    edit = edits(report, module, baseline)

    large = tenfold(module)
    growth = large.stat().st_size / module.stat().st_size
    for label, function in (
        ("Ten times the size: cold to one function", FUNCTION),
        ("  cold to every loop", None),
    ):
        # In turns, since a shared machine's speed drifts.
        ratios = [cold(large, function, 1)[0] / cold(module, function, 3)[0] for _ in range(3)]
        report.at_most(label, median(ratios), growth)
    with cold_daemon() as wire:
        editor = Editor(wire, large)
        times = [editor.one_edit(kind) for kind in KINDS[:2] for _ in range(500)]
    report.at_most("  ranged edit, median", median(times) / edit, 2)
