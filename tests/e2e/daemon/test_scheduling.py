"""Cancellation, whose turn it is, and what stays in memory."""

import pytest

from tests.support.daemon import Daemon, wait_for
from tests.support.errors import REQUEST_CANCELLED, refusal
from tests.support.hard_ir import endless
from tests.support.ir import X86_64, counted, module, trips
from tests.support.sanitizers import limits_memory
from tests.support.workers import busy_workers

FOREVER = 1000
STUCK = X86_64 + "".join(endless(f"hard{k}") for k in range(4)) + counted("easy", 6)


@pytest.fixture
def daemon(socket_path):
    with Daemon(socket_path, "--workers", "2", "--deadline", str(FOREVER)) as started:
        yield started


def cancel(client, reply):
    client.notify("$/cancelRequest", {"id": reply.id})
    assert refusal(reply).code == REQUEST_CANCELLED


@pytest.mark.parametrize("hang_up", [False, True], ids=["cancelled", "disconnected"])
def test_work_that_nobody_wants_is_stopped(daemon, client, hang_up):
    asker = daemon.connect()
    reply = asker.open(STUCK).send("scev/loops")
    busy = set(busy_workers(daemon, 2))
    if hang_up:
        asker.close()
    else:
        cancel(asker, reply)
    wait_for(lambda: busy.isdisjoint(daemon.workers()))
    assert trips(client.open(module(f=3, g=4)).loops()) == {"f": 3, "g": 4}
    assert client.stats()["restarts"] == 2  # The queued jobs were never started.


def test_a_shared_job_goes_on_for_the_request_that_stays(daemon, client):
    document = client.open(STUCK)
    first, second = (document.send("scev/loops", function="hard0", deadline=1) for _ in range(2))
    cancel(client, first)
    assert [problem["code"] for problem in second.result()["problems"]] == ["limit-reached"]
    assert client.stats()["restarts"] == 1


def test_other_requests_overtake_one_that_holds_every_worker(daemon, client):
    document = client.open(STUCK)
    slow = document.send("scev/loops")
    busy = busy_workers(daemon, 2)
    assert trips(document.loops(function="easy")) == {"easy": 6}
    bounds = {f"f{bound}": bound for bound in range(1, 50)}
    assert trips(daemon.connect().open(module(**bounds)).loops()) == bounds
    assert set(busy) < set(daemon.workers())
    cancel(client, slow)
    wait_for(lambda: len(client.stats()["workers"]) == 2)


def test_a_long_job_reports_progress(client):
    slow = client.open(STUCK).send("scev/loops", workDoneToken="t")
    begin = client.take(lambda message: message.get("method") == "$/progress")["params"]
    assert (begin["token"], begin["value"]["kind"]) == ("t", "begin")
    cancel(client, slow)


def test_evicted_units_and_answers_are_rebuilt(socket_path):
    bounds = {f"f{bound}": bound for bound in range(1, 400)}
    with Daemon(socket_path, "--cache-memory", "1") as daemon:
        client = daemon.connect()
        document = client.open(module(**bounds))
        first = document.ask("scev/exitValues", function="f1")["exitValues"]
        assert trips(document.loops()) == bounds
        stats = client.stats()
        assert stats["evictions"] > 0
        assert 0 < stats["cacheBytes"] <= stats["cacheLimitBytes"] == 1 << 20
        document.splice(len(document.text), len(document.text), "; no result is kept\n")
        assert document.ask("scev/exitValues", function="f1")["exitValues"] == first
        assert trips(document.loops()) == bounds


def test_results_count_against_the_cache_limit(client):
    document = client.open(module(f=3))
    document.loops()
    before = client.stats()["cacheBytes"]
    document.loops(function="f")  # The unit has this answer already.
    assert client.stats()["cacheBytes"] > before + 500


def test_a_whole_module_leaves_no_loopless_unit_in_a_worker(client):
    plain = "".join(f"define void @g{k}() {{\n  ret void\n}}\n" for k in range(20))
    client.open(module(f=3) + plain).loops()
    assert sum(worker["units"] for worker in client.stats()["workers"]) == 1


@limits_memory
def test_memory_is_flat_over_edits(client):
    document = client.open(module(f=1, g=2))

    def memory_after(bounds):
        for bound in bounds:
            document.replace(f"%next, {bound - 1}\n", f"%next, {bound}\n")
            assert trips(document.loops(function="f")) == {"f": bound}
        return client.stats()["memoryBytes"]

    warm = memory_after(range(2, 300))
    assert memory_after(range(300, 1000)) - warm < 1 << 20
    assert client.stats()["units"] == 1
