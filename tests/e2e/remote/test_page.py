"""The examples of docs/remote.md, run in order in one shell."""

import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys

import pytest

from tests.support import BIN, PATIENCE, ROOT

PAGE_PORT = "7878"
# The reader's own pause, between starting the daemon and asking it.
AWAIT_DAEMON = "until grep -q 'listening on' errors; do kill -0 $!; sleep 0.02; done\n"


@pytest.fixture
def port():
    """It stays bound, so that no other test's connection is given it."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield str(holder.getsockname()[1])


def script_of(examples):
    """Each example leaves its output in a file named by its number."""
    script = ""
    for number, (language, code) in enumerate(examples):
        command = code if language == "sh" else shlex.join([sys.executable, "-c", code]) + "\n"
        script += f"{{\n{command}}} > {number}.out\n"
        script += AWAIT_DAEMON if code.endswith("&\n") else ""
    return script


def test_examples(tmp_path, port):
    page = (ROOT / "docs" / "remote.md").read_text().replace(PAGE_PORT, port)
    examples = re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    folder = shutil.copytree(ROOT / "docs" / "examples", tmp_path / "examples")
    stand_in = tmp_path / "ssh"
    stand_in.write_text('#!/bin/sh\nshift\nexec "$@"\n')
    stand_in.chmod(0o755)
    env = {
        **os.environ,
        "PATH": f"{tmp_path}:{BIN}:{os.environ['PATH']}",
        "PYTHONPATH": str(ROOT / "clients" / "python"),
        "SCEVD_SOCKET": str(tmp_path / "unused"),
    }
    command = ["bash", "-eo", "pipefail", "-c", "trap 'kill $!' EXIT\n" + script_of(examples)]
    with (
        (folder / "errors").open("w") as errors,
        subprocess.Popen(command, cwd=folder, env=env, stderr=errors, process_group=0) as shell,
    ):
        try:
            shell.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            os.killpg(shell.pid, signal.SIGKILL)
    assert shell.returncode == 0, (folder / "errors").read_text()

    ssh, _, scev, python = ((folder / f"{n}.out").read_text() for n in range(len(examples)))
    assert '"serverInfo"' in ssh
    assert re.search(r"samples\.c:2 .* × 100\n", scev)
    assert re.search(r"loops\.ll:9 .* × 100 ", scev)
    assert re.search(r"^clear .*100", python, re.MULTILINE)
    assert not (tmp_path / "unused").exists(), "a local daemon answered"
