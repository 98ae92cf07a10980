"""Questions about a whole project, its headers, and files whose names tell no language."""

import json

import pytest

from tests.support.daemon import wait_for
from tests.support.editor import TIMES, labels
from tests.support.source import counted, counts, write_database

LADDER = """#pragma once
template <int N> struct Ladder {
  int rung[N];
  void wipe() { for (int i = 0; i < N; ++i) rung[i] = 0; }
};
"""


@pytest.fixture(autouse=True)
def _within(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(folder, files, *flags):
    for name, text in files.items():
        (folder / name).write_text(text)
    write_database(folder, [folder / name for name in files if not name.endswith(".h")], *flags)


@pytest.fixture
def ladders(tmp_path):
    include = '#include "ladder.h"\n'
    users = {
        f"user{n}.cpp": f"{include}void f{n}(Ladder<{n}> &l) {{ l.wipe(); }}\n" for n in (5, 7)
    }
    write(tmp_path, {"ladder.h": LADDER, "bystander.cpp": include, **users})
    return tmp_path / "ladder.h"


def test_a_template_has_the_instances_of_every_includer(scev, ladders):
    assert counts(scev.json("loops", ladders)["loops"]) == ["5", "7"]
    user = ladders.with_name("user7.cpp")
    user.write_text(user.read_text().replace("<7>", "<9>"))
    assert counts(scev.json("loops", ladders)["loops"]) == ["5", "9"]


def test_an_editor_gets_them_with_file_scope(editor, ladders):
    document = editor({"textDocument": {"inlayHint": {}}}).open(LADDER, uri=ladders.as_uri())
    assert wait_for(lambda: [it for it in labels(document) if TIMES in it and "7" in it])


def test_a_project_lists_each_answer_of_its_headers_once(scev, tmp_path, ladders):
    include = '#include "size.h"\n'
    files = {f"{name}.c": f"#define N {n}\n{include}" for name, n in (("a", 3), ("b", 3), ("c", 4))}
    write(tmp_path, {**files, "size.h": "static " + counted("fill", "N"), "d.c": counted("own", 1)})
    loops = scev.json("loops", "-p", ".")["loops"]
    assert counts(loops) == ["1", "3", "4"]
    assert [loop["uri"].rpartition("/")[2] for loop in loops] == ["d.c", "size.h", "size.h"]
    text = scev("loops", "-p", ".").stdout
    assert "size.h:2" in text
    assert "3 loops: 3 exact" in text
    assert counts(scev.json("loops", "-p", ".", "--function", "fill")["loops"]) == ["3", "4"]
    write_database(tmp_path, list(tmp_path.glob("*.cpp")))
    assert counts(scev.json("loops", "-p", ".")["loops"]) == ["5", "7"]


def test_a_function_is_found_by_its_name_and_not_by_a_word(scev, tmp_path):
    text = "#define HANDLER(n) void vector_##n()\nHANDLER(11) {} // banana\nvoid declared();\n"
    write(tmp_path, {"a.cpp": text + "template <class T> struct Box { T get() { return {}; } };"})
    for name in ("vector_11", "_Z9vector_11v", "Box::get"):
        assert "no loops" in scev("loops", "a.cpp", "--function", name).stdout
    for name in ("banana", "declared", "HANDLER"):
        assert "no function named" in scev("loops", "a.cpp", "--function", name).stderr


def test_x_gives_a_language_to_any_name(scev, tmp_path):
    (tmp_path / "blink.ino").write_text(counted("blink", "(true + 5)"))
    assert "has no extension of C or C++" in scev("loops", "blink.ino").stderr
    assert counts(scev.json("loops", "blink.ino", "--", "-x", "c++")["loops"]) == ["6"]
    write_database(tmp_path, [tmp_path / "blink.ino"], "-x", "c++")
    for arguments in (["blink.ino"], ["-p", "."]):
        assert counts(scev.json("loops", *arguments)["loops"]) == ["6"]
    assert scev.json("audit", "-p", ".")["summary"]["proved"] == 1


def test_an_edit_of_a_header_behind_isystem_is_seen(scev, tmp_path):
    (tmp_path / "sdk").mkdir()
    write(tmp_path, {"a.c": "#include <n.h>\n" + counted("f", "N")}, "-isystem", "sdk")
    for n in ("3", "40"):
        (tmp_path / "sdk/n.h").write_text(f"#define N {n}\n")
        assert counts(scev.json("loops", "a.c")["loops"]) == [n]


def test_text_that_a_library_includes_into_its_class_is_audited(scev, tmp_path):
    (tmp_path / "sdk").mkdir()
    (tmp_path / "sdk/m.h").write_text("struct Matrix {\n#include <plugin.h>\n};\n")
    files = {"a.cpp": "#include <m.h>\n", "plugin.h": "void spin() { for (;;) {} }\n"}
    write(tmp_path, files, "-isystem", "sdk", "-I.")
    assert json.loads(scev("audit", "--json", "-p", ".").stdout)["summary"]["failed"] == 1


def test_a_lone_cr_ends_a_line_until_an_lf_follows(shared_client, tmp_path):
    def edit(line, character, text, length=0):
        start, end = ({"line": line, "character": character + it} for it in (0, length))
        document.change({"range": {"start": start, "end": end}, "text": text})
        (loop,) = document.loops()
        return counts([loop])[0], loop["range"]["start"]["line"]

    text = "// one\r// two\n" + counted("f", 3)
    document = shared_client.open(text, uri=(tmp_path / "a.c").as_uri())
    assert edit(3, 22, "5", 1) == ("5", 3)
    assert edit(1, 0, "\n") == ("5", 3)
    assert edit(3, 22, "7", 1) == ("7", 3)
    assert edit(0, 0, "\r") == ("7", 4)
    assert edit(4, 22, "9", 1) == ("9", 4)


def test_a_lone_cr_misplaces_no_comment(scev, tmp_path):
    text = "// one\rint more(void);\nvoid f(void) {\r// scevd: bound 3\nwhile (more()) {}\n}\n"
    (tmp_path / "a.c").write_bytes(text.encode())
    assert scev.json("audit", "a.c")["summary"]["declared"] == 1


def test_instances_of_one_name_may_differ_between_includers(scev, tmp_path):
    header = "template <class T> void run(int *a) { for (int i = 0; i < T::n; i++) a[i] = 0; }\n"
    user = '#include "h.h"\nnamespace { struct A { enum { n = %d }; }; }\nauto f%d = run<A>;\n'
    write(tmp_path, {"h.h": header, "a.cpp": user % (3, 3), "b.cpp": user % (300, 300)})
    assert sorted(counts(scev.json("loops", "h.h")["loops"])) == ["3", "300"]
    assert scev("audit", "h.h", "--max", "10").returncode == 1


def test_a_file_to_embed_that_appears_is_noticed(scev, tmp_path):
    text = '#if __has_embed("d.bin")\n#define N 9\n#else\n#define N 1\n#endif\n'
    write(tmp_path, {"a.c": text + counted("f", "N")})
    assert counts(scev.json("loops", "a.c")["loops"]) == ["1"]
    (tmp_path / "d.bin").write_text("x")
    assert counts(scev.json("loops", "a.c")["loops"]) == ["9"]
