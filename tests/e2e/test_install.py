"""The tree that `cmake --install` gives, after it has been moved."""

import json
import os
import pty
import re
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import BIN, PATIENCE
from tests.support.daemon import wait_for

pytestmark = pytest.mark.skipif(
    "SCEVD_SANITIZED" in os.environ, reason="an instrumented build is not for installing"
)

ROOT = Path(__file__).parents[2]
KERNEL = """\
#include <stddef.h>
#include <stdio.h>
void greet(void) { for (size_t i = 0; i < 37; i++) puts("hello"); }
"""


def output(*command, **options):
    return subprocess.check_output(command, text=True, timeout=PATIENCE, **options)


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    output("cmake", "--install", BIN.parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved thère")


@pytest.fixture
def project(tmp_path):
    (tmp_path / "kernel.c").write_text(KERNEL)
    return tmp_path


def test_a_link_to_scev_starts_the_trees_daemon_and_compiles_c(tree, project, scev):
    link = project / "scev"
    link.symlink_to(tree / "bin/scev")
    assert "× 37" in output(link, "loops", "kernel.c", cwd=project, env=scev.env)
    status = json.loads(output(link, "status", "--json", env=scev.env))
    assert Path(f"/proc/{status['pid']}/exe").readlink() == tree / "bin/scevd"


def test_everything_has_cmakes_version(tree):
    version = re.search(r"project\(scevd VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    for program in ("scev", "scevd"):
        assert output(tree / "bin" / program, "--version").startswith(f"{program} {version} (LLVM ")
    for manifest in ("package.json", "package-lock.json"):
        assert json.loads((ROOT / "clients/vscode" / manifest).read_text())["version"] == version
    assert runpy.run_path(ROOT / "clients/python/scevd/_version.py")["__version__"] == version


@pytest.mark.parametrize("program", ["scev", "scevd"])
def test_a_man_page_holds_every_word_of_the_help(tree, program):
    path = tree / "bin" / program
    helps = [output(path, "--help")]
    commands = re.findall(r"^  (\S+)", helps[0].partition("Subcommands:")[2], re.MULTILINE)
    helps += [output(path, command, "--help") for command in commands]
    page = subprocess.run(
        ["man", "--warnings", "-M", tree / "share/man", program],
        env={**os.environ, "MANWIDTH": "1000", "LC_ALL": "C.UTF-8"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert page.stderr == ""

    def words(text):
        return set(re.findall(r"[-\w]+", text))

    assert words(" ".join(helps)) - words(page.stdout) <= {"Usage", "Options", "Subcommands"}


def complete_in_terminal(shell, setup, line, folder):
    """Type `line` and Tab into an interactive shell, and return the command that then runs."""
    program = line.split()[0]
    record = f'{program}() {{ echo {program} "$@" >ran; }}'
    keyboard, terminal = pty.openpty()
    with os.fdopen(keyboard, "wb", buffering=0) as keys, os.fdopen(terminal, "wb") as tty:
        keys.write(f"{setup}; {record}\n{line}\t\nexit\n".encode())
        subprocess.run(
            ["setsid", "--ctty", "--wait", *shell],
            stdin=tty,
            stdout=tty,
            stderr=tty,
            cwd=folder,
            env={"PATH": os.defpath, "HOME": folder, "TERM": "dumb", "LC_ALL": "C.UTF-8"},
            timeout=PATIENCE,
            check=True,
        )
    return (folder / "ran").read_text().strip()


def complete(shell, line, folder):
    """What `line` becomes on Tab, with the scripts in `folder/share`."""
    program = line.split()[0]
    if shell == "bash":
        setup = f"source share/bash-completion/completions/{program}"
        return complete_in_terminal(["bash", "--norc"], setup, line, folder)
    if shell == "zsh":
        setup = "fpath+=$PWD/share/zsh/vendor-completions; autoload compinit; compinit -uD"
        return complete_in_terminal(["zsh", "-f"], setup, line, folder)
    script = f"source share/fish/vendor_completions.d/{program}.fish; complete -C '{line}'"
    offers = output("fish", "--no-config", "-c", script, cwd=folder).splitlines()
    return " ".join(line.split()[:-1] + [offer.split("\t")[0] for offer in offers])


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("scev exit-v", "scev exit-values"),
        ("scev cost --bud", "scev cost --budget"),
        ("scev loops --json kern", "scev loops --json kernel.c"),
        ("scevd --cache-m", "scevd --cache-memory"),
        ("scevd --log-file kern", "scevd --log-file kernel.c"),
    ],
)
def test_tab_completes(tree, project, shell, typed, completed):
    (project / "share").symlink_to(tree / "share")
    assert complete(shell, typed, project) == completed


def test_the_manual_links_to_installed_editor_setups(tree):
    page = tree / "share/doc/scevd/docs/editors.md"
    links = re.findall(r"\]\((\.\./clients/(?:emacs|helix|neovim)/[^)]+)\)", page.read_text())
    assert links
    assert [link for link in links if not (page.parent / link).is_file()] == []


def test_the_services_command_serves_with_its_credential(tree, project, scev):
    unit = (tree / "lib/systemd/system/scevd.service").read_text()
    command = re.search(r"^ExecStart=(.*)", unit, re.MULTILINE)[1]
    token, log = project / "scevd_token", project / "log"
    token.write_text(os.urandom(32).hex() + "\n")
    environment = {
        "PATH": tree / "bin",
        "CREDENTIALS_DIRECTORY": project,
        "SCEVD_OPTIONS": "--listen 0",
    }
    with log.open("wb") as errors:
        service = subprocess.Popen(
            ["/bin/sh", "-c", f"exec {command}"], env=environment, stderr=errors
        )
    try:
        wait_for(lambda: service.poll() is not None or "listening on" in log.read_text())
        assert service.poll() is None, log.read_text()
        address = re.search(r"listening on (\S+:\d+)", log.read_text())[1]
        done = scev("loops", project / "kernel.c", "--server", address, "--token-file", token)
        assert "× 37" in done.stdout, done.stderr
    finally:
        service.terminate()
        service.wait(PATIENCE)


@pytest.mark.parametrize(
    ("script", "action", "call"),
    [
        ("postinst", "configure", "try-restart scevd.service"),
        ("prerm", "remove", "disable --now scevd.service"),
        ("prerm", "upgrade", ""),
    ],
)
def test_the_deb_restarts_or_stops_its_service(script, action, call):
    text = (ROOT / "clients/packaging/debian" / script).read_text()
    under_systemd = 'systemctl() { echo "$*"; }\n' + text.replace("/run/systemd/system", "/")
    calls = output("sh", "-c", under_systemd, script, action).splitlines()
    assert [it for it in calls if "scevd" in it] == [call] * bool(call)


def test_on_another_distribution_dev_says_what_it_needs_and_takes_the_llvm_it_is_given(tmp_path):
    shutil.copy(ROOT / "dev", tmp_path)
    llvm = tmp_path / "llvm"
    (llvm / "bin").mkdir(parents=True)
    (llvm / "bin/cmake").write_text('#!/bin/sh\necho "$@" >&2; exit 1\n')
    (llvm / "bin/cmake").chmod(0o755)
    env = {"PATH": f"{llvm}/bin:/usr/bin", "SCEVD_LLVM": str(llvm), "SCEVD_OS_RELEASE": os.devnull}

    def run():
        done = subprocess.run([tmp_path / "dev", "run"], env=env, capture_output=True, check=False)
        assert (done.returncode, b"LLVM and Clang 22" in done.stderr) == (2, True)
        return done.stderr.decode()

    assert f"there is no {llvm}/bin/clang++" in run()
    (llvm / "bin/clang++").symlink_to("cmake")
    assert f"-DLLVM_ROOT={llvm} " in run()


@pytest.mark.parametrize(("header", "package"), [("stdio.h", "libc6-dev"), ("vector", "g++")])
def test_a_missing_standard_header_names_its_package(scev, tmp_path, header, package):
    (tmp_path / "a.cpp").write_text(f"#include <{header}>\n")
    assert f"install {package}" in scev("loops", tmp_path / "a.cpp", "--", "-nostdinc").stderr
