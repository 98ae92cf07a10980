"""Audits of whole projects, cold and from the cache on disk."""

import contextlib
import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean, median

from tests.bench.ir import BASELINE
from tests.bench.measure import peak_memory, run
from tests.bench.report import Report, duration
from tests.support import BIN
from tests.support.daemon import Daemon, private_socket, wait_for
from tests.support.editor import REFRESHING, diagnostics, labels
from tests.tools import reference

GOOGLETEST = Path("/usr/src/googletest")
TURNS = 3


def measured(folder: Path, *arguments: str | Path) -> tuple[float, int]:
    """The command's time and peak memory with a new daemon, whose cache lies in the folder."""
    with private_socket() as socket:
        cache = {"SCEVD_CACHE_DIR": str(folder / "cache"), "SCEVD_CACHE_SIZE": "2048"}
        env = {**os.environ, **cache, "SCEVD_SOCKET": str(socket)}
        start = time.perf_counter()
        done = subprocess.run([BIN / "scev", *arguments], env=env, capture_output=True, check=False)
        elapsed = time.perf_counter() - start
        stats = json.loads(subprocess.check_output([BIN / "scev", "status", "--json"], env=env))
        memory = peak_memory([stats["pid"], *(it["pid"] for it in stats["workers"])])
        subprocess.run([BIN / "scev", "stop"], env=env, capture_output=True, check=True)
    if done.returncode > 1:
        raise RuntimeError(done.stderr.decode())
    return elapsed, memory


def cold(folder: Path, *arguments: str | Path) -> float:
    return measured(folder, *arguments)[0]


def write_database(folder: Path, commands: list[list[str]]) -> None:
    entries = [{"directory": str(folder), "file": it[-1], "arguments": it} for it in commands]
    (folder / "compile_commands.json").write_text(json.dumps(entries))


def googletest_commands() -> list[list[str]]:
    roots = [GOOGLETEST / "googletest", GOOGLETEST / "googlemock"]
    flags = [f"-I{root / part}" for root in roots for part in ("", "include")]
    files = [it for root in roots for it in sorted(root.glob("s*/*.cc")) if "-all" not in it.name]
    return [["clang++-22", "-std=c++17", "-w", *flags, str(it)] for it in files]


def cold_and_again(folder: Path, *arguments: str | Path) -> tuple[float, float]:
    """The command's time with an empty cache, and then after a restart."""
    shutil.rmtree(folder / "cache", ignore_errors=True)
    return cold(folder, *arguments), cold(folder, *arguments)


def in_turns(
    baseline: Callable[[], float], folder: Path, *arguments: str | Path
) -> tuple[float, float, float]:
    """Medians of the baseline and of `cold_and_again`. Turns share the machine's drift."""
    turns = [(baseline(), *cold_and_again(folder, *arguments)) for _ in range(TURNS)]
    theirs, first, again = map(median, zip(*turns, strict=True))
    return theirs, first, again


def googletest(report: Report, folder: Path) -> None:
    commands = googletest_commands()
    write_database(folder, commands)

    def check_syntax() -> float:
        start = time.perf_counter()
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            list(pool.map(subprocess.check_call, ([*it, "-fsyntax-only"] for it in commands)))
        return time.perf_counter() - start

    baseline, first, again = in_turns(check_syntax, folder, "audit", "-p", folder)
    report.note(f"Baseline: clang++ -fsyntax-only on {len(commands)} files", duration(baseline))
    text = f"{duration(first)}, {first / baseline:.2f} times as long (bar: at most 1.5)"
    report.judge("A cold audit of GoogleTest", text, first <= 1.5 * baseline)
    text = f"{duration(again)}, {first / again:.0f} times sooner (bar 20)"
    report.judge("  after a restart", text, first >= 20 * again)


def module(report: Report, folder: Path) -> None:
    file = reference.module()
    baseline, first, again = in_turns(lambda: run([*BASELINE, file])[0], folder, "loops", file)
    report.note("Baseline: opt", duration(baseline))
    rows = ("scev loops sqlite3.ll, cold", first, 1), ("  after a restart", again, 8)
    for label, elapsed, bar in rows:
        text = f"{duration(elapsed)}, {baseline / elapsed:.2f} times sooner than opt (bar {bar})"
        report.judge(label, text, baseline >= bar * elapsed)


def generate(folder: Path, count: int) -> Path:
    folder.mkdir()
    loop = "{ int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }"
    for number in range(8):
        text = f"static inline int sum{number}(const int *a, int n) {loop}\n"
        (folder / f"h{number}.h").write_text(text)
    includes = "".join(f'#include "h{number}.h"\n' for number in range(8))
    for number in range(count):
        own = f"int f{number}(const int *a, int n) {loop}\n"
        call = f"int g{number}(int *a) {{ return sum{number % 8}(a, 9) + f{number}(a, 5); }}\n"
        (folder / f"s{number}.c").write_text(includes + own + call)
    write_database(folder, [["cc", "-c", f"s{number}.c"] for number in range(count)])
    return folder


def growth(report: Report, folder: Path) -> None:
    for scope in ("file", "program"):
        options = ["--whole-program"] * (scope == "program")
        folders = [generate(folder / f"{scope}{it}", it) for it in (200, 2000)]
        runs = []
        # Ten short runs lie around the long one, so that both see the machine for as long.
        for it in [folders[0]] * 5 + [folders[1]] + [folders[0]] * 5:
            shutil.rmtree(it / "cache", ignore_errors=True)
            runs.append(measured(it, "audit", "-p", it, *options))
        many, large = runs.pop(5)
        few, small = mean(elapsed for elapsed, _ in runs), max(used for _, used in runs)
        text = f"{duration(few)} to {duration(many)}: {many / few:.1f} times (bar: at most 10)"
        report.judge(f"From 200 to 2,000 files, at {scope} scope", text, many <= 10 * few)
        text = f"{small >> 20} to {large >> 20} MB: {large / small:.1f} times (bar: at most 10)"
        report.judge("  memory", text, large <= 10 * small)
        edited = folders[1] / "s7.c"
        edited.write_text(edited.read_text().replace("(a, 5)", "(a, 6)"))
        before = stored(folders[1])
        again = cold(folders[1], "audit", "-p", folders[1], *options)
        added = len(stored(folders[1]) - before)
        text = f"{duration(again)}; {added} of {len(before):,} stored results are new (bar: 10)"
        report.judge("  after an edit to one file", text, added <= 10)


def stored(folder: Path) -> set[tuple[bytes, int]]:
    """Whatever is worked out is written, and gets a new row."""
    with contextlib.closing(sqlite3.connect(folder / "cache/results.db")) as database:
        return set(database.execute("SELECT key, rowid FROM entries"))


def hints_after_header_edits(folder: Path, count: int) -> float:
    """The median time to the last file's hints, asked for once the others are being checked."""
    header = "#include <vector>\n#include <string>\nconstexpr int size = %d;\n"
    text = '#include "size.h"\nvoid f(int *a) { for (int i = 0; i < size; i++) a[i] = 0; }\n'
    (folder / "size.h").write_text(header % 1)
    times = []
    with private_socket() as socket, Daemon(socket, "--log-file", os.devnull) as daemon:
        client = daemon.connect(initialize=False)
        client.initialize(REFRESHING)
        files = [client.open(text, (folder / f"s{it}.cpp").as_uri(), "cpp") for it in range(count)]
        for file in files:
            diagnostics(file)
        for size in range(2, 7):
            (folder / "size.h").write_text(header % size)
            client.notify("workspace/didChangeWatchedFiles", {"changes": []})
            start = time.perf_counter()
            time.sleep(0.2)
            wait_for(lambda size=size: labels(files[-1])[0].endswith(f" {size}"))
            times.append(time.perf_counter() - start)
    return median(times)


def open_files(report: Report, folder: Path) -> None:
    few, many = (hints_after_header_edits(folder, count) for count in (5, 50))
    text = f"{duration(few)} to {duration(many)}: {many / few:.2f} times (bar: at most 1.5)"
    report.judge("Hints after a header's edit, 5 to 50 open", text, many <= 1.5 * few)


def benchmark(report: Report) -> None:
    for part in (googletest, module, growth, open_files):
        with tempfile.TemporaryDirectory(prefix="scevd-bench-") as folder:
            part(report, Path(folder))
