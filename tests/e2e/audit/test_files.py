"""Which files are audited: headers, exclusions, shards, and on a remote daemon."""

import json
import shutil

import pytest

from tests.e2e.audit.checkout import OPEN, PRELUDE, TEN, UP_TO_N, function, places
from tests.support.remote import RemoteDaemon

SHARED = (
    PRELUDE
    + f"""static inline void fill(void) {{ for (int i = 0; i < SIZE; i++) use(i); }}
#ifdef IMPLEMENTATION
void poll(void) {{ {OPEN} }}
#endif
"""
)


@pytest.fixture
def project(checkout):
    checkout.write(
        {
            "src/a.c": '#include "outer.h"\n#include <sdk.h>\n' + function(TEN),
            "src/b.c": '#define IMPLEMENTATION\n#include "../inc/shared.h"\n',
            "src/c.c": '#include <shared.h>\n#ifdef _WIN32\n#include "win.h"\n#endif\n'
            '#include "empty.h"\n',
            "src/win.h": "#include <windows.h>\n" + function(OPEN, name="win"),
            "src/empty.h": "",
            "inc/outer.h": '#include "shared.h"\n',
            "inc/shared.h": SHARED,
            "sdk/sdk.h": function(OPEN, name="sdk"),
            "vendor/deep/z.c": function(OPEN),
            "start.S": "nop\n",
        }
    )
    sizes = {"src/a.c": 4, "src/b.c": 40, "src/c.c": 400}
    flags = {name: f"-Iinc -isystem sdk -DSIZE={size}" for name, size in sizes.items()}
    checkout.database({**flags, "vendor/deep/z.c": "", "start.S": ""})
    return checkout


def test_a_headers_loop_is_reported_once_with_its_worst_includer(project):
    report = project.report("-p", ".", "--max", "100", "--exclude", "vendor", status=1)
    assert places(report["loops"]) == [("inc/shared.h", 2), ("inc/shared.h", 4), ("src/a.c", 5)]
    assert [(found["rule"], found["includer"]) for found in report["findings"]] == [
        ("over-max", "src/c.c"),
        ("unbounded", "src/b.c"),
    ]
    assert {skip["file"]: skip["reason"] for skip in report["skipped"]} == {
        "start.S": "assembly",
        "vendor/deep/z.c": "excluded",
        "src/win.h": "not-included",
    }


def test_only_the_files_given_count_as_includers(project):
    assert (
        project.verdicts("src/a.c", "src/../src/a.c", "inc/shared.h", "--max", "10")
        == ["proved"] * 2
    )


@pytest.mark.parametrize("flags", [[], ["--", "-DUNUSED"]])
def test_headers_are_seen_through_includers_without_a_database(checkout, flags):
    checkout.write(
        {
            "t.hpp": PRELUDE + f"template <int n> void fill() {{ {UP_TO_N} }}\n",
            "a.cpp": '#include "t.hpp"\n',
            "b.cpp": '#include "t.hpp"\nconsteval int k() { return 7; }\n'
            "void b() { fill<k()>(); }\n",
        }
    )
    (loop,) = checkout.report("a.cpp", "b.cpp", *flags, status=0)["loops"]
    assert (loop["file"], loop["tripCount"]["constantMax"]) == ("t.hpp", "7")


@pytest.mark.parametrize("name", ["part.h", "part.inc", "part.c"])
def test_an_included_file_of_any_kind_is_audited(checkout, name):
    checkout.write(
        {name: function(OPEN), "a.c": f'#include "{name}"\n#include "x.def"\n', "x.def": "int x;\n"}
    )
    assert places(checkout.report("a.c", status=1)["findings"]) == [(name, 3)]


def test_a_forced_header_and_one_that_nothing_includes_are_audited(checkout):
    guarded = f"#ifndef ONCE\n#define ONCE\n{function(OPEN)}#endif\n"
    checkout.write({"forced.h": guarded, "lone.h": function(OPEN, name="g"), "a.c": "int x;\n"})
    report = checkout.report("a.c", "lone.h", "--", "-include", "forced.h", status=1)
    assert places(report["findings"]) == [("forced.h", 5), ("lone.h", 3)]


@pytest.mark.parametrize("glob", ["vendor/*", "./vendor/", "deep", "z.c", "**/vendor/**", "*/z.?"])
def test_the_report_names_what_is_skipped(project, glob):
    done = project.run(
        "vendor/deep/z.c", "start.S", "src/a.c", "--exclude", glob, "--exclude", "*prøject*"
    )
    assert done.returncode == 0
    assert f"vendor/deep/z.c: skipped: excluded by {glob}\n" in done.stdout
    assert "start.S: skipped: assembly\n" in done.stdout
    assert "2 loops in 3 files: 2 proved. 0 findings." in done.stdout


def test_cmakes_precompiled_headers_are_audited(checkout):
    checkout.write(
        {
            "a.c": '#include "h.h"\n',
            "b.c": "int b;\n",
            "h.h": "#pragma once\n" + function(OPEN),
            "pch.h": '#pragma clang system_header\n#include "h.h"\n',
        }
    )
    checkout.database(dict.fromkeys(["a.c", "b.c"], "-Xclang -include -Xclang pch.h"))
    for files in (["-p", "."], ["b.c"]):
        assert places(checkout.report(*files, status=1)["loops"]) == [("h.h", 4)]


def test_a_loop_included_into_a_functions_body_stands_at_its_include(checkout):
    checkout.write({"a.c": function('#include "body.inc"'), "body.inc": OPEN})
    assert places(checkout.report("a.c", status=1)["findings"]) == [("a.c", 3)]


def test_a_file_that_is_not_in_the_database_brings_the_headers_of_the_flags_it_borrows(checkout):
    checkout.write({"new.c": '#include "own.h"\n', "own.h": function(TEN), "pch.h": "int x;\n"})
    checkout.database({"old.c": "-include pch.h"})
    assert checkout.report("new.c", status=0)["files"] == ["new.c", "own.h", "pch.h"]


def test_a_file_in_another_language_is_no_pass(checkout):
    checkout.write({"a.c": function(TEN), "b.f90": "program b\nend\n"})
    checkout.database({"a.c": "", "b.f90": ""})
    assert {found["file"] for found in checkout.report("-p", ".", status=2)["problems"]} == {
        "b.f90"
    }


@pytest.mark.parametrize("count", [2, 3, 20])
def test_shards_cover_everything_once_from_any_checkout(project, count):
    whole = project.report("-p", ".", status=1)
    other = shutil.copytree(project.root, project.root.parent / "another")
    shards = [
        json.loads(
            project.run(
                "--json",
                "--all",
                "-p",
                ".",
                "--shard",
                f"{index}/{count}",
                within=other if index % 2 else ".",
            ).stdout
        )
        for index in range(1, count + 1)
    ]
    assert sorted(name for shard in shards for name in shard["files"]) == sorted(whole["files"])
    assert sorted(x for shard in shards for x in places(shard["loops"])) == places(whole["loops"])
    assert all(len(shard["files"]) < len(whole["files"]) for shard in shards)


def test_a_remote_daemon_gives_the_same_report(project, tmp_path):
    arguments = ["-p", ".", "--all", "--max", "100"]
    with RemoteDaemon(tmp_path) as daemon:
        server = ["--server", daemon.address, "--token-file", daemon.token_file]
        remote = project.run(*arguments, *server)
    assert (remote.returncode, remote.stderr) == (1, "")
    assert remote.stdout == project.run(*arguments).stdout


def test_many_files_go_to_a_remote_daemon_in_parts(checkout, tmp_path):
    sources = {
        f"s{it}.c": f'#define SIZE {it * 37 % 71}\n#include "shared.h"\n' for it in range(70)
    }
    checkout.write({**sources, "shared.h": SHARED, "lone.h": function(OPEN)})
    arguments = ["lone.h", *sources, "gone.c", "--all", "--max", "69"]
    with RemoteDaemon(tmp_path) as daemon:
        server = ["--server", daemon.address, "--token-file", daemon.token_file]
        remote = checkout.run(*arguments, *server)
    local = checkout.run(*arguments)
    assert "known bound is 70" in local.stdout
    assert (remote.returncode, remote.stdout) == (2, local.stdout)
    assert "gone.c: error: cannot open the file" in remote.stderr


def test_a_remote_daemon_audits_the_files_under_its_root(project, tmp_path):
    arguments = ["-p", ".", "--all", "--max", "100", "--exclude", "vendor"]
    with RemoteDaemon(tmp_path, "--root", project.root) as daemon:
        server = ["--server", daemon.address, "--token-file", daemon.token_file, "--remote"]
        assert project.run(*arguments, *server).stdout == project.run(*arguments).stdout
        (tmp_path / "outside.c").write_text(function(OPEN))
        done = project.run(tmp_path / "outside.c", *server)
    assert (done.returncode, "0 loops" in done.stdout) == (2, True)
