"""Starting a daemon on TCP, and what it takes to be let in."""

import contextlib
import os
import resource
import socket
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support import BIN, PATIENCE
from tests.support.client import Client, frame
from tests.support.daemon import private_socket, wait_for
from tests.support.errors import PARSE_ERROR, REQUEST_FAILED, refusal
from tests.support.ir import module, trips
from tests.support.remote import BAD_TOKEN, RemoteDaemon, dial, make_certificate

either_way = pytest.mark.parametrize("tls", [False, True], ids=["plain", "tls"])


def environment(token):
    others = {name: value for name, value in os.environ.items() if name != "SCEVD_TOKEN"}
    return others if token is None else {**others, "SCEVD_TOKEN": token}


def failure(*options, token="sesame"):
    """What a daemon that must not start says."""
    command = [BIN / "scevd", *options]
    done = subprocess.run(
        command, env=environment(token), capture_output=True, timeout=PATIENCE, check=False
    )
    assert done.returncode == 2
    assert b"sesame" not in done.stderr
    return done.stderr.decode()


@contextlib.contextmanager
def beside_stdio(*options, token=None):
    """A local client on stdio, and a function that gives remote ones."""
    options = ["--workers", "1", "--listen", "0", *options]
    with Client.stdio(*options, env=environment(token)) as local:
        local.initialize()
        yield local, lambda: Client.over(dial(local.stats()["listening"][0]))


def offer(client, token):
    return client.send("initialize", {"initializationOptions": {"token": token}})


def answers(client, bound=7):
    return trips(client.open(module(f=bound)).loops()) == {"f": bound}


def hung_up(link):
    link.settimeout(PATIENCE)
    with link, contextlib.suppress(ConnectionResetError):
        while link.recv(4096):
            pass
    return True


def few_descriptors():
    resource.setrlimit(resource.RLIMIT_NOFILE, (48, 48))


@either_way
@pytest.mark.parametrize(("listen", "host"), [("0", "127.0.0.1"), ("[::1]:0", "[::1]")])
def test_it_answers_on_loopback(tmp_path, listen, host, tls):
    if host == "[::1]":
        try:
            socket.create_server(("::1", 0), family=socket.AF_INET6).close()
        except OSError:
            pytest.skip("this machine has no IPv6 loopback")
    with RemoteDaemon(tmp_path, listen=listen, tls=tls) as daemon:
        assert daemon.address.rpartition(":")[0] == host
        client = daemon.connect()
        assert answers(client)
        assert client.stats()["listening"] == [daemon.address]


def test_several_ports_serve_beside_a_unix_socket(tmp_path):
    with (
        private_socket() as path,
        RemoteDaemon(tmp_path, "--listen", "0", "--socket", path) as daemon,
        Client.connect(path) as local,
    ):
        local.initialize()
        _, daemon.address = local.stats()["listening"]
        assert answers(local)
        assert answers(daemon.connect())


def test_listen_alone_opens_no_unix_socket(tmp_path):
    with (
        private_socket() as path,
        RemoteDaemon(tmp_path, env={**os.environ, "SCEVD_SOCKET": str(path)}),
    ):
        assert not path.exists()


@either_way
def test_64_clients_at_once_get_their_own_answers(tmp_path, tls):
    with RemoteDaemon(tmp_path, tls=tls) as daemon, ThreadPoolExecutor(64) as pool:
        clients = list(pool.map(lambda _: daemon.connect(), range(64)))
        assert clients[0].stats()["connections"] == 64
        assert list(pool.map(answers, clients, range(1, 65))) == [True] * 64


@either_way
def test_a_large_message_may_follow_the_token_at_once(tmp_path, tls):
    with RemoteDaemon(tmp_path, tls=tls) as daemon:
        client = daemon.connect(initialize=False)
        offer(client, daemon.token)
        assert trips(client.open(module(f=9) + "; filler\n" * 50_000).loops()) == {"f": 9}


def test_it_does_not_start_without_a_usable_token(tmp_path):
    file = tmp_path / "token"
    assert "needs a token" in failure("--listen", "0", token=None)
    assert "$SCEVD_TOKEN is empty" in failure("--listen", "0", token="")
    assert "No such file" in failure("--listen", "0", "--token-file", file)
    assert "Is a directory" in failure("--listen", "0", "--token-file", tmp_path)
    for text, cause in [(" \r\n", "empty"), ("sesame\nx", "one line"), ("x" * 1025, "at most")]:
        file.write_text(text)
        assert cause in failure("--listen", "0", "--token-file", file)


def test_a_busy_port_and_plain_tcp_beyond_loopback_are_refused(tmp_path):
    cert, key = make_certificate(tmp_path)
    # With the port taken, even an address that is permitted is never listened on.
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"{port}: bind: Address already in use" in failure("--listen", str(port))
        everywhere = ["--listen", f"0.0.0.0:{port}"]
        assert "beyond loopback" in failure(*everywhere)
        assert "in use" in failure(*everywhere, "--insecure")
        assert "in use" in failure(*everywhere, "--tls-cert", cert, "--tls-key", key)


@pytest.mark.parametrize("address", ["65536", "-1", "127.0.0.1", ":0", "::1:0", "127.0.0.1:"])
def test_a_malformed_address_is_refused(address):
    assert "expected PORT, HOST:PORT" in failure(f"--listen={address}")


def test_a_bad_certificate_key_or_root_is_named(tmp_path):
    cert, key = make_certificate(tmp_path)
    _, other = make_certificate(tmp_path)
    missing = tmp_path / "missing"
    for options, cause in [
        (["--tls-cert", cert], "--tls-cert requires --tls-key"),
        (["--tls-cert", missing, "--tls-key", key], f"{missing}: No such file"),
        (["--tls-cert", key, "--tls-key", key], f"{key} is not a usable PEM certificate"),
        (["--tls-cert", cert, "--tls-key", other], f"{other} is not the unencrypted PEM key"),
        (["--root", missing], f"{missing} as the root: No such file"),
        (["--root", cert], "not a folder"),
    ]:
        assert cause in failure("--listen", "0", *options)
    assert "--root requires --listen" in failure("--stdio", "--root", tmp_path)


@pytest.mark.parametrize("saved", [b"sesame", b"sesame\n", b"\xef\xbb\xbfsesame\r\n"])
def test_a_token_file_is_read_as_editors_save_it(tmp_path, saved):
    file = tmp_path / "my tökén"
    file.write_bytes(saved)
    with beside_stdio("--token-file", file, token="unused") as (_, connect), connect() as client:
        assert offer(client, "sesame").result()["root"] is None


def test_a_token_from_the_environment_does_not_reach_the_workers():
    with beside_stdio(token="sesame") as (local, connect), connect() as client:
        offer(client, "sesame").result()
        assert answers(client)
        inherited = Path(f"/proc/{local.stats()['workers'][0]['pid']}/environ").read_bytes()
        assert b"PATH=" in inherited
        assert b"sesame" not in inherited


@either_way
def test_anything_but_the_token_is_refused_and_never_quoted(tmp_path, tls):
    with RemoteDaemon(tmp_path, tls=tls) as daemon:
        token = daemon.token
        wrong = [token[:-1], token + "0", token + "\0", "", None, True, [token]]
        attempts = [("initialize", {"initializationOptions": {"token": t}}) for t in wrong]
        attempts += [("initialize", {}), ("initialize", []), ("scev/stop", None)]
        attempts += [("scev/stats", {"initializationOptions": {"token": token}})]
        for method, params in attempts:
            client = daemon.connect(initialize=False)
            error = refusal(client.send(method, params))
            assert error.code == BAD_TOKEN
            assert token[:-1] not in error.message
            assert client.wait_until_closed()

        client = daemon.connect(initialize=False)
        client.send_bytes(frame(b'{"token": "' + token.encode()))
        assert token not in str(client.take()["error"])
        assert answers(daemon.connect())
    assert "wrong token" in daemon.log.read_text()
    assert token[:-1] not in daemon.log.read_text()


def test_a_stranger_may_not_send_a_large_message(tmp_path):
    with RemoteDaemon(tmp_path) as daemon:
        client = daemon.connect(initialize=False)
        client.send_bytes(b"Content-Length: 65537\r\n\r\n")
        error = client.take()["error"]
        assert error["code"] == PARSE_ERROR
        assert "65536 bytes" in error["message"]


@either_way
def test_silent_peers_are_dropped_and_hold_up_nobody(tmp_path, tls):
    with RemoteDaemon(tmp_path, tls=tls) as daemon:
        early = daemon.connect()
        silent, stalled = dial(daemon.address), dial(daemon.address)
        stalled.sendall(b"\x16\x03\x01")  # The start of a TLS record.
        assert daemon.connect().stats()["connections"] == 2
        with pytest.raises(BlockingIOError):
            stalled.recv(1, socket.MSG_DONTWAIT)
        assert hung_up(silent)
        assert hung_up(stalled)
        assert answers(early)


def test_strangers_leave_clients_all_their_room(tmp_path):
    with RemoteDaemon(tmp_path, "--workers", "1", preexec_fn=few_descriptors) as daemon:
        crowd = [dial(daemon.address) for _ in range(100)]
        clients = [daemon.connect() for _ in range(15)]
        error = refusal(offer(daemon.connect(initialize=False), daemon.token))
        assert error.code == REQUEST_FAILED
        assert "limit of 15 connections" in error.message
        clients.pop().close()
        wait_for(lambda: clients[0].stats()["connections"] == 14)
        assert answers(daemon.connect())
        for link in crowd:
            link.close()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_tls_port_takes_neither_plain_text_nor_old_tls(tmp_path):
    with RemoteDaemon(tmp_path, tls=True) as daemon:
        with Client.over(dial(daemon.address)) as plain, pytest.raises((OSError, ValueError)):
            offer(plain, daemon.token).result()
        old = ssl.create_default_context(cafile=daemon.ca_file)
        old.set_ciphers("DEFAULT:@SECLEVEL=0")
        old.minimum_version = old.maximum_version = ssl.TLSVersion.TLSv1_1
        with dial(daemon.address) as link, pytest.raises((ssl.SSLError, ConnectionError)):
            old.wrap_socket(link, server_hostname="localhost")
        wait_for(lambda: "unsupported protocol" in daemon.log.read_text())
        assert answers(daemon.connect())
