"""A daemon over TCP and TLS."""

import json
import socket
from pathlib import Path

import pytest
import scevd

from tests.e2e.python import counting_to, counts
from tests.support.remote import RemoteDaemon, make_certificate


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True, parents=True)
        Path(name).write_text(text)


def test_a_file_is_sent_with_its_headers_as_they_are_now(remote):
    write({"é b/a.c": '#include "n.h"\n' + counting_to("N"), "é b/n.h": "#include <m.h>\n"})
    futures = []
    for n in range(3):
        write({"inc/m.h": f"#define N {n}\n"})
        futures.append(remote.submit.loops("é b/a.c", flags=["-Iinc"]))
    assert [counts(future.result()) for future in futures] == [[0], [1], [2]]
    with remote.open("inc/m.h", "#define N 9\n"):
        assert counts(remote.loops("é b/a.c", flags=["-Iinc"])) == [9]
    Path("inc/m.h").unlink()
    with pytest.raises(scevd.Incomplete, match=r"m\.h"):
        remote.loops("é b/a.c", flags=["-Iinc"])


def test_the_database_is_sent_too(remote, tmp_path):
    entry = {"directory": str(tmp_path), "file": "a.c", "command": "cc -DM=6 @more a.c"}
    write({"build/compile_commands.json": json.dumps([entry]), "more": "-Iinc"})
    write({"a.c": '#include "n.h"\n' + counting_to("N"), "inc/n.h": "#define N M\n"})
    assert counts(remote.loops("a.c")) == [6]


def test_files_as_they_are_saved(remote):
    source = counting_to(5).encode()
    Path("a.c").write_bytes(b"\xef\xbb\xbf// caf\xe9\r\n" + source.replace(b"\n", b"\r\n"))
    assert counts(remote.loops("a.c")) == [5]
    for data, cause in [(b'char *s = "//\xe9";', "a.c:1 is not UTF-8"), (b"BC\xc0\xde", "bitcode")]:
        Path("a.c").write_bytes(data)
        with pytest.raises(scevd.FileError, match=cause):
            remote.loops("a.c")


def test_many_requests_in_flight(remote):
    write({"a.c": "int n;\n" + counting_to("n").replace("int *a", "char *a, int n")})
    futures = [remote.submit.loops("a.c", bindings={"n": n}) for n in range(100)]
    assert [counts(future.result()) for future in futures] == [[n] for n in range(100)]


def test_paths_under_the_root(tmp_path):
    write({"root/src/a.c": counting_to("N"), "outside.c": counting_to(1)})
    with (
        RemoteDaemon(tmp_path, root=tmp_path / "root") as server,
        scevd.connect(server.address, token=server.token) as remote,
    ):
        assert counts(remote.loops("src/a.c", remote=True, flags=["-DN=3"])) == [3]
        with pytest.raises(scevd.Forbidden):
            remote.loops("../outside.c", remote=True)


def test_refusals(server, remote):
    with pytest.raises(scevd.AuthenticationError):
        scevd.connect(server.address, token="wrong", ca_file=server.ca_file)
    with pytest.raises(scevd.Forbidden):
        remote.stop()
    with pytest.raises(scevd.Error, match="no root"):
        remote.loops("a.c", remote=True)
    with pytest.raises(scevd.ConnectError, match="TLS"):
        scevd.connect(server.address, token=server.token, tls=not server.ca_file)


def test_the_environment_names_the_server(server, monkeypatch):
    monkeypatch.setenv("SCEVD_SERVER", server.address)
    monkeypatch.setenv("SCEVD_TOKEN", server.token)
    monkeypatch.setenv("SCEVD_CA_FILE", str(server.ca_file or ""))
    with scevd.connect() as remote:
        assert server.address in repr(remote)


def test_certificates_are_verified(tmp_path):
    cert, key = make_certificate(tmp_path, names=["elsewhere.invalid"])
    with RemoteDaemon(tmp_path, "--tls-cert", cert, "--tls-key", key) as server:
        for options, cause in [({"tls": True}, "self.signed"), ({"ca_file": cert}, "mismatch")]:
            with pytest.raises(scevd.CertificateError, match=cause):
                scevd.connect(server.address, token=server.token, **options)


def test_a_port_that_refuses_or_says_nothing():
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        address = str(port.getsockname()[1])
        with pytest.raises(scevd.ConnectError, match="refused"):
            scevd.connect(address, token="t")
        port.listen()
        with pytest.raises(scevd.Timeout, match="initialize"):
            scevd.connect(address, token="t", timeout=0.1)
    with pytest.raises(ValueError, match="HOST:PORT"):
        scevd.connect("localhost")
