"""The figures of a verdict, and its failures as files."""

import statistics
from collections import Counter
from pathlib import Path

from tests.oracle.report import listed, settings
from tests.oracle.work.judge import Failure, Verdict
from tests.oracle.work.twin import head


def summary(verdict: Verdict) -> str:
    calls, functions = verdict.calls, verdict.functions
    proved = (functions["exact"] + functions["bounded"]) / (functions.total() or 1)
    sorts = Counter(failure.fault.sort for failure in verdict.failures)
    lines = [
        f"{calls['checked']:,} calls checked; {calls['unclaimed']:,} more had no claim to check, "
        f"and {calls['undefined']:,} had undefined behaviour",
        f"{verdict.held.total():,} claims held against a run: {listed(verdict.held)}",
        f"{functions.total():,} functions, {proved:.1%} with a proved bound: {listed(functions)}",
        f"growth against the degree: {listed(verdict.growth)}",
    ]
    if len(verdict.ratios) > 1:
        deciles = statistics.quantiles(verdict.ratios, n=10, method="inclusive")
        lines.append(
            f"bound / most work measured, for {len(verdict.ratios):,} inputs: "
            f"median {deciles[4]:.2f}, 90th percentile {deciles[8]:.2f}"
        )
    lines.append(f"{sorts.total():,} failures" + (f": {listed(sorts)}" if sorts else ""))
    return "\n".join(lines)


def describe(failure: Failure) -> str:
    if (call := failure.call) is None:
        return failure.fault.detail
    given = f"{settings(call.values)}, filling {call.filling}"
    return f"{call.function.name} for {given}: {failure.fault.detail}"


def save(failure: Failure, folder: Path) -> Path:
    """Writes the program as scevd got it, under what went wrong."""
    setting = failure.setting
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{failure.program.name}.{'cpp' if setting.cpp else 'c'}"
    notes = f"// {describe(failure)}\n// {setting}\n"
    path.write_text(notes + head(setting) + failure.program.plain())
    return path
