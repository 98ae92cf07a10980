"""The cache on disk saves work, and never changes an answer."""

import os
import shutil
import signal
import sqlite3
from contextlib import ExitStack, closing, contextmanager
from random import Random

import pytest

from tests.e2e.audit.checkout import OPEN, PRELUDE, UP_TO_N, Checkout, function
from tests.support.daemon import Daemon, private_socket
from tests.support.ir import counted

SOURCES = ["a.c", "main.c"]
HEADER = PRELUDE + "static inline void fill(void) { for (int i = 0; i < %s; i++) use(i); }\n"


@pytest.fixture
def project(checkout):
    checkout.write(
        {
            "a.c": '#include <stdlib.h>\n#include "size.h"\n' + function(UP_TO_N),
            "main.c": '#include "size.h"\nvoid f(int);\nint main(void) { f(7); }\n',
            "second/size.h": HEADER % "SIZE",
        }
    )
    checkout.database(dict.fromkeys(SOURCES, "-Ifirst -Isecond -DSIZE=4"))
    return checkout


@contextmanager
def started(cache=None, megabytes=100):
    environment = {
        "SCEVD_CACHE_DIR": str(cache),
        "SCEVD_CACHE_SIZE": str(megabytes if cache else 0),
    }
    with pytest.MonkeyPatch.context() as patch, private_socket() as socket:
        for name, value in environment.items():
            patch.setenv(name, value)
        with Daemon(socket, "--log-file", os.devnull, "--workers", "2") as daemon:
            yield daemon.connect()


def audit(client, project, scope="file"):
    params = {"database": str(project.root), "scope": scope, "max": "10"}
    return client.request("scev/audit", params)


def audit_afresh(project, cache=None, **options):
    with started(cache, **options) as client:
        return audit(client, project)


def rows(cache):
    with closing(sqlite3.connect(cache / "results.db")) as database:
        return dict(database.execute("SELECT key, rowid FROM entries"))


def test_a_restart_repeats_no_work_and_an_edit_only_its_own(project, tmp_path):
    cache = tmp_path / "cache"
    first = audit_afresh(project, cache)
    stored = rows(cache)
    assert stored
    assert audit_afresh(project, cache) == first
    assert rows(cache) == stored  # Whatever is worked out is written, and gets a new row.
    project.write({"a.c": (project.root / "a.c").read_text().replace(UP_TO_N, OPEN)})
    assert audit_afresh(project, cache) == audit_afresh(project) != first
    assert 0 < len(rows(cache).items() - stored.items()) < len(stored)
    assert (cache.stat().st_mode | (cache / "results.db").stat().st_mode) & 0o077 == 0


def test_a_header_that_keeps_its_size_and_time_is_read_again(project, tmp_path):
    header = project.root / "second/size.h"
    os.utime(header, (1e9, 1e9))
    first = audit_afresh(project, tmp_path / "cache")
    header.write_text(HEADER % "4000")
    os.utime(header, (1e9, 1e9))
    assert audit_afresh(project, tmp_path / "cache") == audit_afresh(project) != first


def overwrite(cache):
    for file in cache.iterdir():
        file.write_bytes(b"no database" * 999)


def flip_values(cache):
    with closing(sqlite3.connect(cache / "results.db")) as database, database:
        database.execute("UPDATE entries SET value = (SELECT max(value) FROM entries)")


def cut_short(cache):
    rows(cache)  # Closing it moves the log into the file.
    os.truncate(cache / "results.db", 20_000)


def put_a_file_there(cache):
    shutil.rmtree(cache)
    cache.write_text("")


@pytest.mark.parametrize("damage", [overwrite, flip_values, cut_short, put_a_file_there])
def test_a_damaged_cache_changes_no_answer(project, tmp_path, damage):
    cache = tmp_path / "cache"
    first = audit_afresh(project, cache)
    damage(cache)
    assert [audit_afresh(project, cache) for _ in range(2)] == [first] * 2
    assert cache.is_file() or rows(cache)


def test_it_keeps_to_its_limit(checkout, tmp_path):
    body = [f"for (int i = 0; i < n + {it}; i++) use(i);" for it in range(8)]
    files = {f"s{it}.c": function(*body, name=f"f{it}") for it in range(80)}
    checkout.write(files)
    checkout.database(dict.fromkeys(files, ""))
    sizes = []
    for megabytes in (100, 1):
        audit_afresh(checkout, cache := tmp_path / str(megabytes), megabytes=megabytes)
        assert rows(cache)
        sizes.append((cache / "results.db").stat().st_size)
    assert sizes[1] < 1.1 * 2**20 < sizes[0]


def test_the_status_tells_of_it(project, tmp_path):
    with started(tmp_path / "cache") as client:
        audit(client, project)
        stats = client.request("scev/stats")
    assert (stats["diskCache"], stats["diskCacheLimitBytes"]) == (
        str(tmp_path / "cache"),
        100 << 20,
    )
    assert stats["diskCacheBytes"] > 0


def edit(project, rng):
    size = rng.choice([3, 30, 300])
    match rng.randrange(5):
        case 0:
            project.write({"second/size.h": HEADER % rng.choice([size, "SIZE"])})
        case 1:  # It is found before the other.
            project.write({rng.choice(["first/size.h", "size.h"]): HEADER % size})
        case 2:
            (project.root / rng.choice(["first/size.h", "size.h"])).unlink(missing_ok=True)
        case 3:
            project.database(dict.fromkeys(SOURCES, f"-Ifirst -Isecond -DSIZE={size}"))
        case _:
            project.write({"main.c": f"void f(int);\nint main(void) {{ f({size}); }}\n"})


@pytest.mark.parametrize("seed", range(3))
def test_after_edits_restarts_and_kills_it_equals_an_empty_one(project, tmp_path, seed):
    rng = Random(seed)
    with started() as plain:
        for _ in range(4):
            with ExitStack() as daemons:
                sharing = [daemons.enter_context(started(tmp_path / "cache")) for _ in range(2)]
                for _ in range(5):
                    edit(project, rng)
                    client, scope = rng.choice(sharing), rng.choice(["file", "program"])
                    assert audit(client, project, scope) == audit(plain, project, scope)
                edit(project, rng)
                stats = client.request("scev/stats")
                client.send("scev/audit", {"database": str(project.root)})
                os.kill(rng.choice(stats["workers"])["pid"], signal.SIGKILL)


def test_a_link_that_leads_elsewhere_to_the_same_text_is_noticed(project, tmp_path):
    for name in ("one", "other"):
        project.write({f"{name}/size.h": HEADER % 5})
        (project.root / "first").unlink(missing_ok=True)
        (project.root / "first").symlink_to(name)
        assert audit_afresh(project, tmp_path / "cache") == audit_afresh(project)


def copy_of(project, folder):
    shutil.copytree(project.root, folder, symlinks=True)
    return Checkout(project.scev, folder)


def test_another_checkout_folder_repeats_no_work(project, tmp_path):
    cache, params = tmp_path / "cache", {"scope": "program"}
    project.write({"main.c": "#include <assert.h>\nint main(int n) { assert(n); }\n"})
    for each in (project, copy_of(project, tmp_path / "elsewhere" / "copy")):
        each.database({str(each.root / it): f"'-I{each.root}/second' -DSIZE=4" for it in SOURCES})
        stored = rows(cache) if cache.exists() else None
        with started(cache) as client, started() as plain:
            assert audit(client, each, **params) == audit(plain, each, **params)
    assert rows(cache) == stored


@pytest.mark.parametrize("size", ["sizeof __FILE__", "sizeof ROOT"])
def test_but_not_if_its_path_decides_a_count(project, tmp_path, size):
    project.write({"second/size.h": HEADER % size})
    for each in (project, copy_of(project, tmp_path / "a longer name for it")):
        flags = f"""'-I{each.root}/second' '-DROOT="{each.root}"'"""
        each.database(dict.fromkeys(SOURCES, flags))
        assert audit_afresh(each, tmp_path / "cache") == audit_afresh(each)


def test_a_new_entry_in_the_database_loses_nothing(project, tmp_path):
    audit_afresh(project, cache := tmp_path / "cache")
    stored = rows(cache)
    project.write({"b.c": "int b;"})
    project.database(dict.fromkeys([*SOURCES, "b.c"], "-Ifirst -Isecond -DSIZE=4"))
    audit_afresh(project, cache)
    assert stored.items() < rows(cache).items()
    assert len(rows(cache)) == len(stored) + 2


def test_a_link_that_becomes_a_copy_is_noticed(checkout, tmp_path):
    once = "#pragma once\n#ifdef SEEN\n#define SIZE 400\n#endif\n#define SEEN\n"
    text = '#include "one.h"\n#include "two.h"\n#ifndef SIZE\n#define SIZE 4\n#endif\n'
    checkout.write({"one.h": once, "a.c": text + HEADER % "SIZE"})
    checkout.database({"a.c": ""})
    os.link(checkout.root / "one.h", checkout.root / "two.h")
    first = audit_afresh(checkout, tmp_path / "cache")
    (checkout.root / "two.h").unlink()
    checkout.write({"two.h": once})
    assert audit_afresh(checkout, tmp_path / "cache") == audit_afresh(checkout) != first


def test_a_large_module_is_answered_from_the_disk_until_it_changes(tmp_path):
    def ask():
        with started(tmp_path / "cache") as client:
            loops = client.file(module).loops(scope="file")
            return loops, client.stats()["misses"]

    module = tmp_path / "large.ll"
    rest = "".join(f"@g{it} = global i32 0\n" for it in range(1100))
    module.write_text(rest + counted("f", 7))
    first, _ = ask()
    assert ask() == (first, 0)
    module.write_text(rest + counted("f", 8))
    assert ask()[0][0]["tripCount"]["constantMax"] == "8"


def test_a_copy_that_names_the_first_checkout_follows_its_edits(project, tmp_path):
    project.write({"a.c": f'#include "{project.root}/second/size.h"\n'})
    audit_afresh(project, tmp_path / "cache")
    copy = copy_of(project, tmp_path / "copy")
    project.write({"second/size.h": HEADER % 400})
    assert audit_afresh(copy, tmp_path / "cache") == audit_afresh(copy)


def test_a_map_of_prefixes_may_keep_a_part_of_the_folder(project, tmp_path):
    project.write({"second/size.h": HEADER % "sizeof __FILE__"})
    for each in (project, copy_of(project, tmp_path / "a longer name for it")):
        each.database(
            dict.fromkeys(SOURCES, f"'-I{each.root}/second' -ffile-prefix-map={tmp_path}=")
        )
        assert audit_afresh(each, tmp_path / "cache") == audit_afresh(each)
