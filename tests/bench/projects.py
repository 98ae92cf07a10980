"""Audits of whole projects, cold and from the cache on disk."""

import json
import os
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.bench.ir import BASELINE
from tests.bench.measure import run
from tests.bench.report import Report, duration
from tests.support import BIN
from tests.support.daemon import private_socket
from tests.tools import reference

GOOGLETEST = Path("/usr/src/googletest")


def cold(folder: Path, *arguments: str | Path) -> float:
    """How long the command takes with a new daemon, whose cache lies in the folder."""
    with private_socket() as socket:
        cache = {"SCEVD_CACHE_DIR": str(folder / "cache"), "SCEVD_CACHE_SIZE": "2048"}
        env = {**os.environ, **cache, "SCEVD_SOCKET": str(socket)}
        start = time.perf_counter()
        done = subprocess.run([BIN / "scev", *arguments], env=env, capture_output=True, check=False)
        elapsed = time.perf_counter() - start
        subprocess.run([BIN / "scev", "stop"], env=env, capture_output=True, check=True)
    if done.returncode > 1:
        raise RuntimeError(done.stderr.decode())
    return elapsed


def write_database(folder: Path, commands: list[list[str]]) -> None:
    entries = [{"directory": str(folder), "file": it[-1], "arguments": it} for it in commands]
    (folder / "compile_commands.json").write_text(json.dumps(entries))


def googletest(report: Report, folder: Path) -> None:
    roots = [GOOGLETEST / "googletest", GOOGLETEST / "googlemock"]
    flags = [f"-I{root / part}" for root in roots for part in ("", "include")]
    files = [it for root in roots for it in sorted(root.glob("s*/*.cc")) if "-all" not in it.name]
    commands = [["clang++-22", "-std=c++17", "-w", *flags, str(it)] for it in files]
    write_database(folder, commands)
    start = time.perf_counter()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(subprocess.check_call, ([*it, "-fsyntax-only"] for it in commands)))
    baseline = time.perf_counter() - start
    first, again = (cold(folder, "audit", "-p", folder) for _ in range(2))
    report.note(f"Baseline: clang++ -fsyntax-only on {len(files)} files", duration(baseline))
    text = f"{duration(first)}, {first / baseline:.2f} times as long (bar: at most 1.5)"
    report.judge("A cold audit of GoogleTest", text, first <= 1.5 * baseline)
    text = f"{duration(again)}, {first / again:.0f} times sooner (bar 20)"
    report.judge("  after a restart", text, first >= 20 * again)


def module(report: Report, folder: Path) -> None:
    baseline = run([*BASELINE, reference.module()])[0]
    for label, bar in (("scev loops sqlite3.ll, cold", 1), ("  after a restart", 8)):
        elapsed = cold(folder, "loops", reference.module())
        text = f"{duration(elapsed)}, {baseline / elapsed:.1f} times sooner than opt (bar {bar})"
        report.judge(label, text, baseline >= bar * elapsed)


def generated(folder: Path, count: int, *options: str) -> float:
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
    return cold(folder, "audit", "-p", folder, *options)


def growth(report: Report, folder: Path) -> None:
    for scope in ("file", "program"):
        options = ["--whole-program"] * (scope == "program")
        few, many = (generated(folder / f"{scope}{it}", it, *options) for it in (200, 2000))
        text = f"{duration(few)} to {duration(many)}: {many / few:.1f} times (bar: at most 10)"
        report.judge(f"From 200 to 2,000 files, at {scope} scope", text, many <= 10 * few)


def benchmark(report: Report) -> None:
    for part in (googletest, module, growth):
        with tempfile.TemporaryDirectory(prefix="scevd-bench-") as folder:
            part(report, Path(folder))
