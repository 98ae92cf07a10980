"""The invariants of docs/internals/architecture.md. The first has test_history.py to itself."""

import itertools
import operator
import os
import re
import signal

import pytest

from tests.support import BIN, CASES, PATIENCE, ROOT
from tests.support.compilers import run
from tests.support.daemon import wait_for
from tests.support.ir import constant, module, trips
from tests.support.workers import suspend

QUERIES = {
    "scev/loops": {},
    "scev/exitValues": {},
    "scev/expansionCost": {},
    "scev/instructionCost": {"name": "%next"},
    "scev/value": {"name": "%next"},
}

BYTE_LOOP = """define void @f{number}(i8 %start, i8 %end) {{
entry:
  br label %loop
loop:
  %i = phi i8 [ %start, %entry ], [ %next, %loop ]
  %next = add i8 %i, {step}
  %more = icmp {predicate} i8 %next, %end
  br i1 %more, label %loop, label %exit
exit:
  ret void
}}
"""
COMPARISONS = {"ne": operator.ne, "lt": operator.lt, "le": operator.le, "gt": operator.gt}


def real_trips(predicate, step, start, end):
    """Run BYTE_LOOP. None means that it never ends."""
    least = -128 if predicate.startswith("s") else 0
    for trip in range(1, 257):
        left, right = ((value - least) % 256 for value in (start + trip * step, end))
        if not COMPARISONS[predicate[-2:]](left, right):
            return trip
    return None


@pytest.mark.parametrize("predicate", ["ne", "slt", "ult", "sle", "ule", "sgt", "ugt"])
def test_no_answer_contradicts_a_real_run(shared_client, predicate):
    steps = [1, 2, 3, -1, -4]
    texts = [BYTE_LOOP.format(number=n, step=it, predicate=predicate) for n, it in enumerate(steps)]
    document = shared_client.open("".join(texts))
    exact = 0
    for start, end in itertools.product([-128, -1, 0, 5, 127], [-128, -2, -1, 0, 9, 126, 127]):
        loops = document.loops(bindings={"%start": str(start), "%end": str(end)})
        for step, loop in zip(steps, loops, strict=True):
            real, count = real_trips(predicate, step, start, end), loop["tripCount"]
            case = (step, start, end, real, count)
            assert constant(count["exact"]) in (None, real), case
            assert count["kind"] != "endless" or real is None, case
            assert count["kind"] != "unknown" or count["reasons"], case
            for bound in (constant(count["max"]), count["constantMax"]):
                assert bound is None or (real is not None and real <= int(bound)), case
            exact += count["kind"] == "exact"
    assert exact > 0


def includes(folder):
    files = [path for path in (ROOT / folder).rglob("*") if path.suffix in (".h", ".cpp")]
    assert files
    return {name for it in files for name in re.findall(r'#include ["<](.+)[">]', it.read_text())}


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("analysis", ("nlohmann/", "asio", "sys/socket", "protocol/", "server/", "clients/")),
        ("analysis/model", ("llvm/", "clang/")),
        ("protocol", ("llvm/", "clang/", "server/", "clients/")),
    ],
)
def test_layers_include_only_what_is_below_them(folder, forbidden):
    assert [name for name in includes(folder) if name.startswith(forbidden)] == []


def test_only_the_worker_links_llvm():
    programs = ["scev", "scevd", "scevd-worker"]
    assert [it for it in programs if b"libLLVM" in run("ldd", BIN / it)] == ["scevd-worker"]


def test_terminal_text_and_json_render_the_wires_answer(client, scev):
    path = CASES / "counts.ll"
    loops = client.file(path).loops()
    assert scev.json("loops", path)["loops"] == loops
    text = scev("loops", path).stdout
    for loop in loops:
        count = loop["tripCount"]
        assert (count["exact"] or count["max"])["text"] in text


def test_every_request_gets_exactly_one_reply(client):
    document = client.open(module(f=3, g=4))
    replies = []
    for _, (method, params) in itertools.product(range(10), QUERIES.items()):
        replies += [document.send(method, **params), document.send(method, function="nobody")]
        client.notify("$/cancelRequest", {"id": replies[-1].id})
        document.replace("\n", "\n\n")
    for reply in replies:
        reply.exception(PATIENCE)
    client.request("shutdown")
    client.notify("exit")
    assert client.wait_until_closed()
    assert [message for message in client.inbox if "method" not in message] == []


def test_the_daemon_answers_while_its_workers_are_stuck(daemon, client):
    document = client.open(module(f=3))
    document.loops()
    workers = daemon.workers()
    assert workers
    try:
        for pid in workers:
            suspend(pid)
        waiting = document.send("scev/exitValues")
        assert daemon.connect().stats()["connections"] == 2
        assert client.stats()["documents"] == 1
        assert not waiting.done()
    finally:
        for pid in workers:
            os.kill(pid, signal.SIGCONT)
    assert "%next" in [value["name"] for value in waiting.result()["exitValues"]]


def test_a_worker_owns_only_caches(daemon, client):
    document = client.open(module(f=3, g=4))
    before = document.loops()
    killed = set(daemon.workers())
    assert killed
    for pid in killed:
        os.kill(pid, signal.SIGKILL)
    wait_for(lambda: killed.isdisjoint(daemon.workers()))
    assert document.loops() == before


def test_a_users_file_is_only_read(client, tmp_path):
    path = tmp_path / "module.ll"
    path.write_text(module(f=3))
    changed = path.stat().st_ctime_ns
    for method, params in QUERIES.items():
        assert client.file(path).ask(method, **params)["problems"] == []
    edited = client.open(module(f=4), path.as_uri())
    client.notify("textDocument/didSave", {"textDocument": {"uri": edited.uri}})
    assert trips(edited.loops()) == {"f": 4}
    assert (path.read_text(), path.stat().st_ctime_ns) == (module(f=3), changed)
    assert list(tmp_path.iterdir()) == [path]
