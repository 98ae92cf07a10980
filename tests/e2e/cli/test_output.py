"""What `scev` shows to people."""

import fcntl
import os
import pty
import re
import struct
import termios

import pytest

from tests.support import ROOT
from tests.support.compilers import run
from tests.support.daemon import Scev

EXAMPLE = ROOT / "docs" / "examples" / "loops.ll"


@pytest.fixture
def scev(shared_daemon):
    return Scev(shared_daemon.socket)


@pytest.fixture
def shown(scev):
    """The output of a command on the example."""

    def show(command, *arguments):
        done = scev(command, EXAMPLE.name, *arguments, cwd=EXAMPLE.parent)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return show


def rows(text):
    return [re.split(r" {2,}", line.strip()) for line in text.splitlines()]


def on_terminal(scev, *arguments, columns=200, **environment):
    reader, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    env = {**scev.env, "TERM": "xterm", "NO_COLOR": "", **environment}
    try:
        scev(*arguments, capture_output=False, stdout=terminal, env=env, cwd=EXAMPLE.parent)
        os.write(terminal, b"\0")
        output = b""
        while not output.endswith(b"\0"):
            output += os.read(reader, 4096)
        return output[:-1].decode()
    finally:
        os.close(terminal)
        os.close(reader)


def test_each_loop_has_its_place_its_count_and_llvms(shown):
    table = rows(shown("loops"))
    assert ["loops.ll:9", "%loop", "× 100", "i64 99"] in table
    assert ["loops.ll:25", "%loop", "× max(%n, 1)", "(-1 + (1 smax %n))<nsw>"] in table
    assert "at most 2147483647" not in shown("loops")
    assert ["loops.ll:63", "%loop", "≤ 64", "≤ i64 63"] in table


def test_verbose_has_what_a_line_leaves_out(shown):
    table = rows(shown("loops", "-v"))
    assert ["at most 2147483647"] in table
    assert ["exit at %latch × 64"] in table


def test_a_nest_is_indented_and_has_a_total(shown):
    table = rows(shown("loops", "--function", "triangle"))
    assert [row[1] for row in table if row[0].startswith("loops.ll")] == ["%rows", "└ %cells"]
    assert "× %row + 1 · at most 8 · total × 36" in table[-3]


def test_counts_are_aligned(shown):
    lines = shown("loops").splitlines()
    starts = {re.search("[×≤]", line).start() for line in lines if "loops.ll:" in line}
    assert starts == {lines[0].index("TRIPS")}


def test_a_condition_is_shown_and_set_evaluates_it(shown):
    assert re.search(r" if .*%n.* ≤ 255\b", shown("loops", "--function", "narrow"))
    assert "× 200" in shown("loops", "--function", "narrow", "--set", "n=200")
    assert "×" not in shown("loops", "--function", "narrow", "--set", "%n=300")


def test_line_picks_the_innermost_loop(shown):
    table = rows(shown("loops", "--line", 47))
    assert [row[1] for row in table if row[0].startswith("loops.ll")] == ["%cells"]


def test_verbose_adds_llvms_predicates(shown):
    assert "nusw" not in shown("loops", "--function", "narrow")
    assert "nusw" in shown("loops", "--function", "narrow", "--verbose")


def test_exit_values(shown):
    values = "--set", "start=5", "--set", "step=3", "--set", "n=10"
    table = rows(shown("exit-values", "--function", "advance", *values))
    assert ["advance, loop %loop at loops.ll:25, × 10"] in table
    assert ["loops.ll:28", "%sum.next", "= 35"] in [row[:3] for row in table]


def test_cost_is_compared_with_the_budget(scev, shown):
    expansions = scev.json("cost", EXAMPLE, "--function", "advance")["expansions"]
    [cost] = [each["cost"] for each in expansions if each["name"] == "%sum.next"]
    for budget, verdict in (cost, f"≤ {cost} cheap"), (cost - 1, f"> {cost - 1} over budget"):
        table = rows(shown("cost", "--function", "advance", "--budget", budget))
        row = ["exit value %sum.next", f"{cost} {verdict}", "exit-value-rewriting"]
        assert row in [each[:3] for each in table]


def test_instruction_cost_with_an_operand_replaced(shown):
    question = "instruction-cost", "even", "--kind", "throughput", "--operand", "1=4"
    text = shown(*question)
    assert "i64 %i, 4" in text
    assert [row[0] for row in rows(text)[1:]] == ["in", "target", "throughput"]


@pytest.mark.parametrize("name", ["at", "%at"])
def test_value_shows_the_stride(shown, name):
    table = rows(shown("value", name, "--function", "clear", "--at", 3))
    assert ["stride", "8 bytes"] in table
    assert ["on trip 3", "%a + 24"] in table


def test_debug_info_gives_the_source_line_and_names(scev, tmp_path):
    (tmp_path / "fill.c").write_text(
        "void fill(volatile int *a, int length) {\n"
        "  for (int i = 0; i < length; i++)\n    a[i] = 0;\n}\n"
    )
    command = ["clang-22", "-O1", "-g", "-fdiscard-value-names", "-S", "-emit-llvm", "fill.c"]
    run(*command, cwd=tmp_path)
    text = scev("loops", tmp_path / "fill.ll").stdout
    assert "fill.c:2" in text
    assert "%1 is length" in text


def test_unoptimised_ir_gets_its_advice_once(scev):
    source = "void f(int n) { for (int i = 0; i < n; i++); while (n > 0) n--; }"
    command = "clang-22", "-O0", "-S", "-emit-llvm", "-o", "-", "-x", "c", "-"
    text = scev("loops", "-", input=run(*command, data=source.encode()).decode()).stdout
    assert (text.count("(alloca)"), text.count("mem2reg")) == (2, 1)


def test_colour_only_on_a_terminal_or_when_asked(scev, shown):
    question = "loops", EXAMPLE.name
    assert "\x1b[" in on_terminal(scev, *question)
    assert "\x1b" not in on_terminal(scev, *question, NO_COLOR="1")
    assert "\x1b" not in on_terminal(scev, *question, "--color", "never")
    assert "\x1b" not in shown("loops")
    coloured = shown("loops", "--color", "always")
    assert "\x1b[" in coloured
    assert re.sub("\x1b\\[[0-9;]*m", "", coloured) == shown("loops")


def test_long_lines_wrap_on_a_narrow_terminal(scev, shown):
    question = "--function", "narrow", "--verbose"
    narrow = on_terminal(scev, "loops", EXAMPLE.name, *question, columns=66, NO_COLOR="1")
    wide = shown("loops", *question)
    assert max(map(len, narrow.splitlines())) <= 66 < max(map(len, wide.splitlines()))
    assert narrow.split() == wide.split()


def test_control_characters_in_names_are_escaped(scev, tmp_path):
    path = tmp_path / "é\x1b[2J\n.ll"
    path.write_text(EXAMPLE.read_text().replace("@clear", '@"red\\1B[31m\\C2\\9B"'))
    done = scev("loops", path, path.with_suffix(".bc"))
    assert "red\\1B[31m\\C2\\9B" in done.stdout
    assert "é\\1B[2J\\0A.ll:9" in done.stdout
    assert "é\\1B[2J\\0A.bc" in done.stderr
    assert "\x1b" not in done.stdout + done.stderr


def test_a_file_without_loops_says_so(scev):
    done = scev("loops", "-", input="define void @f() {\n  ret void\n}\n")
    assert (done.returncode, done.stdout) == (0, "<stdin>: no loops\n")
