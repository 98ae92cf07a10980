"""Unsaved text: edits, versions, position encodings, and who sees it."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import errors
from tests.support.errors import refusal
from tests.support.ir import counted, module, trips


@pytest.fixture(params=["utf-8", "utf-16"])
def editor(request, shared_daemon):
    with shared_daemon.connect({"general": {"positionEncodings": [request.param]}}) as client:
        assert client.encoding == request.param
        yield client


def test_utf_16_is_the_default(shared_client):
    assert shared_client.encoding == "utf-16"


def test_edit_after_wide_characters(editor):
    setup = '%"größe😀" = add i32 0, 0\n  %n = add i32 %"größe😀", 10'
    document = editor.open(counted("f", "%n", setup=setup))
    assert trips(document.loops()) == {"f": 10}
    document.replace("10", "25")
    assert trips(document.loops()) == {"f": 25}


def test_ranges_after_wide_characters(editor):
    document = editor.open(counted("f", 3, setup='%"größe😀" = frobnicate i32 0'))
    (problem,) = document.ask("scev/loops")["problems"]
    assert problem["range"]["start"] == document.position("frobnicate")


def test_position_after_wide_characters(editor):
    setup = '%"😀😀😀😀" = add i32 1, 2\n  %k = add i32 3, 4\n  %n = add i32 %"😀😀😀😀", %k'
    document = editor.open(counted("f", "%n", setup=setup))
    answer = document.ask("scev/value", position=document.position("%k", after="%n = "))
    assert [value["name"] for value in answer["values"]] == ["%k"]


def test_each_request_sees_the_edits_sent_before_it(shared_client):
    document = shared_client.open(module(f=1000))
    replies = []
    for bound in range(1001, 1031):
        document.replace(str(bound - 1), str(bound))
        replies.append((document.version, bound, document.send("scev/loops")))
    for version, bound, reply in replies:
        answer = reply.result()
        assert (answer["version"], trips(answer["loops"])) == (version, {"f": bound})


def test_changes_of_one_notification_apply_in_order(shared_client):
    document = shared_client.open(module(f=3))
    digit = document.position("3\n")
    before_digit = {"start": digit, "end": digit}
    document.change(
        {"text": module(g=4)},
        {"range": before_digit, "text": "2"},
        {"range": before_digit, "text": "1"},
    )
    assert trips(document.loops()) == {"g": 124}


def test_column_past_the_end_of_a_line_means_its_end(shared_client):
    document = shared_client.open(module(f=3))
    beyond = {**document.position("3\n"), "character": 500}
    document.change({"range": {"start": beyond, "end": beyond}, "text": "0"})
    assert trips(document.loops()) == {"f": 30}


def test_functions_can_be_added_renamed_and_removed(shared_client):
    document = shared_client.open(module(f=3, g=4))
    document.replace("define", counted("e", 2) + "define")
    assert trips(document.loops()) == {"e": 2, "f": 3, "g": 4}
    document.replace("@g", "@h")
    document.replace(counted("f", 3), "")
    assert trips(document.loops()) == {"e": 2, "h": 4}


def test_function_and_position_each_select(shared_client):
    document = shared_client.open(module(f=3, g=4))
    assert trips(document.loops(function="f")) == {"f": 3}
    assert trips(document.loops(position=document.position("icmp", after="@g"))) == {"g": 4}


def test_unsaved_text_is_private_and_ends_with_did_close(daemon, tmp_path):
    path = tmp_path / "module.ll"
    path.write_text(module(f=1))
    on_disk = daemon.connect().file(path)
    first = daemon.connect().open(module(f=2), path.as_uri())
    second = daemon.connect().open(module(f=3), path.as_uri())
    assert [trips(it.loops())["f"] for it in (first, second, on_disk)] == [2, 3, 1]
    first.close()
    assert [trips(it.loops())["f"] for it in (first, second, on_disk)] == [1, 3, 1]
    assert [it.ask("scev/loops")["version"] for it in (first, second)] == [None, 1]


def test_unsaved_text_ends_with_its_connection(daemon, client):
    with daemon.connect() as author:
        draft = author.open(module(f=3))
        assert trips(draft.loops()) == {"f": 3}
    asked = client.send("scev/loops", {"textDocument": {"uri": draft.uri}})
    assert refusal(asked).code == errors.REQUEST_FAILED


def test_many_clients_edit_one_uri_at_once(daemon):
    def edit_and_ask(first):
        document = daemon.connect().open(module(common=7, own=first))
        for bound in range(first + 1, first + 10):
            document.replace(str(bound - 1), str(bound))
            assert trips(document.loops()) == {"common": 7, "own": bound}

    with ThreadPoolExecutor(8) as pool:
        for client in [pool.submit(edit_and_ask, 1000 * n) for n in range(1, 9)]:
            client.result()


def test_a_client_may_leave_with_requests_in_flight(daemon, client):
    with daemon.connect() as hasty:
        hasty.open(module(**{f"f{n}": n for n in range(1, 50)})).send("scev/loops")
        hasty.send_bytes(b"Content-Length: 500\r\n\r\n{")
    assert trips(client.open(module(f=3)).loops()) == {"f": 3}


def test_scope_is_accepted_and_reported(shared_client):
    document = shared_client.open(module(f=3))
    for scope in ("function", "file", "program"):
        answer = document.ask("scev/loops", scope=scope)
        assert (answer["scope"], trips(answer["loops"])) == (scope, {"f": 3})
