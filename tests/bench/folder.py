"""How many of a folder's C programs are bounded throughout, and how long each takes."""

from collections import Counter
from pathlib import Path
from statistics import mean

from tests.bench.coverage import has_total, rests_on, shortfall
from tests.bench.ir import about
from tests.bench.measure import Json, Wire, cold_daemon
from tests.bench.report import Report, duration


def lack(loop: Json) -> str | None:
    """What keeps the loop from having a bound and a total that need no condition."""
    if why := shortfall(loop):
        return why
    inner = loop["parent"] is not None
    if inner and not has_total(loop):
        return "no total"
    claims = [loop["tripCount"], *[loop["total"]] * inner]
    return "condition" if any(rests_on(it, "condition") for it in claims) else None


def first_lack(result: Json) -> str | None:
    problems = (it["code"] for it in result["problems"])
    return next(problems, None) or next(filter(None, map(lack, result["loops"])), None)


def ask(wire: Wire, path: Path) -> tuple[float, str | None]:
    question = {**about(path.resolve()), "scope": "file"}
    elapsed, reply = wire.attempt("scev/loops", question)
    return elapsed, first_lack(reply["result"]) if "result" in reply else "refused"


def lack_of_work(wire: Wire, path: Path) -> str | None:
    """What keeps some function's work from a bound in its parameters that needs no condition."""
    _, reply = wire.attempt("scev/work", {**about(path.resolve()), "scope": "file"})
    if "result" not in reply or reply["result"]["problems"]:
        return "refused"
    for work in (it["work"] for it in reply["result"]["functions"]):
        if work["max"] is None:
            return work["reasons"][0]["code"]
        if rests_on(work, "condition"):
            return "condition"
    return None


def benchmark(report: Report, folder: Path) -> None:
    with cold_daemon() as wire:
        answers = {path: ask(wire, path) for path in sorted(folder.rglob("*.c"))}
        work = {path: lack_of_work(wire, path) for path in answers}
    lacks = {path: why for path, (_, why) in answers.items() if why}
    for path, why in lacks.items():
        report.note(f"  {path.relative_to(folder)}", why)
    bounded = f"{len(answers) - len(lacks):,} of {len(answers):,}"
    report.note("Programs with every bound and total, unconditionally", bounded)
    for why, count in Counter(lacks.values()).most_common():
        report.note(f"  {why}", f"{count:,}")
    times = [elapsed for elapsed, _ in answers.values()]
    report.note("Time for a program, mean", duration(mean(times)))
    report.note("  the longest", duration(max(times)))
    for path, why in work.items():
        if why:
            report.note(f"  {path.relative_to(folder)}", why)
    bounded = f"{list(work.values()).count(None):,} of {len(work):,}"
    report.note("Programs whose work is bounded, unconditionally", bounded)
