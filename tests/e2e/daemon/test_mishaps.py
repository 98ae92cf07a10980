"""What goes wrong around a session, and must not leave a client stuck or misled."""

import json

import pytest

from tests.support.client import RpcError, frame
from tests.support.daemon import wait_for

COUNTED = "void f(int *a) { for (int i = 0; i < SIZE; i++) a[i] = 0; }\n"


def test_a_deleted_socket_is_made_anew(daemon, client, socket_path, scev):
    pid = client.stats()["pid"]
    socket_path.unlink()
    assert scev("loops", "-", "--", "-DSIZE=3", input=COUNTED).returncode == 0
    wait_for(socket_path.exists)
    assert daemon.connect().stats()["pid"] == client.stats()["pid"] == pid


@pytest.mark.parametrize("letter", [b"\xe9", b"\\ud800"])
def test_a_change_that_cannot_be_read_takes_the_old_answers_away(client, letter):
    document = client.open(COUNTED.replace("SIZE", "3"), "file:///lost.c", "c")
    params = {
        "textDocument": {"uri": document.uri, "version": 2},
        "contentChanges": [{"text": "// @"}],
    }
    message = json.dumps({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": params})
    client.send_bytes(frame(message.encode().replace(b"@", letter)))
    shown = client.take(lambda it: it.get("method") == "window/showMessage")
    assert "cannot hold /lost.c" in shown["params"]["message"]
    with pytest.raises(RpcError, match="cannot hold"):
        document.loops()


def test_a_token_that_is_accepted_after_the_job_is_ended(daemon):
    client = daemon.connect({"window": {"workDoneProgress": True}})
    held, send = [], client.send_bytes
    document = client.open('#include <regex>\nstd::regex one("1");\n', "file:///slow.cpp", "cpp")
    client.send_bytes = lambda data: held.append(data) if b'"result"' in data else send(data)
    document.loops(scope="file")
    (acceptance,) = held
    send(acceptance)
    kinds = [client.take(lambda it: it.get("method") == "$/progress") for _ in range(2)]
    assert [it["params"]["value"]["kind"] for it in kinds] == ["begin", "end"]


def test_relative_settings_start_from_the_files_own_workspace_folder(daemon, tmp_path):
    folders = [tmp_path / "one", tmp_path / "one/inner", tmp_path / "one-more"]
    client = daemon.connect(initialize=False)
    client.initialize(workspaceFolders=[{"uri": it.as_uri(), "name": ""} for it in folders])
    for size, folder in enumerate(folders, 3):
        (folder / "out").mkdir(parents=True)
        (folder / "out/compile_flags.txt").write_text(f"-DSIZE={size}\n")
        document = client.open(COUNTED, (folder / "src/a.c").as_uri(), "c")
        (loop,) = document.ask("scev/loops", database="out")["loops"]
        assert loop["tripCount"]["constantMax"] == str(size)


def test_an_audit_of_no_shard_is_refused(client):
    with pytest.raises(RpcError, match="shard"):
        client.request("scev/audit", {"files": [], "shard": {"index": 1, "count": 0}})
