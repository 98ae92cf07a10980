"""Bad input gets an error that names its cause, and the daemon goes on."""

import gzip

import pytest

from tests.support import errors
from tests.support.compilers import assemble
from tests.support.document import Document
from tests.support.errors import refusal
from tests.support.ir import counted, module, trips


@pytest.fixture
def client(shared_client):
    """A connection that must still get answers when the test is over."""
    yield shared_client
    assert trips(shared_client.open(module(f=3), "file:///unsaved/after.ll").loops()) == {"f": 3}


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("missing.ll", lambda path: None, "no such file"),
        ("blank.ll", lambda path: path.touch(), "empty"),
        ("folder.ll", lambda path: path.mkdir(), "directory"),
        (
            "packed.ll",
            lambda path: path.write_bytes(gzip.compress(b"define")),
            "neither llvm ir nor bitcode",
        ),
        (
            "picture.png",
            lambda path: path.write_bytes(b"\x89PNG\r\n\x1a\n\0\0"),
            "neither llvm ir nor bitcode",
        ),
        ("notes.txt", lambda path: path.write_text("Buy milk.\n"), "neither llvm ir nor bitcode"),
        ("main.c", lambda path: path.write_text("int main(void) {}\n", "utf-16"), "utf-16"),
        ("cut.bc", lambda path: path.write_bytes(assemble(module(f=3))[:100]), "bitcode"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read(client, tmp_path, name, make, cause):
    path = tmp_path / name
    make(path)
    error = refusal(Document(client, path.as_uri()).send("scev/loops"))
    assert error.code in (errors.REQUEST_FAILED, errors.INVALID_PARAMS)
    assert name in error.message
    assert cause in error.message.lower()


def test_a_deleted_file_is_not_answered_from_memory(client, tmp_path):
    path = tmp_path / "gone.ll"
    path.write_text(module(f=3))
    document = client.file(path)
    assert trips(document.loops()) == {"f": 3}
    path.unlink()
    assert "gone.ll" in refusal(document.send("scev/loops")).message


@pytest.mark.parametrize(
    ("setup", "place", "cause"),
    [
        ("%x = frobnicate i32 1", "frobnicate", "expected instruction opcode"),
        ("%x = add i32 %nowhere, 1", "%nowhere", "undefined value '%nowhere'"),
        ("call void @nobody()", "@nobody", "undefined value '@nobody'"),
        ("%x = add i32 1, 1.5", "1.5", "floating point constant"),
        ("%x = add i32 %y, 1\n  %y = add i32 1, 1", "%x = ", "does not dominate"),
    ],
    ids=["opcode", "local", "global", "type", "verifier"],
)
def test_a_broken_function_is_placed_and_hides_no_other(client, setup, place, cause):
    broken = counted("broken", 4, setup=setup)
    document = client.open(module(before=3) + broken + counted("after", 5))
    answer = document.ask("scev/loops")
    assert trips(answer["loops"]) == {"before": 3, "after": 5}
    (problem,) = answer["problems"]
    assert (problem["uri"], problem["function"]) == (document.uri, "broken")
    assert cause in problem["text"]
    assert problem["range"]["start"] == document.position(place)

    document.replace(setup, "")
    assert trips(document.loops()) == {"before": 3, "broken": 4, "after": 5}


@pytest.mark.parametrize(
    ("old", "new"), [("}", ""), ("{", ""), ("@broken(", "@broken(("), ("%more,", '%"more,')]
)
def test_an_unbalanced_function_hides_no_other(client, old, new):
    document = client.open(module(before=3, broken=4, after=5))
    document.replace(old, new, after="@broken")
    answer = document.ask("scev/loops")
    assert trips(answer["loops"]) == {"before": 3, "after": 5}
    assert {problem["function"] for problem in answer["problems"]} == {"broken"}


def test_an_error_in_a_global_is_placed_there(client):
    user = counted("user", "%n", setup="%n = load i32, ptr @limit")
    document = client.open(module(other=3) + user + "\n@limit = constant i32 twenty\n")
    answer = document.ask("scev/loops")
    assert trips(answer["loops"]) == {"other": 3}
    assert answer["problems"][0]["range"]["start"] == document.position("twenty")


def test_stray_text_between_functions_is_reported(client):
    document = client.open(module(before=3) + "stray words\n" + counted("after", 5))
    answer = document.ask("scev/loops")
    assert trips(answer["loops"]) == {"before": 3, "after": 5}
    assert [it["range"]["start"] for it in answer["problems"]] == [document.position("stray")]


def test_a_function_defined_twice_is_reported(client):
    answer = client.open(module(twice=3, other=4) + counted("twice", 5)).ask("scev/loops")
    assert "redefinition" in answer["problems"][0]["text"]
    assert trips(answer["loops"])["other"] == 4


@pytest.mark.parametrize(
    ("method", "params", "cause"),
    [
        ("scev/loops", {"function": "nobody"}, "nobody"),
        ("scev/loops", {"bindings": {"%n": "2147483648"}}, "%n"),
        ("scev/loops", {"bindings": {"%n": "many"}}, "many"),
        ("scev/loops", {"limits": {"patience": 1}}, "patience"),
        ("scev/value", {"name": "%nothing"}, "%nothing"),
        ("scev/expansionCost", {"cpu": "abacus"}, "abacus"),
        ("scev/expansionCost", {"target": "abacus-unknown-none"}, "abacus"),
    ],
)
def test_a_wrong_question(client, method, params, cause):
    document = client.open(module() + counted("f", "%n", parameters="i32 %n"))
    error = refusal(document.send(method, **params))
    assert error.code == errors.INVALID_PARAMS
    assert cause in error.message


def test_an_unknown_cpu_in_the_file_spoils_only_that_functions_costs(client):
    odd = counted("odd", 4, attributes='"target-cpu"="abacus"')
    document = client.open(module(other=3) + odd)
    answer = document.ask("scev/expansionCost")
    assert {it["loop"] for it in answer["expansions"]} == {"other#0"}
    (problem,) = answer["problems"]
    assert problem["function"] == "odd"
    assert "abacus" in problem["text"]
    assert trips(document.loops()) == {"other": 3, "odd": 4}
