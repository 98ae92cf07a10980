"""The arguments and files that `scev` takes, and those that it refuses."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.support import CASES, ROOT
from tests.support.compilers import assemble
from tests.support.daemon import Scev

EXAMPLE = ROOT / "docs" / "examples" / "loops.ll"
EXAMPLE_IDS = ["clear#0", "advance#0", "triangle#0", "triangle#1", "contains#0", "narrow#0"]


@pytest.fixture
def scev(shared_daemon):
    return Scev(shared_daemon.socket)


def ids(result):
    return [loop["id"] for loop in result["loops"]]


def bitcode():
    return assemble(EXAMPLE.read_text())


@pytest.mark.parametrize(
    "contents",
    [EXAMPLE.read_bytes, lambda: b"; caf\xe9\n" + EXAMPLE.read_bytes(), bitcode],
    ids=["text", "latin-1", "bitcode"],
)
def test_standard_input(scev, tmp_path, contents):
    env = {**scev.env, "TMPDIR": str(tmp_path)}
    result = scev.json("loops", "-", input=contents(), text=False, env=env)
    assert ids(result) == EXAMPLE_IDS
    assert {loop["uri"] for loop in result["loops"]} == {"untitled:stdin"}
    assert not list(tmp_path.iterdir())


def test_a_pipe_is_a_file(scev):
    reader, writer = os.pipe()
    os.write(writer, EXAMPLE.read_bytes())
    os.close(writer)
    try:
        assert ids(scev.json("loops", f"/dev/fd/{reader}", pass_fds=[reader])) == EXAMPLE_IDS
    finally:
        os.close(reader)


def test_several_files_are_merged_and_a_bad_one_hides_nothing(scev, tmp_path):
    missing = tmp_path / "missing.ll"
    result = scev.json("loops", EXAMPLE, missing, CASES / "cost.ll", status=2)
    assert ids(result) == [*EXAMPLE_IDS, "strided_sum#0"]
    assert [problem["uri"] for problem in result["problems"]] == [missing.as_uri()]
    assert result["version"] is None

    done = scev("loops", missing, EXAMPLE)
    assert done.returncode == 2
    assert "× 100" in done.stdout
    assert done.stderr.startswith(f"{missing}: error: ")


def test_a_function_need_be_in_only_one_of_the_files(scev):
    files = CASES / "cost.ll", EXAMPLE
    assert ids(scev.json("loops", *files, "--function", "clear")) == ["clear#0"]
    done = scev("loops", *files, "--function", "absent")
    assert done.returncode == 2
    assert "absent" in done.stderr


def test_a_syntax_error_has_the_users_line_and_column(scev):
    done = scev("loops", "-", input=EXAMPLE.read_text().replace("= mul", "= mull"))
    assert done.returncode == 2
    assert done.stderr.startswith("<stdin>:11:11: error: ")
    assert "× max(%n, 1)" in done.stdout


def test_options_may_come_before_the_file(scev):
    result = scev.json("loops", "--set", "n=7", "--function", "advance", EXAMPLE)
    assert [loop["tripCount"]["exact"]["constant"] for loop in result["loops"]] == ["7"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "command is required"),
        (["lops"], "lops"),
        (["loops"], "FILE is required"),
        (["loops", EXAMPLE, "--frobnicate"], "--frobnicate"),
        (["loops", EXAMPLE, "--line", "0"], "--line takes a whole number from 1"),
        (["loops", EXAMPLE, "--set", "n"], "--set takes NAME=VALUE, not 'n'"),
        (["loops", EXAMPLE, "--set", "n=4294967296"], "4294967296"),
        (["loops", EXAMPLE, "--scope", "galaxy"], "'function' or 'file'"),
        (["loops", EXAMPLE, "--limit", "patience=3"], "patience"),
        (["cost", EXAMPLE, "--budget", "-1"], "--budget takes a whole number"),
        (["cost", EXAMPLE, "--budget", "4294967296"], "--budget takes a whole number"),
        (["cost", EXAMPLE, "--cpu", "z80"], "z80"),
        (["instruction-cost", EXAMPLE, "even", "--operand", "x=1"], "--operand takes"),
        (["instruction-cost", EXAMPLE], "NAME or --line"),
        (["value", EXAMPLE], "NAME is required"),
        (["value", EXAMPLE, "absent"], "%absent"),
        (["call", "scev/stats", "{"], "not JSON"),
        (["call", "scev/absent"], "-32601"),
    ],
)
def test_bad_usage_names_the_cause(scev, arguments, cause):
    done = scev(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_call_prints_what_the_method_returns(scev):
    params = {"textDocument": {"uri": EXAMPLE.as_uri()}, "scope": "file"}
    assert json.loads(scev("call", "scev/loops", json.dumps(params)).stdout) == scev.json(
        "loops", EXAMPLE
    )


def test_version_is_the_daemons(scev):
    version = re.fullmatch(r"scev (\S+ \(LLVM 22\S+\))\n", scev("--version").stdout)
    assert version
    assert scev("status").stdout.startswith(f"scevd {version[1]}\n")


def test_output_that_cannot_be_written_is_an_error(scev):
    with Path("/dev/full").open("wb") as full:
        done = scev("loops", EXAMPLE, capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2
    assert "No space left" in done.stderr
