"""The comparison with `opt` passes on our answers, and fails when either side differs."""

import shlex

import pytest

from tests.support import BIN, CASES
from tests.tools import compare_with_opt


@pytest.fixture
def compare(shared_daemon, monkeypatch, tmp_path, capsys):
    """Compare against an `opt` whose output has been through a `sed` script."""
    monkeypatch.setenv("SCEVD_SOCKET", str(shared_daemon.socket))

    def run(edit="", module=CASES / "counts.ll"):
        opt = tmp_path / "opt"
        opt.write_text(f'#!/bin/sh\nopt-22 "$@" 2>&1 | sed {shlex.quote(edit)} >&2\n')
        opt.chmod(0o755)
        status = compare_with_opt.main([str(module), f"--scev={BIN / 'scev'}", f"--opt={opt}"])
        return status, capsys.readouterr().out

    return run


@pytest.mark.parametrize("edit", ["", "s/<nsw>/<nuw><nsw>/g"])
def test_counts_agree_whatever_their_flags(compare, edit):
    status, report = compare(edit)
    assert status == 0
    assert report.split()[0] == report.split()[4] != "0"


@pytest.mark.parametrize(
    ("edit", "difference"),
    [
        ("s/i32 99$/i32 98/", "@constant %loop: opt has i32 98, scev has i32 99"),
        ("/i32 99$/d", "@constant %loop: only scev lists this loop"),
        ("/for: @constant$/a Loop %x: backedge-taken count is %n", "@constant %x: only opt lists"),
        ("s/: Unpredictable backedge.*/: backedge-taken count is %n/", "scev has Unpredictable"),
    ],
)
def test_a_difference_fails(compare, edit, difference):
    status, report = compare(edit)
    assert status == 1
    assert difference in report


def test_quoted_names_match(compare, tmp_path):
    module = tmp_path / "quoted.ll"
    text = (CASES / "cost.ll").read_text().replace("@strided_sum", '@"caf\\C3\\A9 au\\\\lait"')
    module.write_text(text.replace("%loop", '%"a: b"').replace("loop:", '"a: b":'))
    assert compare(module=module) == (
        0,
        "1 loops in opt: 1 equal, 0 different, 0 skipped as truncated\n",
    )


def test_a_truncated_count_is_skipped_and_counted():
    result = compare_with_opt.compare({("f", "%loop"): "%n"}, [(("f", "%loop"), None)])
    assert result == compare_with_opt.Comparison(truncated=1)


def test_a_module_that_cannot_be_read_fails(compare, tmp_path):
    assert compare(module=tmp_path / "missing.ll") == (2, "")
