"""No client, and no input past a limit, costs the daemon or the other clients anything."""

import contextlib
import json
import os
import pty
import select
import signal
import socket
import subprocess
from pathlib import Path

import pytest

from tests.support import BIN, PATIENCE
from tests.support.client import Client, frame, read_message
from tests.support.daemon import wait_for
from tests.support.document import Document
from tests.support.errors import (
    INVALID_PARAMS,
    INVALID_REQUEST,
    PARSE_ERROR,
    REQUEST_FAILED,
    refusal,
)
from tests.support.ir import module, trips
from tests.support.sanitizers import limits_memory
from tests.tools.stress import stress

GIB = 1 << 30


def message(method, params=None, **members):
    body = {"jsonrpc": "2.0", "method": method, "params": params, **members}
    return frame(json.dumps(body).encode())


def conversation(text, questions):
    document = {"uri": "file:///a.ll", "version": 1, "text": text}
    query = {"textDocument": {"uri": "file:///a.ll"}}
    return b"".join(
        [
            message("initialize", {}, id=0),
            message("textDocument/didOpen", {"textDocument": document}),
            *(message("scev/loops", query, id=n + 1) for n in range(questions)),
        ]
    )


def assert_answers(client):
    assert trips(client.open(module(f=7), "untitled:probe").loops()) == {"f": 7}


def is_running(pid):
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        return "\nState:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    return False


@contextlib.contextmanager
def stopped_workers(daemon):
    """Makes every job a long one."""
    daemon.connect().close()  # To stop a worker that is still starting would stop the daemon.
    workers = daemon.workers()
    for pid in workers:
        os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        for pid in workers:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGCONT)


@contextlib.contextmanager
def limited_daemon(path, ulimit):
    """Yields a client of a daemon under `ulimit` and `timeout`."""
    script = f'ulimit {ulimit} && exec timeout {PATIENCE} "$@"'
    command = ["bash", "-c", script, "-", BIN / "scevd", "--socket", path, "--workers", "1"]

    def connect():
        with contextlib.suppress(FileNotFoundError, ConnectionRefusedError):
            return Client.connect(path)

    with subprocess.Popen(command) as process:
        try:
            with wait_for(connect) as client:
                client.initialize()
                yield client
        finally:
            process.terminate()


@pytest.fixture
def link(daemon):
    with socket.socket(socket.AF_UNIX) as raw:
        raw.connect(str(daemon.socket))
        raw.settimeout(PATIENCE)
        yield raw


@pytest.fixture
def small_client(socket_path):
    with limited_daemon(socket_path, "-v 800000") as client:
        yield client


def test_a_client_that_never_reads_is_no_longer_read(link, client):
    link.sendall(conversation(module(**{f"f{n}": n for n in range(20)}), 0))
    question = message("scev/loops", {"textDocument": {"uri": "file:///a.ll"}}, id=1)
    link.settimeout(1)
    with pytest.raises(TimeoutError):
        link.sendall(question * 20_000)
    assert_answers(client)
    assert client.stats()["hits"] < 20 * 5_000
    link.close()
    wait_for(lambda: client.stats()["connections"] == 1)


def test_a_half_closed_socket_gets_every_reply(link):
    link.sendall(conversation(module(f=3), 600))
    link.shutdown(socket.SHUT_WR)
    with link.makefile("rb") as stream:
        replies = list(iter(lambda: read_message(stream), None))
    assert sorted(reply["id"] for reply in replies if "result" in reply) == list(range(601))


def test_closed_standard_input_gets_every_reply():
    with Client.stdio() as client:
        client.send_bytes(conversation(module(f=3), 600))
    assert sorted(reply["id"] for reply in client.inbox if "result" in reply) == list(range(601))


def test_a_disconnect_cancels_requests(daemon, link, client):
    with stopped_workers(daemon):
        link.sendall(conversation(module(f=3), 300))
        wait_for(lambda: client.stats()["misses"])
        link.close()
        wait_for(lambda: client.stats()["connections"] == 1)
    assert_answers(client)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_workers_end_with_their_daemon(daemon, client, ending):
    assert_answers(client)
    workers = daemon.workers()
    assert workers
    with stopped_workers(daemon):
        daemon.process.send_signal(ending)
        daemon.process.wait(PATIENCE)
        wait_for(lambda: not any(map(is_running, workers)))
    assert daemon.socket.exists() == (ending == signal.SIGKILL)


@limits_memory
@pytest.mark.parametrize(
    ("data", "code", "cause"),
    [
        (b"Content-Length: %d\r\n\r\n" % (GIB + 1), PARSE_ERROR, "over the limit"),
        (b"X-Padding: " + b"x" * 9000, PARSE_ERROR, "8192 bytes"),
        (frame(b"[" * 20_000_000), INVALID_REQUEST, "64 deep"),
        (frame(b"[" + b"{}," * 10_000_000 + b"0]"), INVALID_REQUEST, "JSON values"),
    ],
    ids=["message", "header", "nesting", "values"],
)
def test_a_message_past_a_limit_is_refused(small_client, data, code, cause):
    small_client.send_bytes(data)
    error = small_client.take()["error"]
    assert error["code"] == code
    assert cause in error["message"]
    assert_answers(small_client)


def test_brackets_in_strings_are_not_nesting(client):
    assert trips(client.open('; \\"' + "[" * 100 + "\n" + module(f=7)).loops()) == {"f": 7}


@limits_memory
def test_a_message_too_large_for_memory_is_refused(small_client):
    small_client.send_bytes(b"Content-Length: %d\r\n\r\n" % GIB)
    while not small_client.inbox:
        small_client.send_bytes(b" " * (1 << 20))
    assert "not enough memory" in small_client.take()["error"]["message"]
    assert_answers(small_client)


@limits_memory
@pytest.mark.parametrize(("size", "cause"), [(GIB + 1, "over the limit"), (GIB, "enough memory")])
def test_a_file_too_large_is_refused(small_client, tmp_path, size, cause):
    path = tmp_path / "sparse.ll"
    path.touch()
    os.truncate(path, size)
    assert cause in refusal(Document(small_client, path.as_uri()).send("scev/loops")).message
    assert_answers(small_client)


def test_a_fifo_is_refused(client, tmp_path):
    path = tmp_path / "fifo.ll"
    os.mkfifo(path)
    assert (
        "not a regular file" in refusal(Document(client, path.as_uri()).send("scev/loops")).message
    )


def test_a_refused_document_is_not_answered_from_disk(client, tmp_path):
    path = tmp_path / "saved.ll"
    path.write_text(module(f=1))
    documents = [client.open("", f"untitled:{n}") for n in range(4096)]
    error = refusal(client.open(module(f=2), path.as_uri()).send("scev/loops"))
    assert error.code == REQUEST_FAILED
    assert "4096 open documents" in error.message
    assert client.take()["params"]["message"] == error.message
    documents[0].close()
    assert trips(client.open(module(f=2), path.as_uri()).loops()) == {"f": 2}


def test_connections_leave_descriptors_for_files(socket_path, scev, tmp_path):
    path = tmp_path / "a.ll"
    path.write_text(module(f=5))
    with limited_daemon(socket_path, "-n 40") as client:
        with contextlib.ExitStack() as stack:
            crowd = [stack.enter_context(Client.connect(socket_path)) for _ in range(50)]
            assert "limit of 13 connections" in crowd[-1].take()["error"]["message"]
            assert "limit of 13 connections" in scev("loops", path).stderr
            assert trips(client.file(path).loops()) == {"f": 5}
        wait_for(lambda: client.stats()["connections"] == 1)
        assert scev("loops", path).returncode == 0


def test_cr_line_endings(client, tmp_path):
    path = tmp_path / "a.ll"
    text = "; a comment\n" + module(f=5)
    path.write_text(text)
    expected = client.file(path).loops()
    path.write_bytes(text.replace("\n", "\r").encode())
    assert client.file(path).loops() == expected
    assert "CR alone" in refusal(client.open(text.replace("\n", "\r")).send("scev/loops")).message


@pytest.mark.parametrize("token", [None, "mine"])
def test_a_long_job_reports_progress(daemon, token):
    client = daemon.connect({"window": {"workDoneProgress": True}})
    with stopped_workers(daemon):
        reply = client.open(module(f=1, g=2)).send("scev/loops", workDoneToken=token)
        token = token or client.take()["params"]["token"]
        begin = client.take()["params"]
    assert trips(reply.result()["loops"]) == {"f": 1, "g": 2}
    assert (begin["token"], begin["value"]["kind"]) == (token, "begin")
    assert client.inbox[-1]["params"] == {"token": token, "value": {"kind": "end"}}


def test_scev_draws_progress_on_a_terminal(daemon, scev, tmp_path):
    path = tmp_path / "a.ll"
    path.write_text(module(f=1, g=2))
    screen, terminal = pty.openpty()
    with os.fdopen(screen, "rb", buffering=0) as drawn, os.fdopen(terminal, "wb") as errors:
        with stopped_workers(daemon):
            command = [BIN / "scev", "loops", path]
            env = {**scev.env, "TERM": "xterm"}
            process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, env=env)
            errors.close()
            assert select.select([drawn], [], [], PATIENCE)[0]
            assert b"following calls" in drawn.read(4096)
        assert process.communicate(timeout=PATIENCE)[0].decode() == scev("loops", path).stdout
        assert drawn.read(4096).endswith(b"\r\033[K")


def test_a_started_daemon_logs_and_takes_limits_from_the_environment(scev, tmp_path):
    scev.env |= {"XDG_STATE_HOME": str(tmp_path), "SCEVD_CACHE_MEMORY": "77"}
    stats = scev.json("call", "scev/stats")
    log = tmp_path / "scevd" / "scevd.log"
    assert (stats["logFile"], stats["cacheLimitBytes"]) == (str(log), 77 << 20)
    assert stats["memoryBytes"] > sum(worker["memoryBytes"] for worker in stats["workers"])
    assert "started" in log.read_text()
    assert str(log) in scev("status").stdout


@pytest.mark.parametrize("deadline", [0, -1, 1e300, "1"])
def test_a_bad_deadline_is_refused(shared_client, deadline):
    error = refusal(shared_client.open(module(f=1)).send("scev/loops", deadline=deadline))
    assert error.code == INVALID_PARAMS
    assert "deadline" in error.message


def test_a_slice_of_the_stress_run():
    outcome = stress(seed=1, clients=8, rounds=20, pause=0.05)
    assert outcome.faults == []
    assert outcome.kills > 0
