"""Finds or starts the user's daemon, by the rules that `scev` follows (protocol/endpoint.h)."""

from __future__ import annotations

import contextlib
import importlib.metadata
import os
import shutil
import socket
import stat
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from typing import IO

from ._rpc import Connection
from ._session import PROMPTLY, Session
from .errors import ConnectError, Disconnected, StartError

_IDLE_SECONDS = "1800"
_SOCKET_TAKEN_STATUS = 3
_POLL_SECONDS = 0.002
# How long the winner of a race to start gets, before we try again ourselves.
_RESPAWN_SECONDS = 0.05


def default_socket() -> Path:
    if chosen := os.environ.get("SCEVD_SOCKET"):
        return Path(chosen)
    runtime = os.environ.get("XDG_RUNTIME_DIR")
    folder = Path(runtime, "scevd") if runtime else Path(f"/tmp/scevd-{os.geteuid()}")
    try:
        with contextlib.suppress(FileExistsError):
            folder.mkdir(mode=0o700)
        status = folder.lstat()
    except OSError as error:
        raise ConnectError(f"cannot create {folder}: {error.strerror}") from error
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.geteuid() or status.st_mode & 0o077:
        raise ConnectError(
            f"{folder} is not a folder that only you can open; remove it, or set SCEVD_SOCKET"
        )
    return folder / "scevd.sock"


def _packaged_program() -> str | None:
    """The `scevd` that the wheel for a platform installs with this package."""
    folder = Path(__file__).parents[1]
    if (folder / "libexec/scevd").is_dir():  # After `pip install --target`.
        return shutil.which(str(folder / "bin/scevd"))
    for package in importlib.metadata.distributions(name="scevd", path=[str(folder)]):
        for file in package.files or ():
            if file.match("bin/scevd"):
                return shutil.which(str(file.locate()))
    return None


def find_program(chosen: str | os.PathLike[str] | None) -> Path | None:
    """The real `scevd`, beside which its worker lies. One that the user names must exist."""
    name = os.fspath(chosen) if chosen else os.environ.get("SCEVD_PROGRAM")
    found = shutil.which(name or _packaged_program() or "scevd")
    if name and not found:
        raise StartError(f"{name} is not a program that can be run")
    return Path(found).resolve() if found else None


def find_or_start(path: Path, program: Path | None, timeout: float) -> Session:
    started: subprocess.Popen[bytes] | None = None
    next_start = time.monotonic()
    deadline = next_start + PROMPTLY
    with tempfile.TemporaryFile() as errors:
        while time.monotonic() < deadline:
            if found := _find(path, timeout):
                # With no daemon of our own to put in its place, any build will do.
                if program is None or found.server.build == _build_id(program.parent):
                    return found
                with contextlib.suppress(Disconnected):
                    found.stop_daemon()
            if program is None:
                raise StartError(
                    f"no daemon listens on {path}, and there is no scevd on PATH to start; "
                    "install it, or name it with program= or SCEVD_PROGRAM"
                )
            if started and started.returncode is not None:
                _check_end(started.returncode, errors)
                started = None
            if not started and time.monotonic() >= next_start:
                started = _start(program, path, errors)
                next_start = time.monotonic() + _RESPAWN_SECONDS
            time.sleep(_POLL_SECONDS)
    raise StartError(f"no daemon of this build answered on {path} in {PROMPTLY:g} s")


def _find(path: Path, timeout: float) -> Session | None:
    peer = socket.socket(socket.AF_UNIX)
    try:
        peer.connect(str(path))
    except OSError as error:
        peer.close()
        if isinstance(error, (FileNotFoundError, ConnectionRefusedError)):
            return None
        raise ConnectError(f"cannot connect to {path}: {error.strerror or error}") from error
    try:
        return Session(Connection(peer, f"the daemon on {path}"), timeout)
    except Disconnected:
        return None  # It was just leaving.


def _build_id(folder: Path) -> str:
    def stamp(name: str) -> str:
        try:
            status = (folder / name).stat()
        except OSError:
            return "0-0.0"
        seconds, nanoseconds = divmod(status.st_mtime_ns, 10**9)
        return f"{status.st_size}-{seconds}.{nanoseconds}"

    return f"{stamp('scevd')}+{stamp('scevd-worker')}"


def _log_options() -> list[str]:
    """Empty if the log cannot be written."""
    state = Path(os.environ.get("XDG_STATE_HOME", ""))
    if not state.is_absolute():
        state = Path(os.environ.get("HOME", ""), ".local/state")
    log = state / "scevd" / "scevd.log"
    if log.is_absolute():
        with contextlib.suppress(OSError):
            log.parent.mkdir(parents=True, exist_ok=True)
            log.open("a").close()
            return ["--log-file", str(log)]
    return []


def _start(program: Path, path: Path, errors: IO[bytes]) -> subprocess.Popen[bytes]:
    """In its own session, holding no pipe or folder of ours."""
    options = ["--socket", str(path.absolute()), "--idle-timeout", _IDLE_SECONDS, *_log_options()]
    try:
        process = subprocess.Popen(
            [str(program), *options],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            cwd="/",
            start_new_session=True,
        )
    except OSError as error:
        raise StartError(f"cannot start {program}: {error.strerror}") from error
    threading.Thread(target=process.wait, daemon=True).start()  # Leaves no zombie.
    return process


def _check_end(status: int, errors: IO[bytes]) -> None:
    if status not in (0, _SOCKET_TAKEN_STATUS):
        errors.seek(0)
        end = f"signal {-status}" if status < 0 else f"exit status {status}"
        said = errors.read().decode(errors="replace")
        raise StartError(f"the daemon did not start ({end})\n{said}".strip())
