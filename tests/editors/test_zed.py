"""Zed, set up by clients/zed, on a virtual display and beside clangd.

Zed draws only pixels, so it is judged by what it asks each server and what it is told.
"""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from io import BytesIO

import pytest

from tests.support import PATIENCE, ROOT
from tests.support.client import read_message

SOURCE = """void clear(int *a) {
  for (int i = 0; i < 100; i++)
    a[i] = 0;
}
"""
OFFLINE = {
    "auto_install_extensions": {"html": False},
    "auto_update": False,
    "disable_ai": True,
    "telemetry": {"diagnostics": False, "metrics": False},
}
UNATTENDED = {"cursor_blink": False, "session": {"trust_all_worktrees": True}}


class Recorder:
    """A script in the folder that stands in for a server on PATH, and keeps what passes."""

    def __init__(self, name, folder):
        self.script = folder / name
        server = shlex.quote(shutil.which(name))
        self.script.write_text(f'#!/bin/sh\ntee "$0.in" | {server} "$@" | tee "$0.out"\n')
        self.script.chmod(0o755)

    def _messages(self, suffix):
        # The server may not have started, and its last message may be half written.
        with suppress(FileNotFoundError, ConnectionError, ValueError):
            stream = BytesIO(self.script.with_suffix(suffix).read_bytes())
            while message := read_message(stream):
                yield message

    def answers(self, method):
        asked = {m["id"] for m in self._messages(".in") if m.get("method") == method}
        return [m["result"] for m in self._messages(".out") if m.get("result") and m["id"] in asked]

    def wait_for(self, method, text):
        deadline = time.monotonic() + PATIENCE
        while text not in (answers := json.dumps(self.answers(method), ensure_ascii=False)):
            assert time.monotonic() < deadline, f"no answer to {method} has {text!r}: {answers}"
            time.sleep(0.3)


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@pytest.fixture
def zed(editor):
    """The editor itself. bin/zed would start it in the background, out of our reach."""
    return editor("zed").resolve().parents[1] / "lib/zed/zed-editor"


@pytest.fixture
def display(zed):
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1100x700x24", "-nolisten", "tcp"]
    with running(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{int(server.stdout.readline())}"


def set_up(home, scevd, clangd):
    ours = (ROOT / "clients/zed/settings.json").read_text()
    settings = json.loads(re.sub(r"(?m)^ *//.*", "", ours)) | OFFLINE | UNATTENDED
    settings["lsp"]["clangd"] = {"binary": {"path": str(clangd.script)}}  # Never a download.
    (home / ".config/zed").mkdir(parents=True)
    (home / ".config/zed/settings.json").write_text(json.dumps(settings))
    # Zed takes its PATH from a login shell.
    for profile in (".profile", ".zprofile"):
        (home / profile).write_text(f"PATH={shlex.quote(str(scevd.script.parent))}:$PATH\n")


@pytest.mark.parametrize("name", ["clear.c", "clear.cpp"])
def test_zed(zed, display, tmp_path, name):
    scevd, clangd = Recorder("scevd", tmp_path), Recorder("clangd", tmp_path)
    set_up(tmp_path, scevd, clangd)
    folder = tmp_path / "c++ café"
    folder.mkdir()
    (folder / name).write_text(SOURCE)
    environment = {
        "DISPLAY": display,
        "HOME": str(tmp_path),
        "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}",
        "SCEVD_CACHE_SIZE": "0",
        "VK_ICD_FILENAMES": os.devnull,  # Use OpenGL: Mesa 22's software Vulkan draws nothing.
        "XKB_CONFIG_ROOT": "/usr/share/X11/xkb",
        "ZED_ALLOW_EMULATED_GPU": "1",
        "ZED_ALLOW_ROOT": "true",  # For containers.
    }

    def xdotool(*arguments):
        subprocess.run(["xdotool", *arguments], env=environment, check=True, timeout=PATIENCE)

    with running([zed, folder, folder / name], env=environment):
        # With no window manager, nothing else gives the window the keyboard.
        xdotool("search", "--sync", "--onlyvisible", "--class", "zed", "windowfocus", "--sync")
        scevd.wait_for("textDocument/inlayHint", "× 100")
        xdotool("key", "Down", "Right", "Right", "ctrl+k", "ctrl+i")
        scevd.wait_for("textDocument/hover", "Runs 100 times.")
        xdotool("key", "Escape", "End", *["Left"] * len("; i++)"), "BackSpace", "7")
        scevd.wait_for("textDocument/inlayHint", "× 107")
        xdotool("key", "ctrl+Home", *["Right"] * len("void c"), "ctrl+k", "ctrl+i")
        clangd.wait_for("textDocument/hover", "clear")
