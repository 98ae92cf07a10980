"""How many of real code's loops get a bound or a total, and what `file` scope costs."""

import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from tests.bench import stock
from tests.bench.ir import about
from tests.bench.measure import Json, checked, cold_daemon, encode, peak_memory
from tests.bench.report import Report, duration, megabytes
from tests.tools import reference

CATCH_ALL = "unsolved-test"
SCOPES = ("function", "file")


@dataclass(frozen=True)
class Subject:
    name: str
    path: Path
    flags: list[str]
    # A function with a loop.
    function: str
    # The fewest loops with a count or a bound, and inner loops with a total.
    bar: int
    totals_bar: int = 0
    # With a proved or a likely answer.
    likely_bar: int = 0


@dataclass(frozen=True)
class Run:
    loops: list[Json]
    seconds: float
    memory: int


def cold(subject: Subject, scope: str, function: str | None) -> Run:
    question = {**about(subject.path, function), "flags": subject.flags, "scope": scope}
    start = time.perf_counter()
    with cold_daemon() as wire:
        reply = wire.exchange(encode("scev/loops", question))
        elapsed = time.perf_counter() - start
        return Run(checked(reply)["loops"], elapsed, peak_memory(wire.pids()))


def rests_on(claim: Json, code: str) -> bool:
    return any(each["code"] == code for each in claim["assumptions"])


def has_total(loop: Json) -> bool:
    total = loop["total"]
    return bool(total["exact"] or total["max"]) and not rests_on(total, "must-progress")


def shortfall(loop: Json) -> str | None:
    """Why the loop has no count or bound, if it has none."""
    count = loop["tripCount"]
    if rests_on(count, "must-progress"):
        return "must-progress"
    if count["kind"] == "unknown":
        return count["reasons"][0]["code"]
    return "endless" if count["kind"] == "endless" else None


def places(loops: list[Json]) -> list[bool]:
    """For each place where loops that LLVM sees start, whether they all have a count or a bound.

    The bars were set by places, so all the loops in one use of a macro count once.
    """
    answered: dict[object, bool] = defaultdict(lambda: True)
    for loop in loops:
        if loop["llvm"] is not None:
            answered[loop["function"], str(loop["range"]["start"])] &= shortfall(loop) is None
    return list(answered.values())


def tabulate(report: Report, subject: Subject, loops: dict[str, list[Json]]) -> None:
    narrow, wide = (places(loops[scope]) for scope in SCOPES)
    text = f"{sum(wide):,} of {len(wide):,} (bar {subject.bar:,})"
    report.judge(f"{subject.name}: loops with a count or a bound", text, sum(wide) >= subject.bar)
    report.note("  at function scope", f"{sum(narrow):,}")
    report.note("  by stock LLVM", f"{len(stock.answered(subject.path, subject.flags)):,}")
    left = Counter(filter(None, map(shortfall, loops["file"])))
    listed = len(loops["file"])
    report.note("  of every loop listed", f"{listed - left.total():,} of {listed:,}")
    answered = sum(not shortfall(it) or bool(it["tripCount"]["likely"]) for it in loops["file"])
    text = f"{answered:,} of {listed:,} (bar {subject.likely_bar:,})"
    report.judge("  with a proved or likely answer", text, answered >= subject.likely_bar)
    for reason, count in left.most_common():
        report.note(f"    {reason}", f"{count:<5,} {count / left.total():.1%}")
    unknown = [it["tripCount"] for it in loops["file"] if it["tripCount"]["kind"] == "unknown"]
    share = sum(it["reasons"][0]["code"] == CATCH_ALL for it in unknown) / max(len(unknown), 1)
    label = f"  share of the unknown that are {CATCH_ALL}"
    if subject.name == "SQLite":
        report.judge(label, f"{share:.1%} (bar: under 10%)", share < 0.1)
    else:
        report.note(label, f"{share:.1%}")


def count_totals(report: Report, subject: Subject, loops: list[Json]) -> None:
    inner = [loop for loop in loops if loop["parent"] is not None]
    totals = sum(map(has_total, inner))
    bar = f" (bar {subject.totals_bar})" if subject.totals_bar else ""
    text = f"{totals:,} of {len(inner):,}{bar}"
    report.judge(f"{subject.name}: inner loops with a total", text, totals >= subject.totals_bar)


def compare_scopes(report: Report, subject: Subject, function: str | None) -> dict[str, list[Json]]:
    # In turns, since a shared machine's speed drifts.
    turns = [[cold(subject, scope, function) for scope in SCOPES] for _ in range(3)]
    ratio = median(wide.seconds / narrow.seconds for narrow, wide in turns)
    narrow, wide = (
        f"{duration(median(it.seconds for it in runs))}, {megabytes(max(it.memory for it in runs))}"
        for runs in zip(*turns, strict=True)
    )
    label = f"{subject.name}: cold to {'one function' if function else 'every loop'}, file scope"
    report.note(label, f"{wide}: {ratio:.2f} times as long as function scope ({narrow})")
    return {scope: run.loops for scope, run in zip(SCOPES, turns[0], strict=True)}


def benchmark(report: Report) -> None:
    stb_image = reference.STB_IMAGE, reference.STB_IMAGE_FLAGS
    for subject in (
        Subject("SQLite", reference.source(), [], "sqlite3BitvecDestroy", 860, 70, 1200),
        Subject("stb_image", *stb_image, "stbi__build_huffman", 205, likely_bar=205),
    ):
        loops = compare_scopes(report, subject, None)
        tabulate(report, subject, loops)
        count_totals(report, subject, loops["file"])
        compare_scopes(report, subject, subject.function)
