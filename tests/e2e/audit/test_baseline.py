"""Baselines: only new findings are reported."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.e2e.audit.checkout import ENDLESS, OPEN, TEN, function, places

FIRST_RELEASE = Path(__file__).parent / "version-1"


@pytest.fixture
def recorded(checkout):
    checkout.write({"src/a.c": function(OPEN), "src/b.c": function(ENDLESS)})
    assert checkout.run("src/a.c", "src/b.c", "--write-baseline", "known.json").returncode == 0
    return checkout


def files_in(baseline):
    return [entry["file"] for entry in json.loads(baseline.read_text())["findings"]]


def test_it_survives_moved_lines_another_folder_and_a_subfolder(recorded):
    recorded.root = recorded.root.rename(recorded.root.parent / "elsewhere")
    moved = "\n\n" + function(TEN, "while(\n  more( ) /* café */\n)\n use(1);")
    recorded.write({"src/a.c": moved.replace("\n", "\r\n").encode("latin-1")})
    report = recorded.report("a.c", "b.c", "--baseline", "../known.json", within="src", status=0)
    assert [loop["inBaseline"] for loop in report["loops"]] == [False, True, True]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (function(OPEN, OPEN), 4),
        (function(OPEN, name="g"), 3),
        (function("while (!more()) use(0);"), 3),
        (function("// scevd: bund 3", OPEN), 3),
    ],
)
def test_new_findings_are_reported(recorded, text, line):
    recorded.write({"src/a.c": text})
    report = recorded.report("src/a.c", "src/b.c", "--baseline", "known.json", status=1)
    assert places(report["findings"]) == [("src/a.c", line)]


def test_a_file_of_version_1_is_read_whole_and_written_again_with_bounds(checkout):
    shutil.copytree(FIRST_RELEASE, checkout.root, dirs_exist_ok=True)
    arguments = ["loops.cpp", "--strict", "--max", "300"]
    report = checkout.report(*arguments, "--baseline", "baseline.json", status=0)
    assert report["summary"]["inBaseline"] == len(files_in(FIRST_RELEASE / "baseline.json")) == 9
    checkout.report(*arguments, "--write-baseline", "baseline.json", status=0)
    old, new = (
        json.loads((it / "baseline.json").read_text()) for it in (FIRST_RELEASE, checkout.root)
    )
    bounds = [it.pop("bound") for it in new["findings"]]
    assert any(bounds)
    assert new == {**old, "version": 2}


def test_writing_replaces_only_the_files_that_were_audited(recorded):
    arguments = ["src/a.c", "--baseline", "known.json", "--write-baseline"]
    recorded.write({"src/a.c": "broken"})
    assert recorded.run(*arguments).returncode == 2
    assert files_in(recorded.root / "known.json") == ["src/a.c", "src/b.c"]
    recorded.write({"src/a.c": function(TEN)})
    assert recorded.run(*arguments).returncode == 0
    assert files_in(recorded.root / "known.json") == ["src/b.c"]
    (recorded.root / "src/b.c").unlink()
    assert recorded.run(*arguments).returncode == 0
    assert files_in(recorded.root / "known.json") == []


def test_shards_write_one_baseline_at_the_same_time(checkout):
    names = [f"{number}.c" for number in range(4)]
    checkout.write(dict.fromkeys(names, function(OPEN)))

    def record(index):
        return checkout.run(*names, "--shard", f"{index}/4", "--write-baseline", "known").returncode

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(record, range(1, 5))) == [0] * 4
    assert files_in(checkout.root / "known") == names
    assert sorted(path.name for path in checkout.root.iterdir()) == [*names, "known"]


def test_a_reader_of_the_old_file_never_sees_a_part_of_the_new(recorded):
    path = recorded.root / "known.json"
    before = path.read_text()
    with path.open() as reader:
        recorded.write({"src/a.c": function(TEN)})
        recorded.run("src/a.c", "--write-baseline", path)
        assert reader.read() == before != path.read_text()


@pytest.mark.parametrize("option", ["--baseline", "--write-baseline"])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"format": "scev-baseline", "version": 3}', "format version 3"),
        ('{"format": "scev-baseline", "version": 1, "findings": [{}]}', "is damaged"),
        (function(TEN), "is no baseline"),
    ],
)
def test_another_file_is_refused_and_left_alone(recorded, option, text, cause):
    recorded.write({"other": text})
    done = recorded.run(option, "other", "src/a.c")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert (recorded.root / "other").read_text() == text


def test_a_missing_baseline_is_an_error(recorded):
    done = recorded.run("src/a.c", "--baseline", "absent")
    assert done.returncode == 2
    assert "cannot open the baseline absent" in done.stderr
