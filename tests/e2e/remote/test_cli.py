"""`scev --server`: the answers of a local run, and a message of its own for each failure."""

import contextlib
import json
import shutil
import socket
import subprocess
import threading

import pytest

from tests.support import PATIENCE, ROOT
from tests.support.client import frame, read_message
from tests.support.daemon import Scev, private_socket
from tests.support.remote import RemoteDaemon, make_certificate

EXAMPLES = ROOT / "docs" / "examples"
LOOP = "void f(int *a) {\n  for (int i = 0; i < N; i++) a[i] = 0;\n}\n"
QUERIES = [
    "loops samples.c loops.ll",
    "loops samples.c -v --set n=10",
    "exit-values samples.c --function smooth",
    "value samples.c k --at 3",
    "cost samples.c --function smooth --budget 2",
    "instruction-cost loops.ll %at --function clear --operand 1=4",
    "loops samples.c --function absent",
]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return shutil.copytree(EXAMPLES, tmp_path_factory.mktemp("daemon") / "root")


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """With no root, it can know nothing of the tests' files but what it is sent."""
    with RemoteDaemon(tmp_path_factory.mktemp("plain")) as daemon:
        yield daemon


@pytest.fixture(scope="module")
def secure(root):
    with RemoteDaemon(root.parent, root=root, tls=True) as daemon:
        yield daemon


@pytest.fixture(scope="module")
def scev():
    with private_socket() as path:
        yield Scev(path)


def at(daemon):
    trust = ["--ca-file", daemon.ca_file] if daemon.ca_file else []
    return ["--server", daemon.address, "--token-file", daemon.token_file, *trust]


def outcome(done):
    return done.returncode, done.stdout, done.stderr


def refusal(done):
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


@pytest.mark.parametrize("query", QUERIES)
def test_output_is_that_of_a_local_run(scev, plain, secure, root, query):
    local = outcome(scev(*query.split(), cwd=root))
    assert local[0] == (2 if "absent" in query else 0)
    assert outcome(scev(*at(plain), *query.split(), cwd=root)) == local
    assert outcome(scev(*query.split(), *at(secure), "--remote", cwd=root.parent)) == local


def test_json_has_the_users_paths_and_the_environment_names_the_server(scev, secure):
    env = {
        **scev.env,
        "SCEVD_SERVER": secure.address,
        "SCEVD_TOKEN": secure.token,
        "SCEVD_CA_FILE": str(secure.ca_file),
    }
    query = ("loops", EXAMPLES / "samples.c", "--", "-DUNUSED")
    assert scev.json(*query, env=env) == scev.json(*query)
    assert scev.json("status", env=env)["listening"] == [secure.address]
    assert scev.json("call", "scev/stats", env=env)["listening"] == [secure.address]
    assert secure.address in scev("status", env=env).stdout
    assert secure.address not in scev("status", "--server", "", env=env).stdout


def database(**entry):
    return json.dumps([{"directory": ".", "file": "../src/a.c", **entry}])


@pytest.mark.parametrize(
    ("flags", "files"),
    [
        (["--", "-I", "my inc", "-DK=6"], {}),
        (["--", "@flags"], {"flags": '-I"my inc" -DK=6'}),
        (["--", "-isystem", "my inc", "-include", "k.h"], {"my inc/k.h": "#define K 6\n"}),
        (
            ["--", "-Imy inc", "-Xclang", "-include", "-Xclang", "pch/k.h"],
            {"pch/k.h": "#define K 6\n"},
        ),
        ([], {"compile_flags.txt": "\ufeff-Imy inc\r\n-DK=6\r\n"}),
        ([], {"build/compile_commands.json": database(command='cc "-I../my inc" -DK=6 -c')}),
        (
            ["-p", "out"],
            {"out/compile_commands.json": database(arguments=["cc", "-I../my inc", "-DK=6"])},
        ),
    ],
)
def test_headers_and_flags_are_sent(scev, plain, tmp_path, flags, files):
    folder = tmp_path / "prøject"
    source = '#include "near.h"\n#include "near.h"\n' + LOOP
    headers = {
        "src/near.h": b"\xef\xbb\xbf#pragma once\r\n// caf\xe9\r\n#  include <lib/far.h>\r\n",
        "my inc/lib/far.h": '#include "../last.h"\n#include <stddef.h>\n',
        "my inc/last.h": '#if __has_include("near.h") || !__has_include("mark.h")\n'
        "#define N 1\n#else\n#define N (7 * K)\n#endif\n",
        "my inc/mark.h": "",
    }
    write(folder, {"src/a.c": source, **headers, **files})
    query = ["loops", "-v", "src/a.c", *flags]
    remote = scev(*at(plain), *query, cwd=folder)
    assert "× 42" in remote.stdout, remote.stderr
    assert outcome(remote) == outcome(scev(*query, cwd=folder))


def test_each_file_of_a_database_gets_the_header_that_they_share(scev, plain, tmp_path):
    names = [f"{number}.c" for number in range(1, 6)]
    entries = [{"directory": ".", "file": n, "command": f"cc -DK={n[0]}"} for n in names]
    write(tmp_path, dict.fromkeys(names, '#include "n.h"\n' + LOOP))
    write(tmp_path, {"n.h": "#define N (2 * K)\n", "compile_commands.json": json.dumps(entries)})
    remote = scev(*at(plain), "loops", "-p", ".", cwd=tmp_path)
    assert "× 10" in remote.stdout
    assert outcome(remote) == outcome(scev("loops", "-p", ".", cwd=tmp_path))


def test_standard_input_is_sent_with_its_headers(scev, plain, tmp_path):
    write(tmp_path, {"n.h": "#define N 9\n"})
    text = '#include "n.h"\n' + LOOP
    assert "× 9" in scev(*at(plain), "loops", "-", "--", "-xc", input=text, cwd=tmp_path).stdout


def test_what_cannot_be_sent_is_named_and_the_rest_is_answered(scev, plain, secure, root, tmp_path):
    subprocess.run(["llvm-as-22", EXAMPLES / "loops.ll", "-o", root / "a.bc"], check=True)
    write(tmp_path, {"latin.c": b'#define N sizeof("// \xe9")\n' + LOOP.encode()})
    files = [root / "a.bc", "latin.c", "absent.c", root / "samples.c"]
    done = scev(*at(plain), "loops", *files, cwd=tmp_path)
    bitcode, latin, absent = done.stderr.splitlines()
    assert "a.bc: error: bitcode cannot be sent" in bitcode
    assert "outside its comments it is not UTF-8" in latin
    assert absent.startswith("absent.c: error: cannot open the file: No such file")
    assert done.returncode == 2
    assert "× 100" in done.stdout
    assert "× 100" in scev(*at(secure), "loops", "--remote", "a.bc").stdout


def test_remote_paths_need_a_root_and_stay_in_it(scev, plain, secure, root):
    write(root.parent, {"outside.c": "#define N 5\n" + LOOP})
    assert "root" in refusal(scev(*at(secure), "loops", "--remote", "../outside.c"))
    assert "has no --root" in refusal(scev(*at(plain), "loops", "--remote", "samples.c"))
    assert "--remote needs --server" in refusal(scev("loops", "--remote", "samples.c"))


def test_stop_gets_the_daemons_refusal(scev, plain):
    assert "stop" in refusal(scev("stop", *at(plain)))
    assert scev.json("status", *at(plain))["running"]


def test_wrong_and_missing_tokens(scev, plain, tmp_path):
    ask = ("status", "--server", plain.address)
    write(tmp_path, {"empty": "\n", "saved": f"\ufeff{plain.token}\r\n"})
    wrong = refusal(scev(*ask, env={**scev.env, "SCEVD_TOKEN": "not-the-token"}))
    assert "did not accept the token from SCEVD_TOKEN" in wrong
    assert "not-the-token" not in wrong
    assert "needs a token" in refusal(scev(*ask))
    assert "is empty" in refusal(scev(*ask, "--token-file", tmp_path / "empty"))
    assert "cannot open the token file" in refusal(scev(*ask, "--token-file", tmp_path / "none"))
    assert scev(*ask, "--token-file", tmp_path / "saved").returncode == 0


def test_untrusted_certificates(scev, secure, tmp_path):
    ask = ("status", "--server", secure.address, "--token-file", secure.token_file)
    other, key = make_certificate(tmp_path)
    assert "is not trusted" in refusal(scev(*ask, "--tls"))
    assert "is not trusted" in refusal(scev(*ask, "--ca-file", other))
    assert "cannot read a PEM certificate" in refusal(scev(*ask, "--ca-file", key))


@pytest.mark.parametrize(
    ("right", "wrong"), [("localhost", "127.0.0.1"), ("127.0.0.1", "localhost")]
)
def test_a_certificate_for_another_name(scev, tmp_path, right, wrong):
    cert, key = make_certificate(tmp_path, names=[right])
    with RemoteDaemon(tmp_path, "--tls-cert", cert, "--tls-key", key) as daemon:
        port = daemon.address.rpartition(":")[2]
        ask = ("status", "--token-file", daemon.token_file, "--ca-file", cert, "--server")
        assert scev(*ask, f"{right}:{port}").returncode == 0
        assert f"is not for the name '{wrong}'" in refusal(scev(*ask, f"{wrong}:{port}"))


def test_tls_on_one_side_only(scev, plain, secure):
    assert "did not answer in TLS" in refusal(scev("status", *at(plain), "--tls"))
    assert "hung up on plain TCP" in refusal(scev("status", *at(secure), "--insecure"))


@pytest.fixture
def ask(scev):
    """Asks about an example at an address, with some token."""
    env = {**scev.env, "SCEVD_TOKEN": "any"}
    return lambda address, *more: scev(
        "loops", EXAMPLES / "loops.ll", "--server", address, *more, env=env
    )


@contextlib.contextmanager
def own_port():
    with socket.socket() as port:
        port.settimeout(PATIENCE)
        port.bind(("127.0.0.1", 0))
        yield port, f"127.0.0.1:{port.getsockname()[1]}"


@pytest.mark.parametrize("address", ["host", "host:", ":1", "host:0", "host:65536", "::1:7"])
def test_bad_addresses(ask, address):
    assert f"HOST:PORT or [IPV6]:PORT, not '{address}'" in refusal(ask(address))


def test_unknown_host(ask):
    # The C library rejects this name by itself, so no name server is asked.
    assert "cannot find the host 'no such host'" in refusal(ask("no such host:1"))


def test_refused_connection_and_time_out(ask):
    with own_port() as (port, address):
        assert f"{address} refused the connection" in refusal(ask(address))
        port.listen()
        for tls in ([], ["--tls"]):
            message = refusal(ask(address, "--connect-timeout", 1, *tls))
            assert f"timed out: {address} gave no answer in 1 s" in message


def test_a_daemon_that_goes_away(ask, plain):
    greeting = plain.connect(initialize=False).initialize(
        initializationOptions={"token": plain.token}
    )

    def leave_at_the_question(port):
        with port.accept()[0] as link, link.makefile("rb") as reader:
            reply = {"jsonrpc": "2.0", "id": read_message(reader)["id"], "result": greeting}
            link.sendall(frame(json.dumps(reply).encode()))
            while "id" not in read_message(reader):
                pass

    with own_port() as (port, address):
        port.listen()
        threading.Thread(target=leave_at_the_question, args=(port,), daemon=True).start()
        assert f"the daemon at {address} went away" in refusal(ask(address))


def test_version_is_that_of_initialize(scev, plain):
    result = plain.connect(initialize=False).initialize(
        initializationOptions={"token": plain.token}
    )
    info = result["serverInfo"]
    assert scev("--version").stdout == f"scev {info['version']} (LLVM {info['llvmVersion']})\n"


def test_the_daemon_asks_for_what_only_a_preprocessor_finds(scev, plain, tmp_path):
    source = "#define NAME(x) #x\n#include NAME(link/../one.h)\n#include <Dense>\n" + LOOP
    files = {"work/a.c": source, "work/deep/one.h": "#define K 6\n", "work/deep/er/keep": ""}
    write(tmp_path, {**files, "lib/Dense": "#define N (7 * K)\n"})
    (tmp_path / "work/link").symlink_to("deep/er")
    done = scev(*at(plain), "loops", "a.c", "--", "-I../lib", cwd=tmp_path / "work")
    assert "× 42" in done.stdout, done.stderr


def test_a_daemon_gets_no_file_that_nothing_names(scev, tmp_path):
    files = {"work/a.c": '#include "../named.h"\nchar *s = "secret";\n', "work/own.h": "own"}
    write(tmp_path, {**files, "named.h": "named", "other.h": "x", "work/secret": "x"})
    paths = [str(tmp_path / it) for it in ("named.h", "work/own.h", "other.h", "work/secret")]
    answers = []

    def serve(listener):
        with listener.accept()[0] as link, link.makefile("rb") as reader:
            while (message := read_message(reader)).get("method") != "scev/loops":
                if message.get("method") == "initialize":
                    reply = {"id": message["id"], "result": {"serverInfo": {}}}
                    link.sendall(frame(json.dumps(reply).encode()))
            ask = {"id": 1, "method": "scev/readFiles", "params": {"paths": paths}}
            link.sendall(frame(json.dumps(ask).encode()))
            answers.extend(it["text"] for it in read_message(reader)["result"])

    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=serve, args=[listener])
        thread.start()
        env = {"SCEVD_SERVER": f"127.0.0.1:{listener.getsockname()[1]}", "SCEVD_TOKEN": "t" * 32}
        scev("loops", "a.c", cwd=tmp_path / "work", env=env)
        thread.join(PATIENCE)
    assert answers == ["named", "own", None, None]


def test_a_link_that_decides_what_is_read_is_an_error(scev, plain, tmp_path):
    files = {"cfg.h": "#define K 1\n", "real/cfg.h": "#define N 400\n"}
    source = '#include "cfg.h"\n#include "link/x.h"\n' + LOOP
    write(tmp_path, {**files, "real/sub/x.h": '#include "../cfg.h"\n', "a.c": source})
    (tmp_path / "link").symlink_to("real/sub")
    assert "symbolic link" in scev(*at(plain), "loops", "a.c", cwd=tmp_path).stderr


def test_only_a_file_that_is_needed_must_be_sendable(scev, plain, tmp_path):
    source = (
        '#if 0\n#include "old.h"\n#endif\nchar d[] = {\n#embed "d.bin"\n};\n#define N sizeof d\n'
    )
    write(tmp_path, {"a.c": source + LOOP, "old.h": b"char c = '\xe9';\n", "d.bin": "abc"})
    assert "× 3" in scev(*at(plain), "audit", "--all", "a.c", cwd=tmp_path).stdout
