"""Units stay resident, and an edit drops exactly those that depend on it."""

import os

import pytest

from tests.support.ir import X86_64, counted, module, trips

MODULE = "\n".join(
    [
        X86_64,
        "@limit = constant i32 20",
        "@unused = constant i32 77",
        counted("plain", 10),
        "; between",
        counted("loads", "%n", setup="%n = load i32, ptr @limit"),
        counted("attributed", 30, attributes="#0"),
        "attributes #0 = { nounwind }\n",
    ]
)
COUNTS = {"plain": 10, "loads": 20, "attributed": 30}


def counters(client):
    stats = client.stats()
    return {name: stats[name] for name in ("hits", "misses", "invalidations", "units")}


def test_a_second_question_reuses_the_unit(client):
    document = client.open(MODULE)
    assert counters(client) == {"hits": 0, "misses": 0, "invalidations": 0, "units": 0}
    document.loops(function="plain")
    assert counters(client) == {"hits": 0, "misses": 1, "invalidations": 0, "units": 1}
    document.ask("scev/exitValues", function="plain")
    assert counters(client) == {"hits": 1, "misses": 1, "invalidations": 0, "units": 1}
    document.loops()
    assert counters(client) == {"hits": 2, "misses": 3, "invalidations": 0, "units": 3}


@pytest.mark.parametrize(
    ("old", "new", "dropped", "changed"),
    [
        pytest.param("%next, 10", "%next, 11", 1, {"plain": 11}, id="body"),
        pytest.param("; between", "; one line\n; and another", 0, {}, id="comment"),
        pytest.param("constant i32 20", "constant i32 21", 1, {"loads": 21}, id="constant"),
        pytest.param("@limit = constant", "@limit = global", 1, {"loads": None}, id="now mutable"),
        pytest.param("i32 77", "i32 78", 0, {}, id="unused constant"),
        pytest.param("nounwind", "nounwind mustprogress", 1, {}, id="attribute group"),
        pytest.param("x86_64", "aarch64", 3, {}, id="triple"),
    ],
)
@pytest.mark.parametrize("saved", [False, True], ids=["edited", "saved"])
def test_a_change_drops_only_its_dependents(client, tmp_path, saved, old, new, dropped, changed):
    path = tmp_path / "module.ll"
    path.write_text(MODULE)
    document = client.file(path) if saved else client.open(MODULE)
    assert trips(document.loops()) == COUNTS
    if saved:
        path.write_text(MODULE.replace(old, new))
    else:
        document.replace(old, new)
    assert trips(document.loops()) == COUNTS | changed
    expected = {"hits": 3 - dropped, "misses": 3 + dropped, "invalidations": dropped, "units": 3}
    assert counters(client) == expected


def test_a_unit_that_moved_answers_at_its_new_place(client):
    document = client.open(MODULE)
    document.loops()
    document.replace("; between", ";\n;\n;")
    (loop,) = document.loops(function="loads")
    assert loop["range"]["start"] == document.position("loop:", after="@loads")
    assert counters(client)["misses"] == 3


def test_clients_share_units(daemon, client, tmp_path):
    path = tmp_path / "module.ll"
    path.write_text(MODULE)
    with daemon.connect() as first:
        first.file(path).loops()
    assert trips(client.file(path).loops()) == COUNTS
    assert counters(client) == {"hits": 3, "misses": 3, "invalidations": 0, "units": 3}


def test_one_clients_edit_leaves_anothers_units(daemon, client):
    mine, theirs = client.open(MODULE), daemon.connect().open(MODULE)
    assert mine.loops() == theirs.loops()
    theirs.replace("%next, 10", "%next, 11")
    assert trips(theirs.loops()) == COUNTS | {"plain": 11}
    assert trips(mine.loops()) == COUNTS
    assert counters(client)["misses"] == 4


def test_a_rewrite_that_keeps_size_and_date_is_seen(client, tmp_path):
    path = tmp_path / "module.ll"
    for bound in range(3, 9):
        path.write_text(module(f=bound))
        os.utime(path, (1_000_000, 1_000_000))
        assert trips(client.file(path).loops()) == {"f": bound}


STRAIGHT = "define i32 @straight{0}(i32 %x) {{\n  br label %on\non:\n  ret i32 %x\n}}\n"
LARGE = "".join(STRAIGHT.format(number) for number in range(600))


def test_a_large_module_has_its_functions_without_loops_checked_together(client):
    document = client.open(LARGE + counted("plain", 10))
    assert trips(document.loops()) == {"plain": 10}
    assert counters(client)["misses"] == 1
    document.replace("ret i32 %x", "ret i32 %y", after="@straight300(")
    result = document.ask("scev/loops")
    assert [it["function"] for it in result["problems"]] == ["straight300"]
    assert result["problems"][0]["range"]["start"] == document.position("%y")
    assert trips(result["loops"]) == {"plain": 10}


@pytest.mark.parametrize(
    "body",
    [
        "br label %1\n  br label %1",
        'br label %"a"\na:\n  br label %"\\61"',
        "br label %argmem\nargmem:\n  br i1 true, label %argmem, label %out\n"
        "out:\n  call void @round() memory(argmem: read)\n  ret void",
    ],
    ids=["unlabelled", "quoted", "named like a word"],
)
def test_no_loop_is_lost_among_them(client, body):
    document = client.open(f"{LARGE}define void @round() {{\n  {body}\n}}\n")
    assert [it["function"] for it in document.loops()] == ["round"]
