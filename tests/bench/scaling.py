"""Time against the number of loops in one function."""

import tempfile
from pathlib import Path
from statistics import median

from tests.bench.ir import about
from tests.bench.measure import cold_daemon
from tests.bench.report import Report, duration

SIZES = (100, 400, 1000)
# Each loop has its number for `#`. The second kind needs a ranking function.
LOOPS = {
    "counted": "for (int i = 0; i < n; i++) a[i] += #;",
    "two-phase": "for (int x = 0, y = #; x < n;) if (y < m) y++; else a[x++] = y;",
}
# How many times as long each loop may take in the largest function as in the smallest.
BAR = 2


def in_a_row(loop: str, count: int) -> str:
    body = "".join(f"  {loop.replace('#', str(number))}\n" for number in range(count))
    return f"void row(int *a, int n, int m) {{\n{body}}}\n"


def seconds_for(folder: Path, loop: str, count: int) -> float | None:
    """From a started daemon to every loop, at `file` scope. None if it reported a problem."""
    with cold_daemon() as wire:
        for size in (1, count):  # The first starts a worker.
            path = folder / f"row{size}.c"
            path.write_text(in_a_row(loop, size))
            elapsed, reply = wire.attempt("scev/loops", {**about(path), "scope": "file"})
    result = reply["result"]
    return elapsed if len(result["loops"]) == count and not result["problems"] else None


def grow(report: Report, folder: Path, name: str) -> None:
    first = None
    for size in SIZES:
        label, times = f"{size:,} {name} loops in one function", []
        for _ in range(3):
            if (elapsed := seconds_for(folder, LOOPS[name], size)) is None:
                report.judge(label, "no clean answer", False)
                return
            times.append(elapsed)
        first = first or median(times)
        ratio, linear = median(times) / first, size / SIZES[0]
        text = f"{duration(median(times)):<9} {ratio:.1f} times as long as {SIZES[0]}"
        report.judge(label, f"{text} (bar {BAR * linear:.0f})", ratio <= BAR * linear)


def benchmark(report: Report) -> None:
    with tempfile.TemporaryDirectory(prefix="scevd-") as folder:
        for name in LOOPS:
            grow(report, Path(folder), name)
