"""The probes count what a program does."""

from random import Random

import pytest

from tests.e2e.oracle.planting import counter_to_n
from tests.oracle.graph import Graph
from tests.oracle.integers import I32, U8, U32
from tests.oracle.kinds import KINDS, generate
from tests.oracle.plan import PARTS
from tests.oracle.running import BUDGET
from tests.oracle.running.records import Ending
from tests.oracle.setting import Setting


def test_a_run_counts_trips_and_sees_a_hang(runner):
    program = counter_to_n(U8, U32, "i < n", "i++")
    program.runs = [(0,), (200,), (300,)]
    assert [(it.ending, it.trips, it.after) for it in runner.run([program])[0].entries] == [
        (Ending.LEFT, 0, {"n": 0, "sum": 0, "i": 0}),
        (Ending.LEFT, 200, {"n": 200, "sum": 400, "i": 200}),
        (Ending.OVER_BUDGET, BUDGET + 1, {}),
    ]


@pytest.mark.parametrize(
    ("flags", "ending"), [((), Ending.COUNTER_OVERFLOWED), (("-fwrapv",), Ending.LEFT)]
)
def test_a_run_traps_overflow_unless_it_wraps(runner, flags, ending):
    program = counter_to_n(I32, I32, "i >= 0", "i += 1 << 30", flags=flags)
    assert {(it.ending, it.trips) for it in runner.run([program])[0].entries} == {(ending, 2)}


def test_a_failed_assertion_keeps_the_trips_before_it(runner):
    program = counter_to_n(I32, I32, "i < n", "(assert(i < 4), i++)")
    program.runs = [(9,)]
    assert [(it.ending, it.trips) for it in runner.run([program])[0].entries] == [
        (Ending.ABORTED, 5)
    ]


def test_every_kind_runs_and_is_decided_by_its_seed(runner):
    def programs(cpp):
        parts = (it for it in PARTS.values() if (it.language == "C++") == cpp)
        kinds = sorted({kind for part in parts for kind in part.kinds} - ran) * 3
        return [generate(Random(n), n, [it], Setting(cpp=cpp)) for n, it in enumerate(kinds)]

    ran = set()
    for cpp in (False, True):
        first, second = programs(cpp), programs(cpp)
        assert [(it.plain(), it.runs) for it in first] == [(it.plain(), it.runs) for it in second]
        logs = zip(first, runner.run(first), strict=True)
        ran |= {it.kind for it, log in logs if any(entry.trips for entry in log.entries)}
    assert ran == set(KINDS)


def test_a_cycle_with_two_entries_is_no_natural_loop():
    graph = Graph({0: [1], 1: [2, 3], 2: [3, 2], 3: [2, 1, 4], 4: [], 5: [1]})
    assert graph.loops == {1: {1, 2, 3}, 2: {2}}
    assert graph.around(2) == [1, 2]
