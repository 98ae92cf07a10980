import os

import pytest

from tests.support import BIN, ROOT


@pytest.fixture
def editor(monkeypatch, tmp_path_factory):
    """Finds an editor's program by its name, and puts scevd and clangd on the PATH it inherits."""
    tools = tmp_path_factory.mktemp("tools")
    (tools / "clangd").symlink_to("/usr/bin/clangd-22")
    monkeypatch.setenv("PATH", str(tools), prepend=os.pathsep)
    monkeypatch.setenv("PATH", str(BIN), prepend=os.pathsep)

    def find(name):
        program = ROOT / "build/editors/bin" / name
        if not program.exists():
            pytest.skip(f"{name} is not installed: run ./dev test-editors")
        return program

    return find
