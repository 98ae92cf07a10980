"""When it compiles for a remote client, the daemon reads only under its root."""

import json

import pytest

from tests.support.client import Client
from tests.support.ir import constant
from tests.support.project import Project, counts, loop
from tests.support.remote import RemoteDaemon

SECRET = "424242"


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    """A root, and beside it a folder with the same files."""
    folder = tmp_path_factory.mktemp("place")
    for name, value in (("root", "7"), ("outside", SECRET), ("root-too", SECRET)):
        files = Project(None, folder / name)
        files.write("size.h", f"#define N {value}\n")
        files.write("size.txt", value)
        files.write("flags.rsp", f"-DN={value}\n")
        files.write("db/compile_flags.txt", f"-DN={value}\n")
    (folder / "root/outer.h").symlink_to(folder / "outside/size.h")
    (folder / "root/linked").symlink_to(folder / "outside")
    (folder / "root/inner.h").symlink_to("size.h")
    return folder


@pytest.fixture(scope="module")
def remote(place):
    with RemoteDaemon(place, root=place / "root") as daemon:
        yield daemon


def ask(daemon, place, prefix, **params):
    text = prefix + "\n" + loop("N")
    document = daemon.connect().open(text, (place / "root/a.c").as_uri(), "c")
    return document.ask("scev/loops", **params)


# Each takes the folder that it reads from.
WAYS = {
    "include": lambda at: (f'#include "{at}/size.h"', {"flags": []}),
    "include folder": lambda at: ("#include <size.h>", {"flags": ["-I", at]}),
    "system folder": lambda at: ("#include <size.h>", {"flags": ["-isystem", at]}),
    "system root": lambda at: (
        "#include <size.h>",
        {"flags": ["-isysroot", at, "-iwithsysroot", "/"]},
    ),
    "forced include": lambda at: ("", {"flags": ["-include", f"{at}/size.h"]}),
    "macros": lambda at: ("", {"flags": ["-imacros", f"{at}/size.h"]}),
    "forwarded": lambda at: ("", {"flags": ["-Xclang", "-include", "-Xclang", f"{at}/size.h"]}),
    "response file": lambda at: ("", {"flags": [f"@{at}/flags.rsp"]}),
    "embed": lambda at: (
        f'static const char text[] = {{\n#embed "{at}/size.txt"\n}};\n#define N (text[0] - 48)',
        {"flags": []},
    ),
    "directory": lambda at: ("", {"flags": ["-include", "size.h"], "directory": at}),
    "database": lambda at: ("", {"database": f"{at}/db"}),
}


@pytest.mark.parametrize("way", WAYS)
def test_each_way_reads_under_the_root(remote, place, way):
    prefix, params = WAYS[way](str(place / "root"))
    assert counts(ask(remote, place, prefix, **params)) == [7]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("folder", ["outside", "root/../outside", "root/linked", "root-too"])
def test_no_way_leads_out(remote, place, way, folder):
    prefix, params = WAYS[way](f"{place}/{folder}")
    answer = ask(remote, place, prefix, **params)
    assert answer["problems"] != []
    assert SECRET not in json.dumps(answer)
    # Clang recovers from a missing <size.h> with the one beside the file.
    assert {constant(found["tripCount"]["exact"]) for found in answer["loops"]} <= {None, 7}


@pytest.mark.parametrize(("header", "found"), [("inner.h", 1), ("outer.h", 0)])
def test_a_link_counts_by_where_it_leads(remote, place, header, found):
    prefix = f'#if __has_include("{header}")\n#define N 1\n#else\n#define N 0\n#endif'
    assert counts(ask(remote, place, prefix, flags=[])) == [found]


def test_a_path_through_a_hidden_folder_does_not_tell_that_it_exists(remote, place):
    prefix = '#if __has_include("../outside/../root/size.h")\n#error seen\n#endif\n#define N 3'
    assert counts(ask(remote, place, prefix, flags=[])) == [3]


def test_a_database_under_the_root_cannot_name_a_file_outside(remote, place):
    project = Project(remote.connect(), place / "root/project")
    project.write("b.c", loop("N"))
    project.database({"b.c": f"cc -include {place}/outside/size.h"})
    answer = project.ask("b.c")
    assert [problem["code"] for problem in answer["problems"]] == ["compile-error"]
    assert SECRET not in json.dumps(answer)


def test_a_local_client_s_preamble_does_not_serve_a_remote_one(place, socket_path):
    text = f'#include "{place}/outside/size.h"\n' + loop("N")
    uri = (place / "root/c.c").as_uri()
    options = ("--socket", str(socket_path), "--workers", "1")
    with RemoteDaemon(place, *options, root=place / "root") as daemon:
        with Client.connect(socket_path) as local:
            local.initialize()
            document = local.open(text, uri, "c")
            for _ in range(3):
                document.rewrite(document.text + "\n")
                assert counts(document.ask("scev/loops")) == [int(SECRET)]
        assert SECRET not in json.dumps(daemon.connect().open(text, uri, "c").ask("scev/loops"))


def test_without_a_root_the_system_s_headers_still_work(place):
    text = "#include <array>\n#include <climits>\n" + loop("CHAR_BIT")
    with RemoteDaemon(place) as daemon:
        document = daemon.connect().open(text, (place / "root/d.cpp").as_uri(), "cpp")
        assert counts(document.ask("scev/loops")) == [8]
        answer = ask(daemon, place, '#include "size.h"')
        assert [problem["code"] for problem in answer["problems"]] == ["compile-error"]
