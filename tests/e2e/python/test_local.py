"""Starting the local daemon, requests in flight, and their ends."""

import shutil
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
import scevd

from tests.e2e.python import EXAMPLES, counting_to, counts
from tests.support import BIN, PATIENCE
from tests.support.daemon import Daemon
from tests.support.hard_ir import endless
from tests.support.workers import busy_workers


def daemon_pid(**options):
    with scevd.connect(**options) as connected:
        return connected.stats().pid


def test_racing_clients_start_one_daemon_which_scev_shares(scev):
    with ThreadPoolExecutor(4) as threads:
        (pid,) = set(threads.map(lambda _: daemon_pid(), range(4)))
    assert scev("loops", EXAMPLES / "loops.ll").returncode == 0
    assert daemon_pid() == pid


def test_another_build_is_replaced_only_if_there_is_a_program(daemon, tmp_path, monkeypatch):
    for name in ("scevd", "scevd-worker"):
        shutil.copy(BIN / name, tmp_path)
    monkeypatch.setenv("PATH", "/nowhere")
    assert daemon_pid() == daemon.process.pid
    assert daemon_pid(program=tmp_path / "scevd") != daemon.process.pid
    assert daemon.process.wait(PATIENCE) == 0


def test_what_keeps_a_daemon_from_starting_is_named(monkeypatch, tmp_path):
    with pytest.raises(scevd.StartError, match=r"(?s)exit status 2.*\w"):
        scevd.connect(socket="/proc/no/socket")
    monkeypatch.setenv("PATH", "/nowhere")
    with pytest.raises(scevd.StartError, match="no scevd on PATH"):
        scevd.connect()
    monkeypatch.setenv("SCEVD_PROGRAM", "missing")
    with pytest.raises(scevd.StartError, match="missing is not a program"):
        scevd.connect()
    monkeypatch.delenv("SCEVD_SOCKET")
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    (tmp_path / "scevd").mkdir()
    (tmp_path / "scevd").chmod(0o755)
    with pytest.raises(scevd.ConnectError, match="only you can open"):
        scevd.connect()


def test_threads_share_a_connection(local):
    def ask(n):
        text = local.open(f"{n}.c", counting_to("N"))
        text.replace("N", str(n))
        return local.submit.loops(text)

    with ThreadPoolExecutor(8) as threads:
        futures = list(threads.map(ask, range(32)))
    assert [counts(future.result()) for future in futures] == [[n] for n in range(32)]


@pytest.mark.parametrize("ending", ["timeout", "cancel"])
def test_an_abandoned_request_frees_the_only_worker(socket_path, ending):
    options = ("--workers", "1", "--deadline", "1000")
    with Daemon(socket_path, *options) as daemon, scevd.connect(timeout=PATIENCE) as connected:
        hard = connected.open("hard.ll", endless())
        if ending == "timeout":
            with pytest.raises(scevd.Timeout, match=r"scev/loops in 0\.3 s"):
                connected.loops(hard, timeout=0.3)
        else:
            future = connected.submit.loops(hard)
            busy_workers(daemon)
            assert future.cancel()
            assert wait([future], PATIENCE).done
        assert connected.loops(EXAMPLES / "loops.ll")


@pytest.mark.parametrize("ending", ["went away", "is closed"])
def test_the_end_of_a_connection_fails_every_request(daemon, ending):
    with scevd.connect() as connected:
        hard = connected.open("hard.ll", endless())
        futures = [connected.submit.loops(hard) for _ in range(5)]
        (daemon.process.kill if ending == "went away" else connected.close)()
        for finish in [*(future.result for future in futures), connected.stats]:
            with pytest.raises(scevd.Disconnected, match=ending):
                finish()


def test_stop(daemon):
    scevd.connect().stop()
    assert daemon.process.wait(PATIENCE) == 0


def test_the_version_is_the_daemons(local):
    assert scevd.__version__ == local.server.version
