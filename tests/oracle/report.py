"""The figures of a verdict, and its failures as cases for tests/cases."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from tests.oracle.program import BOTH, OTHER
from tests.oracle.verdict import Failure, Verdict


def listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.most_common())


def summary(verdict: Verdict) -> str:
    loops, figures = verdict.loops, verdict.figures
    shares = {
        "an exact count": loops["exact"],
        "a bound": loops["bounded"],
        f"neither ({loops['endless']:,} endless)": loops["endless"] + loops["unknown"],
    }
    sorts = Counter(failure.fault.sort for failure in verdict.failures)
    lines = [
        f"{loops.total():,} executed loops: distinct loops whose body was entered at least once",
        *(f"  {n:,} ({n / (loops.total() or 1):.1%}) had {what}" for what, n in shares.items()),
        f"  by language: {listed(verdict.languages)}",
        f"  by part: {listed(verdict.parts)}",
        f"  by compiler, Csmith's aside: {listed(verdict.compilers)}",
        f"{figures['entries']:,} entries checked, {figures['over budget']:,} of them over budget",
        f"{figures['bound']:,} entries asked about again with bindings",
        f"{verdict.held.total():,} claims held against a run: {listed(verdict.held)}",
        f"{verdict.unchecked.total():,} conditions had no text to check",
        *(f"  {n:,} of them: {text}" for text, n in verdict.unchecked.most_common(3)),
        f"{sorts.total():,} failures" + (f": {listed(sorts)}" if sorts else ""),
    ]
    return "\n".join(lines)


def groups(failures: Iterable[Failure]) -> dict[str, list[Failure]]:
    """Failures by part and sort of claim, the largest group and its shortest program first.

    A loop stands only under the first of its claims that failed, since the others tend to follow.
    """
    firsts: dict[tuple[int, int], Failure] = {}
    for failure in failures:
        firsts.setdefault((id(failure.program), failure.site), failure)
    grouped = defaultdict(list)
    for failure in sorted(firsts.values(), key=lambda failure: len(failure.program.plain())):
        name = f"{failure.part}: {failure.fault.sort}" + " with bindings" * bool(failure.bindings)
        grouped[name].append(failure)
    return dict(sorted(grouped.items(), key=lambda group: -len(group[1])))


def heading(name: str, failures: list[Failure]) -> str:
    kinds = Counter(failure.program.kind for failure in failures)
    return f"// ==== {name}: {listed(kinds)}"


def settings(values: dict[str, int]) -> str:
    return ",".join(f"{name}={value}" for name, value in values.items())


def case(failure: Failure) -> str:
    """The program, with what the run showed written beside the loop."""
    program, entry, fault = failure.program, failure.entry, failure.fault
    notes = [fault.detail, f"{program.kind} {program.setting}"]
    values = failure.bindings or {}
    if entry:
        notes.append(f"on entry: {settings(entry.numbers)}")
    if entry and not values and failure.part != "ir":
        values = program.given(entry.run)
        if entry.site.outermost != entry.site.index:
            words = re.findall(r"\w+", fault.detail)  # The formula's names, outer counters too.
            values |= {name: value for name, value in entry.numbers.items() if name in words}
    claim = " -> ".join(filter(None, [settings(values), fault.truth]))
    comment = ";" if failure.part == "ir" else "//"
    places = {OTHER: " // In the other file.", BOTH: " // In both files."}
    lines = [
        line.plain
        + (f" {comment}? {claim}" if line.site == failure.site and fault.truth else "")
        + places.get(line.files, "")
        for line in (*program.common, *program.lines)
        if line.plain.strip()
    ]
    return "\n".join([*(f"{comment} {note}" for note in notes), *lines, ""])
