"""A slice of each part of `./dev oracle`. See docs/internals/oracle.md."""

import pytest

from tests.oracle import measured, plan, report
from tests.oracle.campaign import Batch, Campaign
from tests.oracle.verdict import Verdict

# Programs in each batch of a part's slice.
SLICES = {
    **{name: [60] for name in plan.PARTS},
    **{"c": [100] * 3, "cpp": [100, 100], "program": [40] * 2, "cpp-program": [40] * 2},
    **{"flags": [15] * 8, "cpp-flags": [15] * 2, "ir": [30] * 4},
    **{"fixes": [12], "cpp-fixes": [12], "csmith": [1] * 3},
}
COUNTED = ("exact", "max", "constantMax", "multiple", "total.exact", "total.max", "exit")
# The claims that a slice must reach, besides exact counts.
REACHED = {
    "c": (*COUNTED, "exits.exact", "exits.max", "exits.taken", "hangsFor", "endless"),
    "relational": ("max", "constantMax", "total.max", "exit"),
    "ir": ("total.exact", "exits.taken"),
    "fixes": ("fix",),
    "cpp-fixes": ("fix",),
}


@pytest.mark.parametrize("part", plan.PARTS)
def test_no_claim_is_wrong_in_a_slice(shared_daemon, runner, part):
    campaign, verdict = Campaign(shared_daemon.socket, runner, 1, plan.PARTS), Verdict()
    for number, size in enumerate(SLICES[part]):
        verdict.add(campaign.judge_batch(Batch(part, number, size)))
    assert not verdict.failures, "\n".join(map(report.case, verdict.failures[:5]))
    reached = ("exact", *REACHED.get(part, ()))
    assert all(verdict.held[sort] > 0 for sort in reached), report.summary(verdict)


def test_a_campaign_gives_each_part_its_share(shared_daemon, runner):
    parts = plan.select(None, ["plain", "jumps"])
    verdict = Campaign(shared_daemon.socket, runner, 1, parts).run(40, 1, lambda _: None)
    assert set(verdict.parts) == {"c", "flow"}
    assert verdict.parts["c"] >= 30
    assert verdict.parts["flow"] >= 10


def test_a_quarter_of_the_loops_are_cpp():
    shares = [it.share for it in plan.PARTS.values() if it.language == "C++"]
    assert sum(shares) > 0.26 * sum(it.share for it in plan.PARTS.values())


@pytest.mark.parametrize("number", range(6))
def test_measured_trips_equal_the_counters_in_a_slice(shared_client, runner, number):
    tally = measured.judge(shared_client, runner, measured.batch(1, number, 30))
    assert not tally.failures, tally.failures[0]
    assert tally.measured.total() >= 10
