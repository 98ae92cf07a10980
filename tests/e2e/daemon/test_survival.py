"""Workers that crash, are killed or pass a limit are replaced. Only the culprit goes without."""

import os
import resource
import signal

from tests.support.client import Client
from tests.support.daemon import Daemon, wait_for
from tests.support.hard_ir import chained_bound, endless
from tests.support.ir import X86_64, counted, module, trips
from tests.support.sanitizers import limits_memory
from tests.support.workers import busy_workers

MIXED = X86_64 + counted("before", 3) + endless() + counted("after", 4)
OTHERS = {"before": 3, "after": 4}
FOREVER = 1000


def problems(answer):
    return [(problem["function"], problem["code"]) for problem in answer["problems"]]


def signal_busy_workers(daemon, signals):
    """Send each signal to the next worker that is hard at work. Return their ids."""
    hit = []
    for number in signals:
        (pid,) = busy_workers(daemon, besides=hit)
        os.kill(pid, number)
        hit.append(pid)
    return hit


def test_a_function_past_its_deadline_is_named_and_not_tried_again(daemon, client):
    answer = client.open(MIXED).ask("scev/loops", deadline=0.5)
    assert (problems(answer), trips(answer["loops"])) == ([("hard", "limit-reached")], OTHERS)
    assert "deadline of 0.5 s" in answer["problems"][0]["text"]
    client.close()

    other = daemon.connect()
    again = other.open(MIXED).ask("scev/exitValues", function="hard", deadline=0.5)
    assert problems(again) == [("hard", "limit-reached")]
    assert other.stats()["restarts"] == 1


def test_a_change_of_the_function_or_the_limits_earns_a_new_try(client):
    document = client.open(MIXED)

    def restarts_after(**params):
        answer = document.ask("scev/loops", function="hard", **params)
        assert problems(answer) == [("hard", "limit-reached")]
        return client.stats()["restarts"]

    assert restarts_after(deadline=0.1) == 1
    assert restarts_after(deadline=0.2) == 2
    assert restarts_after(deadline=0.1) == 2
    assert restarts_after(deadline=0.1, limits={"scalar-evolution-max-iterations": 5}) == 3
    document.replace("%i0, 1", "%i0, 2")
    assert restarts_after(deadline=0.1) == 4


def test_time_in_the_queue_does_not_count(socket_path):
    text = X86_64 + endless("one") + endless("two") + counted("last", 5)
    with Daemon(socket_path, "--workers", "1", "--deadline", "0.5") as daemon:
        answer = daemon.connect().open(text).ask("scev/loops")
    assert problems(answer) == [("one", "limit-reached"), ("two", "limit-reached")]
    assert trips(answer["loops"]) == {"last": 5}


def test_a_second_crash_names_the_function(socket_path, tmp_path):
    log = tmp_path / "log"
    with Daemon(socket_path, "--log-file", log) as daemon:
        client = daemon.connect()
        document = client.open(MIXED)
        reply = document.send("scev/loops", deadline=FOREVER)
        crashed = signal_busy_workers(daemon, [signal.SIGABRT] * 2)
        assert problems(reply.result()) == [("hard", "crash")]
        assert trips(reply.result()["loops"]) == OTHERS
        assert problems(document.ask("scev/exitValues")) == [("hard", "crash")]
        assert client.stats()["restarts"] == 2
    for pid in crashed:
        event = f"worker {pid} crashed with signal 6 (Aborted) while on function 'hard'"
        assert event in log.read_text()


def test_kills_from_outside_are_not_held_against_a_function(daemon, client):
    reply = client.open(MIXED).send("scev/loops", function="hard", deadline=FOREVER)
    signals = [signal.SIGKILL, signal.SIGTERM, signal.SIGABRT, signal.SIGKILL]
    assert busy_workers(daemon, besides=signal_busy_workers(daemon, signals))
    assert client.stats()["restarts"] == len(signals)
    assert not reply.done()


def test_every_function_is_answered_while_workers_are_killed(daemon, client):
    bounds = {f"f{bound}": bound for bound in range(1, 600)}
    reply = client.open(module(**bounds)).send("scev/loops")
    for _ in range(5):
        pid = client.stats()["workers"][0]["pid"]
        os.kill(pid, signal.SIGKILL)
        wait_for(lambda pid=pid: pid != client.stats()["workers"][0]["pid"])
    assert (problems(reply.result()), trips(reply.result()["loops"])) == ([], bounds)


@limits_memory
def test_only_a_function_that_fills_a_fresh_worker_is_blamed(socket_path):
    huge = chained_bound("{new} = xor i32 {old}, %b", 200_000)
    with Daemon(socket_path, "--workers", "1", "--worker-memory", "32") as daemon:
        client = daemon.connect()
        answer = client.open(X86_64 + counted("before", 3) + huge + counted("after", 4)).ask(
            "scev/loops"
        )
        assert (problems(answer), trips(answer["loops"])) == ([("hard", "limit-reached")], OTHERS)
        assert "memory cap of 32 MB" in answer["problems"][0]["text"]
        assert client.stats()["restarts"] == 2  # The first worker had answered `before`.


@limits_memory
def test_a_lack_of_address_space_is_a_limit_and_no_crash():
    with Client.stdio("--workers", "1") as client:
        client.initialize()
        (worker,) = client.stats()["workers"]
        for pid in (client.process.pid, worker["pid"]):
            resource.prlimit(pid, resource.RLIMIT_AS, (700 << 20, 700 << 20))
        # The parser writes out every element.
        splat = "%v = add <400000000 x i32> splat (i32 1), zeroinitializer"
        document = client.open(X86_64 + counted("hard", 5, setup=splat) + counted("after", 4))
        answer = document.ask("scev/loops")
        assert (problems(answer), trips(answer["loops"])) == (
            [("hard", "limit-reached")],
            {"after": 4},
        )
        assert "memory that the system allows" in answer["problems"][0]["text"]
