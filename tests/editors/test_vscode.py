"""The packaged extension, installed in code-server and used through Chromium."""

import json
import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager
from urllib.parse import quote, urlsplit

import pytest

from tests.editors.test_terminal_editors import SAMPLES
from tests.support import PATIENCE, ROOT

PLATFORM_VSIX = os.environ.get("SCEVD_PLATFORM_VSIX")
VSIX = PLATFORM_VSIX or ROOT / "build/scevd.vsix"
DRIVER = ROOT / "clients/vscode/dist/driver.js"
CLANGD_EXTENSION = {
    "name": "clangd",
    "publisher": "test",
    "version": "1.0.0",
    "engines": {"vscode": "^1.82.0"},
    "main": "clangd.js",
    "activationEvents": ["onLanguage:cpp"],
}

USER_SETTINGS = {
    "breadcrumbs.enabled": False,
    "chat.disableAIFeatures": True,
    "editor.hover.above": False,
    "editor.minimap.enabled": False,
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
PRIVATE_AND_OFFLINE = [
    "--bind-addr=127.0.0.1:0",
    "--auth=none",
    "--disable-telemetry",
    "--disable-update-check",
    "--disable-workspace-trust",
    "--disable-proxy",
]


@contextmanager
def code_server(program, home):
    """Yields the address of a code-server that has our extension, and one that starts clangd."""
    folders = [str(program.parent), *os.get_exec_path()]  # The first is for its own node.
    if PLATFORM_VSIX:
        folders = [it for it in folders if not shutil.which("scevd", path=it)]
    environment = {
        "HOME": str(home),
        "PATH": os.pathsep.join(folders),
        "EXTENSIONS_GALLERY": "{}",
        "VSCODE_CLI": "1",  # Keeps this PATH, in place of a login shell's.
    }
    data = home / "data"
    (data / "User").mkdir(parents=True)
    (data / "User/settings.json").write_text(json.dumps(USER_SETTINGS))
    clangd = home / "extensions/test.clangd-1.0.0"
    clangd.mkdir(parents=True)
    (clangd / "package.json").write_text(json.dumps(CLANGD_EXTENSION))
    shutil.copy(DRIVER.with_name("clangd.js"), clangd)
    command = [program, "--user-data-dir", data, "--extensions-dir", home / "extensions"]
    install = [*command, "--install-extension", VSIX]
    subprocess.run(install, env=environment, check=True, timeout=PATIENCE)
    with subprocess.Popen(
        command + PRIVATE_AND_OFFLINE,
        env=environment,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as server:
        try:
            addresses = (re.search(r"listening on (http\S+)", line) for line in server.stdout)
            yield next(filter(None, addresses))[1]
        finally:
            os.killpg(server.pid, signal.SIGKILL)


@pytest.fixture
def workspace(editor, sample, tmp_path, monkeypatch):
    """A folder with the sample, and a scevd of its own that PATH and its settings both name."""
    folder = tmp_path / "project"
    (folder / ".vscode").mkdir(parents=True)
    shutil.copy(sample.path, folder)
    decoy = folder / ".vscode/scevd"
    decoy.write_text('#!/bin/sh\ntouch "$0.ran"\n')
    decoy.chmod(0o755)
    (folder / ".vscode/settings.json").write_text(json.dumps({"scevd.path": str(decoy)}))
    monkeypatch.setenv("PATH", str(decoy.parent), prepend=os.pathsep)
    return folder


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_vscode(editor, sample, workspace, tmp_path):
    with code_server(editor("code-server"), tmp_path) as address:
        file = f"vscode-remote://{urlsplit(address).netloc}{workspace / sample.path.name}"
        payload = json.dumps([["openFile", file]])
        scenario = {
            "url": f"{address}?folder={quote(str(workspace))}&payload={quote(payload)}",
            "head": sample.head,
            "bound": sample.bound,
            "newBound": sample.bound.replace("100", "107"),
            "hint": "× 100",
            "newHint": "× 107",
            "headLine": sample.path.read_text().partition(sample.head)[0].count("\n") + 1,
            "settingsFile": str(workspace / ".vscode/settings.json"),
            "clangdHint": sample.constant and f"{sample.constant}: const int",
            "screenshot": str(ROOT / f"build/vscode{sample.path.suffix}.png"),
        }
        seen = json.loads(subprocess.check_output(["node", DRIVER, json.dumps(scenario)]))

    assert sample.head in seen["line"]
    assert seen["popup"].startswith("Runs 100 times.")
    assert seen["newLine"] == seen["restartedLine"] == seen["line"].replace("100", "107")
    assert seen["lineWithHintsOff"].split() == seen["newLine"].replace("× 107", "").split()
    assert not (workspace / ".vscode/scevd.ran").exists()
