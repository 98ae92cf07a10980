"""The audit sees what the compiler sees: each include, each entry, and each word of a command."""

import json
import time

import pytest

from tests.e2e.audit.checkout import OPEN, PRELUDE, UP_TO_N, function, places

UP_TO_SIZE = "for (int i = 0; i < SIZE; i++) use(i);"


def with_commands(checkout, *commands, file="a.c"):
    entries = [{"directory": ".", "file": file, "command": it} for it in commands]
    checkout.write({"compile_commands.json": json.dumps(entries)})


def queried(checkout):
    (loop,) = checkout.scev.json("loops", "a.c", cwd=checkout.root)["loops"]
    return loop["tripCount"]["constantMax"]


def bounds(checkout, *arguments):
    loops = checkout.report(*arguments, status=0)["loops"]
    return [loop["tripCount"]["constantMax"] for loop in loops]


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("clang-cl /Iinc", "#include <poll.h>"),
        ("cc -Wp,-Iinc", "#include <poll.h>"),
        ("cc -Xclang -I -Xclang inc", "#include <poll.h>"),
        ("cc --include-directory=inc", "#include <poll.h>"),
        ("cc -Iinc", "#define NAME <poll.h>\n#include NAME"),
        ("cc -Iwrap -Iinc", "#include <poll.h>"),
        ("cc -Iinc", "#import <poll.h>"),
        ("cc -Iinc", "#inc\\\nlude \\\n <poll.h>"),
        ("cc", '#include "link/../poll.h"'),
    ],
)
def test_a_header_is_audited_however_it_is_included(checkout, command, text):
    files = {"inc/poll.h": function(OPEN), "wrap/poll.h": "#include_next <poll.h>\n"}
    checkout.write({**files, "a.c": text + "\n", "inc/deep/keep": ""})
    (checkout.root / "link").symlink_to("inc/deep")
    with_commands(checkout, f"{command} -c a.c")
    assert places(checkout.report("-p", ".", status=1)["findings"]) == [("inc/poll.h", 3)]


@pytest.mark.parametrize("name", ["body.c", "body.h"])
@pytest.mark.parametrize("scope", [[], ["--whole-program"]])
def test_an_included_file_has_its_includers_macros(checkout, name, scope):
    body = "#ifndef SIZE\n#define SIZE 4\n#endif\n" + function(UP_TO_SIZE)
    checkout.write({name: body, "a.c": f'#define SIZE 4000\n#include "{name}"\n', "b.c": "int b;"})
    checkout.database({"b.c": ""})
    assert bounds(checkout, "a.c", *scope) == ["4000"]


def test_a_source_file_that_a_condition_leaves_out_is_skipped(checkout):
    checkout.write({"a.c": '#ifdef WIDE\n#include "wide.c"\n#endif\n', "wide.c": "LANE x;\n"})
    skipped = checkout.report("a.c", status=0)["skipped"]
    assert [(it["file"], it["reason"]) for it in skipped] == [("wide.c", "not-included")]


def test_each_entry_of_a_file_is_audited(checkout):
    checkout.write({"a.c": function(UP_TO_SIZE)})
    with_commands(checkout, *(f"cc -DSIZE={size} -c a.c" for size in (4, 400, 40)))
    assert bounds(checkout, "-p", ".") == ["400"]


@pytest.mark.parametrize(
    ("command", "size", "bound"),
    [
        ("env X=1 avr-gcc", "sizeof(int)", "2"),
        ("/usr/bin/env -u LANG X=1 ccache avr-gcc", "sizeof(int)", "2"),
        ("X=1 nice -n 5 avr-gcc", "sizeof(int)", "2"),
        ("cmake -E env X=1 avr-gcc", "sizeof(int)", "2"),
        (r"""cc '-DTEXT="a\\b"'""", "sizeof TEXT", "4"),
        ("cc -o '' -DTEXT=7", "TEXT", "7"),
        ("clang-cl @flags.rsp", "sizeof TEXT", "4"),
    ],
)
def test_a_command_is_read_as_a_shell_would(checkout, command, size, bound):
    checkout.write({"a.c": f"#define SIZE {size}\n" + function(UP_TO_SIZE)})
    checkout.write({"flags.rsp": r"/DTEXT=\"a\\b\""})
    with_commands(checkout, f"{command} -c a.c")
    assert bounds(checkout, "-p", ".") == [bound]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text + b"// \xe9t\xe9\n",
    ],
)
def test_a_header_gives_the_same_however_it_is_saved(checkout, saved):
    header = (
        f"void f(void) {{ {OPEN} }}\n// scevd: accept why\nvoid g(void) {{ {OPEN} }}\n".encode()
    )
    checkout.write({"a.c": PRELUDE + '#include "h.h"\n', "h.h": header})
    clean = checkout.report("a.c", status=1)
    checkout.write({"h.h": saved(header)})
    assert checkout.report("a.c", status=1) == clean
    assert [loop["status"] for loop in clean["loops"]] == ["failed", "accepted"]


@pytest.mark.parametrize(
    ("config", "bound"),
    [
        ("CompileFlags:\n  Add: -DSIZE=9", "9"),
        ("\ufeffCompileFlags:\r\n  Add: [-USIZE, -DSIZE=9]\r\n", "9"),
        ("CompileFlags:\n  Remove: [-DSI*]", "1"),
        ("CompileFlags:\n  Remove: -D", "1"),
        ("CompileFlags:\n  CompilationDatabase: out", "77"),
        ("CompileFlags:\n  CompilationDatabase: None", "1"),
        ("If:\n  PathMatch: b.*\nCompileFlags:\n  Add: -DSIZE=9", "4"),
        ("Index: {}\n---\nIf: {PathMatch: [x, 'a\\.c']}\nCompileFlags: {Add: -DSIZE=9}", "9"),
        ("If: {PathExclude: a.c}\nCompileFlags: {Add: -DSIZE=9}", "4"),
    ],
)
def test_clangds_settings_apply(checkout, config, bound):
    text = "#ifndef SIZE\n#define SIZE 1\n#endif\n" + function(UP_TO_SIZE)
    checkout.write({"a.c": text, "out/compile_flags.txt": "-DSIZE=77\n"})
    with_commands(checkout, "cc -DSIZE=4 -c a.c")
    assert queried(checkout) == "4"
    checkout.write({".clangd": config})
    assert queried(checkout) == bound
    assert bounds(checkout, "a.c") == ["4"]  # The build does not read them.


def test_bad_settings_of_clangd_are_named_with_their_line(checkout):
    checkout.write({"a.c": function(OPEN), ".clangd": 'CompileFlags:\n  Add: [-DA, "-DB\n'})
    done = checkout.run("a.c")
    assert (done.returncode, ".clangd: line 2" in done.stderr) == (2, True)


@pytest.mark.parametrize("variable", ["CPATH", "C_INCLUDE_PATH"])
def test_each_client_has_its_own_include_path(checkout, variable):
    checkout.write({"a.c": "#include <size.h>\n" + function(UP_TO_SIZE)})
    for size in (3, 5):
        checkout.write({f"{size}/size.h": f"#define SIZE {size}\n"})
        env = {**checkout.scev.env, variable: str(checkout.root / str(size))}
        assert f"× {size}" in checkout.run("a.c", "--all", env=env).stdout
    assert checkout.run("a.c").returncode == 2


def test_an_edit_behind_a_system_header_is_seen(checkout):
    marked = '#pragma GCC system_header\n#include "b.h"\n'
    checkout.write({"a.c": '#include "a.h"\n', "a.h": marked, "b.h": "int x;\n"})
    time.sleep(2.1)  # A newer file is read again in any case.
    assert checkout.run("a.c").returncode == 0
    checkout.write({"b.h": function(OPEN)})
    assert checkout.run("a.c").returncode == 1


def test_a_header_with_an_entry_of_its_own_is_compiled_with_it(checkout):
    header = f"#ifdef BODY\n{function(OPEN)}#endif\n"
    checkout.write({"a.c": '#include "lib.h"\n', "lib.h": header})
    checkout.database({"a.c": "", "lib.h": "-DBODY -x c"})
    assert checkout.verdicts("-p", ".") == ["unbounded"]


def test_a_header_that_is_audited_alone_brings_its_own(checkout):
    checkout.write({"a.h": '#include "b.h"\n', "b.h": function(OPEN)})
    assert checkout.verdicts("a.h") == ["unbounded"]


def test_the_calls_of_a_later_entry_count_in_the_program(checkout):
    main = "void f(int);\nint main(void) { f(SIZE); }\nvoid use(int i) {}\n"
    checkout.write({"a.c": main, "f.c": function(UP_TO_N)})
    with_commands(checkout, "cc -DSIZE=4 -c a.c", "cc -DSIZE=4000 -c a.c")
    assert bounds(checkout, "a.c", "f.c", "--whole-program") == ["4000"]


def test_a_program_with_a_missing_file_is_still_reported(checkout):
    checkout.write({"a.c": function(OPEN)})
    report = checkout.report("a.c", "gone.c", "--whole-program", status=2)
    assert (len(report["findings"]), report["problems"][0]["file"]) == (1, "gone.c")


def test_each_link_to_a_source_file_is_compiled_where_it_lies(checkout):
    text = '#include "size.h"\n' + function(UP_TO_SIZE)
    checkout.write({"x.inc": text, "a/size.h": "#define SIZE 4", "b/size.h": "#define SIZE 40"})
    for folder in "ab":
        (checkout.root / folder / "x.c").symlink_to("../x.inc")
    assert bounds(checkout, "a/x.c", "b/x.c") == ["40"]


def test_a_header_is_excluded_by_the_link_that_leads_to_it(checkout):
    checkout.write({"a.c": '#include "vendor/h.h"\n', "elsewhere/h.h": function(OPEN)})
    (checkout.root / "vendor").symlink_to("elsewhere")
    assert checkout.verdicts("a.c", "--exclude", "vendor") == []


def test_a_shard_finds_the_loop_that_one_includer_puts_in_a_header(checkout):
    checkout.write(
        {
            "a.c": '#define WAIT\n#include "h.h"\n',
            "b.c": f'#define WAIT {OPEN}\n#include "h.h"\n',
            "h.h": function("WAIT"),
        }
    )
    shards = [checkout.verdicts("a.c", "b.c", "--shard", f"{it}/2") for it in (1, 2)]
    assert shards == [["unbounded"], []]
