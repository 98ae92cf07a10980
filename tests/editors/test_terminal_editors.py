"""Neovim, Helix and Emacs, set up by the files in clients/ and judged by what they draw.

In C++, clangd runs too.
"""

import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.editors.terminal import terminal_running
from tests.support import ROOT

CLIENTS = ROOT / "clients"
CLANGD_IN_NEOVIM = """vim.lsp.config("clangd", { cmd = { "clangd" }, filetypes = { "cpp" } })
vim.lsp.enable("clangd")
"""
CLANGD_IN_EMACS = """(add-hook 'c++-mode-hook #'eglot-ensure)
"""


@dataclass
class Sample:
    """A file with a loop of 100 trips."""

    path: Path
    head: str  # The first such text begins the loop, whose hint is on the same line.
    bound: str  # The first such text ends with the loop's bound, 100.
    constant: str | None = None  # The first such text is a constant, for clangd to describe.


SAMPLES = {
    "llvm": Sample(ROOT / "docs/examples/loops.ll", head="loop:", bound="next, 100"),
    "cpp": Sample(Path(__file__).with_name("signal.cpp"), "for", "i < 100", constant="taps"),
}


@pytest.fixture(params=SAMPLES)
def sample(request):
    return SAMPLES[request.param]


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home folder, so that only our set-up applies."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    for kind in ("config", "cache", "data", "state"):
        monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", str(tmp_path / f".{kind}"))
    return tmp_path


@pytest.fixture
def opened(editor, sample, home):
    """Starts an editor on a copy of the sample, whose path needs escaping in a URI."""
    folder = home / "c++ café"
    folder.mkdir()
    shutil.copy(sample.path, folder)
    return lambda name, *options: terminal_running(
        [editor(name), *options, sample.path.name], folder
    )


def check_count_follows_edit(
    terminal, sample, *, go_to_head, go_to_constant, hover, make_bound_107
):
    terminal.wait_for(sample.head, "× 100")
    if sample.constant:
        terminal.press(*go_to_constant)
        terminal.wait_for("variable", sample.constant, pressing=hover)
    terminal.press(*go_to_head)
    terminal.wait_for("Runs 100 times.", pressing=hover)
    terminal.press(*make_bound_107)
    terminal.wait_for(sample.head, "× 107")
    terminal.press(*go_to_head)
    terminal.wait_for("Runs 107 times.", pressing=hover)
    assert "× 100" not in terminal.screen()


def test_neovim(opened, sample, home):
    shutil.copytree(CLIENTS / "neovim", home / ".config/nvim/plugin")
    (home / ".config/nvim/init.lua").write_text(CLANGD_IN_NEOVIM)
    with opened("nvim") as terminal:
        check_count_follows_edit(
            terminal,
            sample,
            go_to_head=["gg", f"/{sample.head}", "Enter"],
            go_to_constant=["gg", f"/{sample.constant}", "Enter"],
            hover=["l", "h", "K"],  # Moving closes the pop-up, which a second K would enter.
            make_bound_107=[f"/{sample.bound}/e", "Enter", "r7"],
        )


def test_helix(opened, sample, home):
    shutil.copytree(CLIENTS / "helix", home / ".config/helix")
    with opened("hx") as terminal:
        check_count_follows_edit(
            terminal,
            sample,
            go_to_head=["Escape", "gg", f"/{sample.head}", "Enter", "gs"],
            go_to_constant=["Escape", "gg", f"/{sample.constant}", "Enter"],
            hover=["Escape", " k"],
            make_bound_107=["Escape", f"/{sample.bound}", "Enter", "lh", "r7"],
        )


def test_emacs(opened, sample, home):
    ours = "".join(path.read_text() for path in (CLIENTS / "emacs").glob("*.el"))
    (home / ".emacs").write_text(ours + CLANGD_IN_EMACS)
    with opened("emacs", "--no-window-system", "--no-splash") as terminal:
        check_count_follows_edit(
            terminal,
            sample,
            go_to_head=["M-<", "C-s", sample.head, "Enter", "M-m"],
            go_to_constant=["M-<", "C-s", sample.constant, "Enter", "M-b"],
            hover=[],  # ElDoc shows it unasked.
            make_bound_107=["C-s", sample.bound, "Enter", "BSpace", "7"],
        )


def test_neovim_applies_a_quick_fix(editor, home):
    shutil.copytree(CLIENTS / "neovim", home / ".config/nvim/plugin")
    loop = "for (unsigned char i = 0; i < n; i++)"
    (home / "a.c").write_text(f"void clear(int *a, int n) {{\n  {loop}\n    a[i] = 0;\n}}\n")
    with terminal_running([editor("nvim"), "a.c"], home) as terminal:
        terminal.wait_for(loop, "if n ≤ 255")
        terminal.press("j", "gra")
        terminal.wait_for("Widen i to int")
        terminal.press("1", "Enter")
        terminal.wait_for("for (int i = 0; i < n; i++)", "× max(n, 0)")
