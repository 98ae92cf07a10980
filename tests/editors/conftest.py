import os

import pytest

from tests.support import BIN, ROOT


@pytest.fixture
def editor(monkeypatch):
    """Finds an editor's program by its name, and puts scevd on the PATH that it will inherit."""
    monkeypatch.setenv("PATH", str(BIN), prepend=os.pathsep)

    def find(name):
        program = ROOT / "build/editors/bin" / name
        if not program.exists():
            pytest.skip(f"{name} is not installed: run ./dev test-editors")
        return program

    return find
