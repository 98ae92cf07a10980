"""Runs the commands of the README and docs/guides, in a copy of docs/examples."""

import os
import re
import shutil
import subprocess

import pytest

from tests.support import BIN, PATIENCE, ROOT

GUIDES = [ROOT / "README.md", *sorted((ROOT / "docs/guides").glob("*.md"))]


def pattern_of(shown):
    """`…` stands for anything, and spaces for any number of them."""
    parts = (r"\s+".join(map(re.escape, part.split())) for part in shown.split("…"))
    return r"\s*" + r".*?".join(parts) + r"\s*"


@pytest.mark.parametrize("guide", GUIDES, ids=lambda it: it.stem)
def test_a_guide_shows_what_its_commands_print(guide, scev, tmp_path):
    page = guide.read_text()
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    folder = tmp_path / re.search(r"`(docs/examples[\w/]*)`", page)[1]
    env = {**scev.env, "PATH": f"{BIN}:{os.environ['PATH']}"}
    commands = 0
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if language == "toml":
            (folder / "scevd.toml").write_text(block)
        for step in block.split("$ ")[1:] if language == "console" else []:
            command, _, shown = step.partition("\n")
            done = subprocess.run(
                ["bash", "-c", command],
                cwd=folder,
                env=env,
                capture_output=True,
                text=True,
                timeout=PATIENCE,
                check=False,
            )
            assert done.returncode == (": failed: " in shown), done.stderr
            assert re.fullmatch(pattern_of(shown), done.stdout, re.DOTALL), done.stdout
            commands += 1
    assert commands >= 2
