"""C and C++ through the queries: what is selected, what is kept, and what refreshes it."""

import os
import signal

import pytest

from tests.support import errors
from tests.support.client import RpcError
from tests.support.source import (
    SLOW_FLAGS,
    SLOW_TO_COMPILE,
    TEMPLATE,
    counted,
    counts,
    write_database,
)
from tests.support.workers import busy_workers

LAMBDA = """namespace audio {
void mix(int *a) {
  for (int i = 0; i < 5; i++) {
    auto clear = [a] {
      for (int j = 0; j < 7; j++)
        a[j] = 0;
    };
    clear();
  }
}
int idle() { return 0; }
}
"""


@pytest.fixture
def unsaved(client, tmp_path):
    return lambda text, name="a.cpp": client.open(text, (tmp_path / name).as_uri(), "cpp")


@pytest.fixture
def saved(client, tmp_path):
    def save(text, name="a.c"):
        (tmp_path / name).write_text(text)
        return client.file(tmp_path / name)

    return save


def test_an_edit_rebuilds_only_the_function_that_changed(client, unsaved):
    document = unsaved(counted("f", 10) + counted("g", 20))
    assert counts(document.loops()) == ["10", "20"]
    document.replace("10", "\n\n11")
    answer = document.ask("scev/loops")
    assert (answer["version"], counts(answer["loops"])) == (2, ["11", "20"])
    assert answer["loops"][1]["range"]["start"] == document.position("for", "void g")
    stats = client.stats()
    assert (stats["misses"], stats["hits"], stats["invalidations"], stats["units"]) == (3, 1, 1, 2)


def test_each_request_sees_its_own_version(unsaved):
    document = unsaved(counted("f", 1000))
    replies = []
    for bound in range(1001, 1009):
        document.rewrite(counted("f", bound))
        replies += [(bound, document.send("scev/loops")) for _ in range(2)]
    assert all(counts(reply.result()["loops"]) == [str(bound)] for bound, reply in replies)


@pytest.mark.parametrize("language", ["c", "cpp"])
def test_a_document_that_is_no_file(client, language):
    loops = client.open(counted("f", 3), "untitled:Untitled-1", language).loops()
    assert [loop["function"] for loop in loops] == ["f" if language == "c" else "_Z1fPi"]


def test_a_header_counts_as_it_is_on_disk_or_open(saved, unsaved):
    saved("#define N 4\n", "n.h")
    document = saved('#include "n.h"\n' + counted("f", "N"))
    assert counts(document.loops()) == ["4"]
    saved("#define N 5\n", "n.h")
    assert counts(document.loops()) == ["5"]
    header = unsaved("#define N 6\n", "n.h")
    assert counts(document.loops()) == ["6"]
    header.replace("6", "7")
    assert counts(document.loops()) == ["7"]
    header.close()
    assert counts(document.loops()) == ["5"]


def test_a_header_may_be_open_under_a_link(saved, unsaved, tmp_path):
    saved("#define N 4\n", "n.h")
    (tmp_path / "link").symlink_to(tmp_path)
    document = saved('#include "n.h"\n' + counted("f", "N"))
    header = unsaved("#define N 6\n", "link/n.h")
    assert counts(document.loops()) == ["6"]
    header.replace("6", "7")
    assert counts(document.loops()) == ["7"]


def test_a_header_that_was_missing_is_found_later(saved):
    document = saved('#include "n.h"\n' + counted("f", "N"))
    assert [p["code"] for p in document.ask("scev/loops")["problems"]][:1] == ["compile-error"]
    saved("#define N 4\n", "n.h")
    assert counts(document.loops()) == ["4"]


def test_an_unsaved_header_is_its_connection_s_alone(daemon, saved, unsaved, tmp_path):
    saved("#define N 4\n", "n.h")
    document = saved('#include "n.h"\n' + counted("f", "N"))
    unsaved("#define N 6\n", "n.h")
    assert counts(document.loops()) == ["6"]
    assert counts(daemon.connect().file(tmp_path / "a.c").loops()) == ["4"]


def test_flags_come_from_the_request_or_a_database(saved, tmp_path):
    document = saved("#ifndef N\n#define N 1\n#endif\n" + counted("f", "N"))

    def ask(**params):
        answer = document.ask("scev/loops", **params)
        return counts(answer["loops"]), answer["command"]["origin"]

    database = str(tmp_path / "compile_commands.json")
    assert ask() == (["1"], "defaults")
    for bound in "23":
        write_database(tmp_path, [tmp_path / "a.c"], f"-DN={bound}")
        assert ask() == ([bound], database)
    assert ask(flags=["-DN=4"]) == (["4"], "flags")
    write_database(tmp_path / "other", [tmp_path / "a.c"], "-DN=5")
    assert ask(database="other")[0] == ["5"]


@pytest.mark.parametrize("name", ["mix", "audio::mix", "audio::mix(int*)", "_ZN5audio3mixEPi"])
def test_a_function_is_chosen_by_any_of_its_names(shared_client, name):
    document = shared_client.open(LAMBDA, "file:///unsaved/a.cpp", "cpp")
    assert counts(document.loops(function=name)) == ["5"]


def test_a_function_without_loops_is_told_from_a_typo(unsaved):
    document = unsaved(LAMBDA)
    assert document.loops(function="idle") == []
    with pytest.raises(RpcError, match="no function named 'idl'") as error:
        document.loops(function="idl")
    assert error.value.code == errors.INVALID_PARAMS


def test_a_line_picks_the_innermost_loop_of_any_function(unsaved):
    document = unsaved(LAMBDA)
    for text, expected in {"a[j]": ["7"], "auto": ["5"], "clear()": ["5"], "idle": []}.items():
        assert counts(document.loops(position=document.position(text))) == expected


def test_instances_share_the_loops_that_they_agree_on(unsaved):
    document = unsaved(TEMPLATE)
    answer = document.ask("scev/loops")
    outer, *inner = answer["loops"]
    assert counts(answer["loops"]) == ["3", "4", "8"]
    assert [loop["parent"] for loop in inner] == [outer["id"]] * 2
    owners = [instance["function"] for instance in answer["instances"][outer["id"]]]
    assert owners == [loop["function"] for loop in inner]
    assert counts(document.loops(function="fill<8>")) == ["3", "8"]
    assert counts(document.loops(position=document.position("a[j]"))) == ["4", "8"]


def test_functions_from_one_macro_are_not_instances(saved):
    body = "(int *a) { for (int i = 0; i < 3; i++) a[i] = 0; }"
    loops = saved(f"#define BOTH void f{body} void g{body}\nBOTH\n").loops()
    assert sorted(loop["function"] for loop in loops) == ["f", "g"]


def test_columns_are_the_client_s_after_a_byte_order_mark(unsaved):
    document = unsaved("\ufeff/* é😀 */ " + counted("f", 3).replace("\n", " "))
    assert document.loops()[0]["range"]["start"] == document.position("for")
    values = document.ask("scev/value", position=document.position("i < 3"))["values"]
    assert [value["name"] for value in values] == ["i"]


def test_a_broken_function_does_not_hide_the_sound_one(saved):
    document = saved(counted("broken", "missing") + counted("sound", 3))
    answer = document.ask("scev/loops")
    first = answer["problems"][0]
    assert (first["code"], first["uri"]) == ("compile-error", document.uri)
    assert first["range"]["start"] == document.position("missing")
    assert counts(loop for loop in answer["loops"] if loop["function"] == "sound") == ["3"]


def test_a_slow_compile_shows_progress_and_ends_at_its_own_deadline(client, unsaved):
    slow = unsaved(SLOW_TO_COMPILE)
    params = {"flags": SLOW_FLAGS, "deadline": 0.001, "compileDeadline": 1.5, "workDoneToken": 7}
    reply = slow.send("scev/loops", **params)
    begun = client.take(lambda message: message.get("method") == "$/progress")["params"]["value"]
    assert (begun["title"], begun["message"]) == ("Analysing a.cpp", "compiling")
    assert counts(unsaved(counted("f", 3), "b.cpp").loops()) == ["3"]
    [problem] = reply.result()["problems"]
    assert problem["code"] == "limit-reached"
    assert "1.5 s" in problem["text"]


def test_a_compiler_that_crashes_gives_a_problem(daemon, unsaved):
    document = unsaved(SLOW_TO_COMPILE)
    reply = document.send("scev/loops", flags=SLOW_FLAGS)
    crashed = []
    for _ in range(2):
        crashed += busy_workers(daemon, besides=crashed)
        os.kill(crashed[-1], signal.SIGABRT)
    assert [problem["code"] for problem in reply.result()["problems"]] == ["crash"]
    document.rewrite(counted("f", 3))
    assert counts(document.loops(flags=SLOW_FLAGS)) == ["3"]
