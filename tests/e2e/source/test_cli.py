"""`scev` on C and C++."""

import pytest

from tests.support.daemon import Scev
from tests.support.editor import TIMES
from tests.support.source import TEMPLATE, counted, counts, write_database

SUM = "int sum(int n) {\n  int s = 0;\n  for (int i = 0; i < n; i++)\n    s += 2;\n  return s;\n}\n"


@pytest.fixture
def scev(shared_daemon, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Scev(shared_daemon.socket)


def lines(done):
    return [" ".join(line.split()) for line in done.stdout.splitlines()]


def test_a_loop_is_shown_by_its_head(scev, tmp_path):
    (tmp_path / "a.c").write_text(SUM)
    assert f"a.c:3 for (int i = 0; i < n; i++) {TIMES} max(n, 0)" in lines(scev("loops", "a.c"))
    assert counts(scev.json("loops", "a.c", "--set", "n=9")["loops"]) == ["9"]


@pytest.mark.parametrize("command", [["loops"], ["exit-values"], ["value", "i"]], ids=str)
def test_no_ir_is_shown_unless_asked_for(scev, tmp_path, command):
    (tmp_path / "a.cpp").write_text(SUM)
    done = scev(command[0], "a.cpp", *command[1:])
    assert done.returncode == 0
    assert "sum" in done.stdout
    assert not [word for word in ("%", "_Z", "LLVM") if word in done.stdout]
    assert "LLVM" in scev(command[0], "a.cpp", *command[1:], "-v").stdout


def test_instances_are_named(scev, tmp_path):
    (tmp_path / "a.cpp").write_text(TEMPLATE)
    shown = lines(scev("loops", "a.cpp"))
    assert [line.partition("× ")[2].split()[0] for line in shown if "for (" in line] == [
        "3",
        "4",
        "8",
    ]
    assert [line for line in shown if line.startswith("the same in") and "fill<8>" in line]


def test_flags_start_from_the_working_folder(scev, tmp_path):
    for name, text in {
        "include/n.h": "",
        "src/a.c": "#include <n.h>\n" + counted("f", "N"),
    }.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    refused = scev("loops", "src/a.c")
    assert refused.returncode == 2
    assert "src/a.c:1:10: error: " in refused.stderr
    assert "compiled with the default flags" in refused.stderr
    done = scev("loops", "src/a.c", "-v", "--", "-Iinclude", "-DN=6")
    assert done.returncode == 0
    assert f"{TIMES} 6" in done.stdout
    assert "-DN=6" in done.stdout.partition("Compiled with the flags given")[2]


def test_a_database_alone_names_the_files(scev, tmp_path):
    files = [tmp_path / f"{bound}.c" for bound in range(2, 8)]
    for file in files:
        file.write_text(counted("f", f"N * {file.stem}"))
    write_database(tmp_path / "out", [*files, files[0], tmp_path / "start.S"], "-DN=10")
    answer = scev.json("loops", "-p", "out")
    assert counts(answer["loops"]) == [f"{file.stem}0" for file in files]
    assert [loop["uri"] for loop in answer["loops"]] == [file.as_uri() for file in files]
    assert answer["command"] is None
    assert counts(scev.json("loops", "3.c", "-p", "out")["loops"]) == ["30"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "there is no"),
        ("[{]", "not JSON [1:3"),
        ("[]", "no C"),
        (r'[{"directory": "C:\\work", "file": "a.c", "command": "cl a.c"}]', "Windows path C:"),
    ],
)
def test_a_bad_database_is_named(scev, tmp_path, text, cause):
    if text is not None:
        (tmp_path / "compile_commands.json").write_text(text)
    done = scev("loops", "-p", ".")
    assert done.returncode == 2
    assert "compile_commands.json" in done.stderr
    assert cause in done.stderr


@pytest.mark.parametrize(("flag", "function"), [("-xc", "f"), ("-std=c++20", "_Z1fPi")])
def test_standard_input_with_flags_is_source(scev, flag, function):
    loops = scev.json("loops", "-", "--", flag, input=counted("f", 3))["loops"]
    assert [loop["function"] for loop in loops] == [function]


def test_an_input_that_hangs_is_shown(scev, tmp_path):
    path = tmp_path / "a.c"
    path.write_text("void f(unsigned n) { for (unsigned char i = 0; i < n; i++) {} }\n")
    assert "never ends for n = 256" in scev("loops", path).stdout
