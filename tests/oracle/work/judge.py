"""Holds one function's answer against its runs."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from tests.oracle.claims import Fault, Json, Trial
from tests.oracle.evaluator import Number
from tests.oracle.integers import I32, U64
from tests.oracle.program import Name, Site
from tests.oracle.running.records import Ending, Entry
from tests.oracle.setting import Setting
from tests.oracle.work.inputs import LADDER, LARGE_BUDGET, corners
from tests.oracle.work.program import ALIASES, INTEGERS, Function, Program
from tests.oracle.work.twin import Call, Run

# How far a slope may be from the degree. Terms of lower degree bend it, and a root adds 0.5.
TOLERANCE = 0.3


@dataclass
class Failure:
    fault: Fault
    program: Program
    setting: Setting
    call: Call | None = None


@dataclass
class Verdict:
    calls: Counter[str] = field(default_factory=Counter)
    # By what is known of their work.
    functions: Counter[str] = field(default_factory=Counter)
    held: Counter[str] = field(default_factory=Counter)
    growth: Counter[str] = field(default_factory=Counter)
    # Each bound, divided by the most work that was measured for the same inputs.
    ratios: list[float] = field(default_factory=list)
    # One for each program, since a callee's fault comes back in its callers.
    failures: list[Failure] = field(default_factory=list)


class Judge:
    def __init__(self, function: Function, work: Json, verdict: Verdict) -> None:
        self.function, self.work, self.verdict = function, work, verdict
        types = {it.size: INTEGERS.get(it.type, U64) for it in function.parameters}
        types |= {it: I32 for it in function.inputs if it in ALIASES.values()}
        self.inputs = {it: it for it in types} | {k: v for k, v in ALIASES.items() if v in types}
        self.site = Site(0, 0, tuple(Name(name, types[it]) for name, it in self.inputs.items()))

    def trial(self, run: Run, held: Counter[str]) -> Trial:
        given = run.call.values
        values: dict[str, Number] = {name: given[it] for name, it in self.inputs.items()}
        return Trial(Entry(0, self.site, run.ending, [run.work], values, {}), held)

    def bound(self, call: Call) -> Number | float | None:
        """The proved bound for these inputs, if its conditions hold."""
        return self.trial(Run(call, Ending.LEFT, 0), Counter()).owed_value(self.work, "max")

    def growth_calls(self) -> list[Call]:
        """The corners of the two largest sizes at which the bound lets every call return."""
        if self.work["degree"] is None:
            return []
        for small, large in reversed(list(itertools.pairwise(LADDER))):
            calls = corners(self.function, small) + corners(self.function, large)
            bounds = [(it, self.bound(it)) for it in calls]
            owed = [(it, bound) for it, bound in bounds if bound is not None]
            if all(bound <= LARGE_BUDGET for _, bound in owed):
                return [it for it, _ in owed]
        return []

    def judge(self, sampled: Sequence[Run], grown: Sequence[Run]) -> list[tuple[Fault, Call]]:
        work, verdict, faults = self.work, self.verdict, []
        known = "exact" if work["exact"] else "bounded" if work["max"] else None
        verdict.functions[known or ("likely" if work["likely"] else "unknown")] += 1
        for run in (*sampled, *grown):
            if run.ending == Ending.TRAPPED:
                verdict.calls["undefined"] += 1
                continue
            if work["degree"] is None and self.bound(run.call) == math.inf:
                verdict.calls["unclaimed"] += 1
                continue
            before = verdict.held.total()
            trial = self.trial(run, verdict.held)
            trial.total(work, 0)
            faults += [(fault, run.call) for fault in trial.faults]
            verdict.calls["checked" if verdict.held.total() > before else "unclaimed"] += 1
        self.measure_tightness(sampled)
        if work["max"] and (fault := self.measure_growth(grown)):
            faults.append((fault, grown[-1].call))
        return faults

    def measure_tightness(self, runs: Sequence[Run]) -> None:
        for _, group in itertools.groupby(runs, lambda it: it.call.inputs):
            alike = list(group)
            most, bound = max(it.work for it in alike), self.bound(alike[0].call)
            if most and bound is not None and all(it.ending == Ending.LEFT for it in alike):
                self.verdict.ratios.append(float(min(bound, 10**300) / most))

    def measure_growth(self, runs: Sequence[Run]) -> Fault | None:
        worst: Counter[int] = Counter()
        for run in runs:
            worst[max(run.call.inputs)] = max(worst[max(run.call.inputs)], run.work)
        if len(worst) < 2 or 0 in worst.values() or any(it.ending != Ending.LEFT for it in runs):
            self.verdict.growth["unmeasured"] += 1
            return None
        (small, less), (large, more) = sorted(worst.items())
        degree, logs = self.work["degree"], self.work["logs"]
        slope = math.log(more / less, large / small)
        excess = slope - degree - logs * math.log(math.log(large, small), large / small)
        found = "higher" if excess > TOLERANCE else "lower" if excess < -TOLERANCE else "matching"
        self.verdict.growth[found] += 1
        detail = (
            f"the order is {self.work['order']}, of degree {degree}, but work went from {less} "
            f"at size {small} to {more} at {large}: a slope of {slope:.2f}"
        )
        return Fault("degree", detail) if found == "higher" else None
