"""SARIF, the terminal, and the commands of docs/audit.md."""

import json
import os
import pty
import re
import shutil
import subprocess

from tests.e2e.audit.checkout import OPEN, TEN, function
from tests.support import BIN, PATIENCE, ROOT

PAGE = (ROOT / "docs/audit.md").read_text()


def sarif(checkout, *arguments, status):
    done = checkout.run("--format", "sarif", *arguments)
    assert done.returncode == status, done.stderr
    log = json.loads(done.stdout)
    assert log["version"] == "2.1.0"
    (run,) = log["runs"]
    for result in run["results"]:
        assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
    return run


def test_a_sarif_result_has_a_uri_and_utf16_columns(checkout):
    checkout.write({"a b/é#.c": function(TEN, "/* 😀 */ " + OPEN)})
    run = sarif(checkout, "a b/é#.c", status=1)
    (result,) = run["results"]
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"] == {"uri": "a%20b/%C3%A9%23.c", "uriBaseId": "SRCROOT"}
    assert run["originalUriBaseIds"]["SRCROOT"]["uri"] == checkout.root.as_uri() + "/"
    assert run["columnKind"] == "utf16CodeUnits"
    assert (place["region"]["startLine"], place["region"]["startColumn"]) == (4, 12)
    assert run["invocations"][0]["executionSuccessful"]


def test_sarif_evidence_has_every_status_and_users_text_stays_text(checkout):
    reason = "see [this](1) {0}"
    checkout.write(
        {"a.c": function(TEN, "// scevd: bound 3", OPEN, f"// scevd: accept {reason}", OPEN, OPEN)}
    )
    checkout.run("a.c", "--write-baseline", "known")
    checkout.write({"b.c": function(OPEN, OPEN)})
    results = sarif(checkout, "a.c", "b.c", "--all", "--baseline", "known", status=1)["results"]
    assert [(r["kind"], r["level"], r.get("baselineState")) for r in results] == [
        ("pass", "none", "unchanged"),
        ("informational", "none", "unchanged"),
        ("fail", "error", "unchanged"),
        ("fail", "error", "unchanged"),
        ("fail", "error", "new"),
        ("fail", "error", "new"),
    ]
    assert [r["suppressions"] for r in results[1:3]] == [
        [],
        [{"kind": "inSource", "justification": reason}],
    ]
    assert results[2]["message"]["text"].endswith(r"see \[this\](1) {{0}}")
    assert results[4]["partialFingerprints"] != results[5]["partialFingerprints"]


def test_sarif_tells_of_problems_and_skipped_files(checkout):
    checkout.write({"a.c": "broken", "b.s": "nop"})
    (invocation,) = sarif(checkout, "a.c", "b.s", status=2)["invocations"]
    assert not invocation["executionSuccessful"]
    assert [note["level"] for note in invocation["toolExecutionNotifications"]] == ["error", "note"]


def test_a_reason_cannot_drive_the_terminal(checkout):
    checkout.write({"a.c": function("// scevd: accept \x1b[2Jgone", OPEN)})
    assert "Reason given: \\1B[2Jgone\n" in checkout.run("a.c", "--all").stdout


def test_a_terminal_shows_progress(checkout):
    # Progress is shown after a moment, so the second file takes seconds to compile.
    checkout.write({"a.c": function(TEN), "b.cpp": '#include <regex>\nstd::regex one("1");\n'})
    reader, terminal = pty.openpty()
    with os.fdopen(reader, "rb", buffering=0) as screen, os.fdopen(terminal, "wb") as tty:
        env = {**checkout.scev.env, "TERM": "xterm"}
        checkout.run("a.c", "b.cpp", capture_output=False, stderr=tty, env=env)
        os.write(terminal, b"\0")
        shown = b""
        while not shown.endswith(b"\0"):
            shown += screen.read(4096)
    assert b"50%  1/2 files" in shown


def shell(checkout, command, **variables):
    env = {**checkout.scev.env, "PATH": f"{BIN}:{os.environ['PATH']}", **variables}
    return subprocess.run(
        ["bash", "-ec", command],
        cwd=checkout.root,
        env=env,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=False,
    )


def test_the_pages_example(checkout):
    checkout.write({"uart.c": re.search(r"```c\n(.*?)```", PAGE, re.DOTALL)[1]})
    command, output = re.search(r"```console\n\$ (.*?)\n(.*?)```", PAGE, re.DOTALL).groups()
    assert shell(checkout, command).stdout == output


def test_the_pages_ci_job(checkout):
    (record,) = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
    job = re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1]
    script = "\n".join(re.findall(r"^    - (.*)", job, re.MULTILINE))
    total = re.search(r"parallel: (\d+)", job)[1]
    project = (
        "cmake_minimum_required(VERSION 3.20)\nproject(p C)\nadd_library(p a.c b.c vendor/c.c)\n"
    )
    checkout.write(
        {
            "CMakeLists.txt": project,
            "a.c": function(OPEN),
            "b.c": function(TEN),
            "vendor/c.c": function(OPEN),
        }
    )
    assert shell(checkout, script.splitlines()[0] + "\n" + record).returncode == 0
    checkout.write({"b.c": function(OPEN)})
    shutil.rmtree(checkout.root / "build")

    statuses, results = [], []
    for index in range(1, int(total) + 1):
        statuses.append(
            shell(checkout, script, CI_NODE_INDEX=str(index), CI_NODE_TOTAL=total).returncode
        )
        results += json.loads((checkout.root / "audit.json").read_text())
    assert sorted(statuses) == [0, 0, 0, 1]
    assert [r["location"] for r in results] == [{"path": "b.c", "lines": {"begin": 3}}]


def test_ci_systems_get_paths_from_the_repository_and_fingerprints_that_survive_edits(checkout):
    def marks():
        arguments = ("../src/a.c", "--format")
        issues = json.loads(checkout.run(*arguments, "gitlab", within="build").stdout)
        (run,) = json.loads(checkout.run(*arguments, "sarif", within="build").stdout)["runs"]
        assert all(
            x["help"]["text"] and x["fullDescription"] for x in run["tool"]["driver"]["rules"]
        )
        assert {(x["check_name"], x["severity"]) for x in issues} == {("unbounded", "major")}
        return {(x["location"]["path"], x["fingerprint"]) for x in issues} | {
            (
                x["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
                x["partialFingerprints"]["primaryLocationLineHash"],
            )
            for x in run["results"]
        }

    checkout.write({".git/HEAD": "", "build/log": "", "src/a.c": function(OPEN, OPEN)})
    before = marks()
    assert [path for path, _ in before] == ["src/a.c"] * 4
    checkout.write({"src/a.c": function(TEN, OPEN, "", OPEN)})
    assert marks() == before
