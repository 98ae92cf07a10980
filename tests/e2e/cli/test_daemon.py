"""How `scev` starts, finds, replaces and stops its daemon."""

import json
import os
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support import BIN, CASES, PATIENCE


def daemon_pid(scev, **options):
    return scev.json("call", "scev/stats", **options)["pid"]


def run_copy(scev, folder, *arguments):
    """Run a copy of `scev`, which looks for its daemon in `folder`."""
    command = [shutil.copy(BIN / "scev", folder), *arguments]
    options = {"capture_output": True, "text": True, "timeout": PATIENCE}
    return subprocess.run(command, env=scev.env, check=False, **options)


def test_status_and_stop_start_nothing(scev):
    for command in "status", "stop":
        done = scev(command)
        assert (done.returncode, done.stdout) == (0, f"No daemon is running on {scev.socket}.\n")
    assert scev.json("status")["running"] is False
    assert not scev.socket.exists()


def test_one_daemon_serves_until_it_is_stopped(scev):
    scev.json("loops", CASES / "cost.ll")
    scev.json("loops", CASES / "cost.ll")
    status = scev.json("status")
    assert (status["running"], status["misses"], status["hits"]) == (True, 1, 1)
    assert ["hits", "1"] in [line.split() for line in scev("status").stdout.splitlines()]

    assert scev.json("stop") == {"stopped": True}
    assert scev.json("status")["running"] is False
    assert daemon_pid(scev) != status["pid"]


def test_the_daemon_keeps_nothing_of_its_starter(scev, tmp_path):
    with (tmp_path / "inherited").open("w") as inherited:
        pid = daemon_pid(scev, cwd=tmp_path, pass_fds=[inherited.fileno()])
    process = Path(f"/proc/{pid}")
    assert (process / "cwd").readlink() == Path("/")
    assert os.getsid(pid) == pid
    assert inherited.name not in [os.path.realpath(each) for each in (process / "fd").iterdir()]
    assert b"--idle-timeout\x001800" in (process / "cmdline").read_bytes()


def test_a_stale_socket_is_replaced(scev):
    with socket.socket(socket.AF_UNIX) as stale:
        stale.bind(str(scev.socket))
    assert daemon_pid(scev) > 0


def test_a_relative_socket_is_the_starters(scev):
    env = {**scev.env, "SCEVD_SOCKET": scev.socket.name}
    assert daemon_pid(scev, env=env, cwd=scev.socket.parent) == daemon_pid(scev)


def test_simultaneous_starts_share_one_daemon(scev):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: daemon_pid(scev), range(8)))) == 1


def test_a_daemon_of_another_build_is_replaced(scev, daemon, tmp_path):
    for program in "scevd", "scevd-worker":
        shutil.copy(BIN / program, tmp_path)
    pid = json.loads(run_copy(scev, tmp_path, "call", "scev/stats").stdout)["pid"]
    assert Path(f"/proc/{pid}/exe").readlink() == tmp_path / "scevd"
    assert daemon.process.wait(PATIENCE) == 0


def test_a_missing_daemon_is_named(scev, tmp_path):
    done = run_copy(scev, tmp_path, "call", "scev/stats")
    assert done.returncode == 2
    assert f"cannot start {tmp_path}/scevd: No such file" in done.stderr


def test_a_daemon_that_cannot_start_says_why(scev, tmp_path):
    folder = tmp_path / "absent"
    done = scev("call", "scev/stats", env={**scev.env, "SCEVD_SOCKET": str(folder / "s")})
    assert done.returncode == 2
    assert "the daemon did not start" in done.stderr
    assert "No such file or directory" in done.stderr


def test_a_socket_path_that_is_too_long_is_refused(scev):
    done = scev("status", env={**scev.env, "SCEVD_SOCKET": str(scev.socket) + "x" * 120})
    assert done.returncode == 2
    assert "too long" in done.stderr
