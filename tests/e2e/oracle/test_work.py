"""A slice of `./dev oracle --work`, and faults that it must find."""

from concurrent.futures import Future
from random import Random

import pytest

from tests.e2e.oracle.planting import change, formula, sorts
from tests.oracle.setting import Setting
from tests.oracle.work import report, twin
from tests.oracle.work.campaign import Campaign
from tests.oracle.work.program import TRIP, Function, Program, integer

SQUARE = f"for (int i = 0; i < n; i++) {{ {TRIP} for (int j = 0; j < n; j++) {{ {TRIP} }} }}"


def judged(client, folder, body=SQUARE, plant=lambda _: None):
    """The verdict on `f(int n)`, once `plant` has changed its work."""
    function = Function("f", (integer("n"),), exported=True)
    program = Program("p", f"{function.head} {{ {body} }}\n", [function])
    send = client.send

    def tampered(method, params):
        reply = Future()
        reply.set_result(send(method, params).result())
        plant(reply.result()["functions"][0]["work"])
        return reply

    campaign = Campaign(client, folder, 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(client, "send", tampered)
        campaign.judge([program], Setting(scope="file"), Random(0))
    return campaign.verdict


@pytest.mark.parametrize("batch", [0, 1], ids=["c", "cpp"])
def test_no_work_is_wrong_in_a_slice(shared_client, tmp_path, batch):
    campaign = Campaign(shared_client, tmp_path, 1)
    campaign.judge_batch(batch)
    verdict = campaign.verdict
    assert not verdict.failures, "\n".join(map(report.describe, verdict.failures))
    assert set(verdict.held) == {"total.exact", "total.max", "total.constantMax"}
    assert verdict.calls["checked"] > 500
    assert verdict.growth["matching"] > 10


def test_a_right_answer_is_tight_and_has_its_degree(shared_client, tmp_path):
    verdict = judged(shared_client, tmp_path)
    assert (verdict.failures, set(verdict.ratios), verdict.growth) == ([], {1}, {"matching": 1})


@pytest.mark.parametrize(
    ("member", "to", "sort"),
    [
        ("max", lambda old: formula(f"max({old['text']} - 1, 0)", "n"), "total.max"),
        ("exact", lambda old: formula(f"{old['text']} + 1", "n"), "total.exact"),
        ("constantMax", lambda _: "1000", "total.constantMax"),
        ("degree", lambda old: old - 0.5, "degree"),
    ],
)
def test_a_planted_fault_is_found_and_saved(shared_client, tmp_path, member, to, sort):
    failures = judged(shared_client, tmp_path, plant=change(member, to=to)).failures
    assert sorts(failures) == {sort}
    saved = report.save(failures[0], tmp_path / "saved").read_text()
    assert failures[0].fault.detail in saved
    assert saved.endswith(failures[0].program.plain())


def test_a_degree_that_is_too_high_is_only_counted(shared_client, tmp_path):
    verdict = judged(shared_client, tmp_path, plant=change("degree", to=lambda old: old + 1))
    assert (verdict.failures, verdict.growth) == ([], {"lower": 1})


def test_a_call_with_undefined_behaviour_is_left_out(shared_client, tmp_path):
    verdict = judged(shared_client, tmp_path, f"if (n % 2) data[0] = 1 / (data[1] >> 1); {SQUARE}")
    assert verdict.failures == []
    assert min(verdict.calls["undefined"], verdict.calls["checked"]) > 0


def test_batches_that_cannot_be_built_fail_and_end_the_run(shared_client, tmp_path, monkeypatch):
    monkeypatch.setattr(twin, "TRAPS", ["-fno-such-option"])
    verdict = Campaign(shared_client, tmp_path, 1).run(100)
    assert (sorts(verdict.failures), verdict.calls["checked"]) == ({"unjudged"}, 0)
