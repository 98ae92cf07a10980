"""The lifecycle, the error codes and the framing, on both transports."""

import json
import stat

import pytest

from tests.support import PATIENCE, errors
from tests.support.client import Client, frame
from tests.support.errors import refusal
from tests.support.ir import module, trips


@pytest.fixture(params=["stdio", "socket"])
def newcomer(request):
    """A connection that has said nothing yet."""
    if request.param == "stdio":
        connection = Client.stdio()
    else:
        connection = request.getfixturevalue("shared_daemon").connect(initialize=False)
    with connection:
        yield connection


@pytest.fixture
def peer(newcomer):
    newcomer.initialize()
    return newcomer


def assert_still_answers(client):
    assert trips(client.open(module(f=3)).loops()) == {"f": 3}


def test_initialize_names_the_server_and_offers_incremental_changes(newcomer):
    result = newcomer.initialize()
    assert result["serverInfo"]["name"] == "scevd"
    sync = result["capabilities"]["textDocumentSync"]
    assert (sync["openClose"], sync["change"]) == (True, 2)


def test_nothing_is_served_before_initialize(newcomer):
    early = newcomer.open(module(f=3))
    assert refusal(early.send("scev/loops")).code == errors.SERVER_NOT_INITIALIZED
    newcomer.initialize()
    assert refusal(early.send("scev/loops")).code == errors.REQUEST_FAILED


def test_initialize_comes_once(peer):
    assert refusal(peer.send("initialize", {"capabilities": {}})).code == errors.INVALID_REQUEST


def test_after_shutdown_requests_are_invalid_and_exit_hangs_up(peer):
    assert peer.request("shutdown") is None
    assert refusal(peer.send("scev/stats")).code == errors.INVALID_REQUEST
    peer.notify("exit")
    assert peer.wait_until_closed()


@pytest.mark.parametrize(("shut_down", "status"), [(True, 0), (False, 1)])
def test_exit_status_tells_whether_shutdown_came_first(shut_down, status):
    with Client.stdio() as editor:
        editor.initialize()
        if shut_down:
            editor.request("shutdown")
        editor.notify("exit")
        assert editor.process.wait(PATIENCE) == status


def test_exit_on_a_socket_ends_only_that_connection(daemon, client):
    leaving = daemon.connect()
    leaving.request("shutdown")
    leaving.notify("exit")
    assert leaving.wait_until_closed()
    assert_still_answers(client)


def test_stop_is_answered_and_removes_the_socket(daemon, client):
    client.request("scev/stop")
    assert daemon.process.wait(PATIENCE) == 0
    assert not daemon.socket.exists()


def test_only_its_user_can_open_the_socket(daemon):
    assert stat.S_IMODE(daemon.socket.stat().st_mode) == 0o600


def test_unknown_request_is_named_and_unknown_notification_ignored(peer):
    peer.notify("scev/gossip", {})
    peer.notify("$/cancelRequest", {"id": 999})
    error = refusal(peer.send("scev/fortune"))
    assert error.code == errors.METHOD_NOT_FOUND
    assert "scev/fortune" in error.message
    assert peer.inbox == []


@pytest.mark.parametrize(
    ("params", "named"),
    [
        ({"textDocument": {}}, "uri"),
        ({"textDocument": {"uri": 7}}, "uri"),
        ({"function": ["f"]}, "function"),
        ({"position": {"line": -1, "character": 0}}, "line"),
        ({"scope": "galaxy"}, "scope"),
        ({"budget": -1}, "budget"),
        ({"budget": 2**32}, "budget"),
    ],
)
def test_invalid_params_name_the_field(shared_client, params, named):
    error = refusal(shared_client.open(module(f=3)).send("scev/expansionCost", **params))
    assert error.code == errors.INVALID_PARAMS
    assert named in error.message


MALFORMED = {
    "cut short": (frame(b'{"jsonrpc": "2.0", "id": 1, '), errors.PARSE_ERROR),
    "empty body": (frame(b""), errors.PARSE_ERROR),
    "not UTF-8": (frame(b'{"jsonrpc": "2.0", "method": "caf\xe9"}'), errors.PARSE_ERROR),
    "no length": (b"Content-Type: text/plain\r\n\r\n", errors.PARSE_ERROR),
    "length in words": (b"Content-Length: many\r\n\r\n", errors.PARSE_ERROR),
    "negative length": (b"Content-Length: -5\r\n\r\n", errors.PARSE_ERROR),
    "a number": (frame(b"42"), errors.INVALID_REQUEST),
    "empty batch": (frame(b"[]"), errors.INVALID_REQUEST),
    "no method": (frame(b'{"jsonrpc": "2.0"}'), errors.INVALID_REQUEST),
    "numeric method": (frame(b'{"jsonrpc": "2.0", "method": 1}'), errors.INVALID_REQUEST),
    "object id": (frame(b'{"jsonrpc": "2.0", "id": {}, "method": "a"}'), errors.INVALID_REQUEST),
}


@pytest.mark.parametrize("fault", MALFORMED)
def test_malformed_message_gets_an_error_and_the_connection_goes_on(peer, fault):
    data, code = MALFORMED[fault]
    peer.send_bytes(data)
    reply = peer.take(lambda message: "error" in message)
    assert (reply["jsonrpc"], reply["id"], reply["error"]["code"]) == ("2.0", None, code)
    assert_still_answers(peer)


def test_another_version_of_json_rpc_is_refused_under_its_id(peer):
    peer.send_bytes(frame(b'{"jsonrpc": "1.0", "id": "old", "method": "scev/stats"}'))
    reply = peer.take()
    assert (reply["id"], reply["error"]["code"]) == ("old", errors.INVALID_REQUEST)


@pytest.mark.parametrize("request_id", [0, -3, 2**53, "", "é7"])
def test_ids_come_back_as_sent(shared_client, request_id):
    assert "hits" in shared_client.send("scev/stats", request_id=request_id).result()


def test_frames_may_arrive_in_any_pieces(peer):
    def stats(name):
        return frame(json.dumps({"jsonrpc": "2.0", "id": name, "method": "scev/stats"}).encode())

    for byte in b"Content-Type: application/vscode-jsonrpc; charset=utf-8\r\n" + stats("a"):
        peer.send_bytes(bytes([byte]))
    peer.send_bytes(stats("b") + stats("c"))
    answered = [peer.take(lambda message: "result" in message)["id"] for _ in range(3)]
    assert sorted(answered) == ["a", "b", "c"]


def test_logs_and_llvm_warnings_stay_off_the_protocol_stream(tmp_path):
    log = tmp_path / "stderr"
    with log.open("w") as stderr, Client.stdio(stderr=stderr) as editor:
        editor.initialize()
        assert refusal(editor.send("scev/fortune")).code == errors.METHOD_NOT_FOUND
        odd_feature = module(f=3).replace("@f()", '@f() "target-features"="+odd"')
        assert editor.open(odd_feature).ask("scev/expansionCost")["expansions"]
        editor.request("shutdown")
        editor.notify("exit")
        with pytest.raises(ConnectionError, match="hung up"):  # And not "not a header".
            editor.take(lambda _: False)
    assert log.read_text()
