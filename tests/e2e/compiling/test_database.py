"""Where a file's flags come from."""

import json

import pytest

from tests.support.project import counts, loop, problem


def test_defaults(project):
    project.write("a.c", "#include <stddef.h>\n" + loop("sizeof 'a'"))
    project.write("a.cpp", "consteval int n() { return sizeof 'a'; }\n" + loop("n()"))
    assert counts(project.ask("a.c")) == [4]
    assert counts(project.ask("a.cpp")) == [1]
    assert project.ask("a.c")["command"]["origin"] == "defaults"


@pytest.mark.parametrize("folder", ["src", "src/build", ".", "build"])
def test_a_database_is_found(project, folder):
    project.write("src/a.c", loop("N"))
    database = project.database({"src/a.c": "cc -DN=7"}, folder)
    answer = project.ask("src/a.c")
    assert counts(answer) == [7]
    assert answer["command"]["origin"] == str(database)


def test_a_nearer_or_edited_database_takes_over(project):
    project.write("src/a.c", loop("N"))
    for bound, folder in [(1, "."), (2, "."), (3, "src")]:
        project.database({"src/a.c": f"cc -DN={bound}"}, folder)
        assert counts(project.ask("src/a.c")) == [bound]


def test_flags_beat_a_named_database_which_beats_a_found_one(project):
    project.write("a.c", loop("N"))
    project.database({"a.c": "cc -DN=1"})
    named = str(project.database({"a.c": "cc -DN=2"}, "out").parent)
    assert counts(project.ask("a.c", database=named)) == [2]
    assert counts(project.ask("a.c", database=named, flags=["-DN=3"])) == [3]


def test_compile_flags_as_windows_saves_them_serve_both_languages(project):
    project.write("compile_flags.txt", "\ufeff-I\r\ninc\r\n\r\n-std=c++17\r\n")
    project.write("inc/n.h", "#define N 5\n")
    for name in ["src/a.c", "src/a.cpp"]:
        project.write(name, "#include <n.h>\n" + loop("N"))
        assert counts(project.ask(name)) == [5]


def test_a_new_unsaved_file_borrows_its_neighbours_flags(project):
    project.database({"one/a.c": "cc -DN=1", "two/b.c": "cc -DN=2"})
    assert counts(project.open("two/new.c", loop("N")).ask("scev/loops")) == [2]


def test_an_entry_with_arguments_a_relative_folder_and_a_link(project):
    project.write("src/a.c", loop("N"))
    (project.root / "link").symlink_to("src")
    entries = [
        {"directory": "..", "file": "src/other.c", "arguments": ["cc", "-DN=1"]},
        {"directory": "..", "file": "link/a.c", "arguments": ["cc", "-DN=2 + 2", "link/a.c"]},
    ]
    project.write("build/compile_commands.json", json.dumps(entries))
    assert counts(project.ask("src/a.c")) == [4]


def test_response_files_are_read_and_watched(project):
    project.write("a.c", loop("N"))
    project.database({"a.c": "cc @outer.rsp"})
    assert "outer.rsp" in problem(project.ask("a.c"), "bad-flags")["text"]
    project.write("outer.rsp", "@inner.rsp")
    for bound in [3, 4]:
        project.write("inner.rsp", f"-DN={bound}")
        assert counts(project.ask("a.c")) == [bound]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not JSON"),
        ('[{"directory": "/", "file": "a.c", "command": "cc"},', "not JSON"),
        ("{}", "not a JSON array"),
        ('[{"file": "a.c", "command": "cc"}]', "entry 1"),
        ('[{"directory": "/", "file": "a.c", "arguments": [1]}]', "entry 1"),
    ],
)
def test_a_broken_database_gives_no_answers(project, text, cause):
    project.write("a.c", loop(3))
    database = project.write("compile_commands.json", text)
    answer = project.ask("a.c")
    assert cause in problem(answer, "bad-database")["text"]
    assert str(database) in answer["problems"][0]["text"]
    assert answer["loops"] == []


def test_an_empty_database_leaves_the_defaults(project):
    project.write("a.c", loop(3))
    project.database({})
    assert counts(project.ask("a.c")) == [3]


def test_a_named_database_must_exist(project):
    project.write("a.c", loop(3))
    answer = project.ask("a.c", database=str(project.root))
    assert str(project.root) in problem(answer, "bad-database")["text"]
