"""Clocks, memory readings, and a client light enough not to hide what it times."""

import contextlib
import json
import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from tests.support import BIN
from tests.support.client import frame

Json = dict[str, Any]


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def percentile(samples: Sequence[float], share: float) -> float:
    return sorted(samples)[min(len(samples) - 1, int(len(samples) * share))]


def run(command: Sequence[object], env: dict[str, str] | None = None) -> tuple[float, int]:
    """Run a command to its end, and return its wall time and its peak resident bytes."""
    quiet = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)]
    words = [str(word) for word in command]
    start = time.perf_counter()
    pid = os.posix_spawnp(words[0], words, env or os.environ, file_actions=quiet)
    _, status, usage = os.wait4(pid, 0)
    elapsed = time.perf_counter() - start
    if status != 0:
        raise RuntimeError(f"failed: {' '.join(words)}")
    return elapsed, usage.ru_maxrss * 1024


def peak_memory(pids: Sequence[int]) -> int:
    """The processes' peak resident bytes added up, with the pages that they share counted once."""

    def kilobytes(pid: int, file: str, field: str) -> int:
        lines = Path(f"/proc/{pid}/{file}").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field))

    return 1024 * sum(
        kilobytes(pid, "status", "VmHWM:")
        - kilobytes(pid, "smaps_rollup", "Rss:")
        + kilobytes(pid, "smaps_rollup", "Pss:")
        for pid in pids
    )


def encode(method: str, params: Json | None = None, *, request: bool = True) -> bytes:
    message = {"jsonrpc": "2.0", "method": method, "params": params or {}}
    return frame(json.dumps({**message, "id": 1} if request else message).encode())


class Wire:
    """One request at a time, with no thread between the clock and the daemon."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes], token: str | None = None) -> None:
        self.reader, self.writer = reader, writer
        self.ask("initialize", {"capabilities": {}, "initializationOptions": {"token": token}})

    def exchange(self, messages: bytes) -> bytes:
        """Send messages, of which the last is a request, and return its reply undecoded."""
        self.send(messages)
        return self.receive()

    def send(self, messages: bytes) -> None:
        self.writer.write(messages)
        self.writer.flush()

    def receive(self) -> bytes:
        while True:
            length = int(self.reader.readline().split()[1])
            self.reader.readline()
            body = self.reader.read(length)
            if b'"method":' not in body[:64]:
                return body

    def timed(self, messages: bytes) -> tuple[float, Json]:
        start = time.perf_counter()
        reply = self.exchange(messages)
        elapsed = time.perf_counter() - start
        return elapsed, checked(reply)

    def attempt(self, method: str, params: Json) -> tuple[float, Json]:
        """The time and the whole reply, which may be an error or have problems."""
        start = time.perf_counter()
        reply = self.exchange(encode(method, params))
        return time.perf_counter() - start, json.loads(reply)

    def ask(self, method: str, params: Json | None = None) -> Json:
        return checked(self.exchange(encode(method, params)))

    def pids(self) -> list[int]:
        stats = self.ask("scev/stats")
        return [stats["pid"], *(worker["pid"] for worker in stats["workers"])]


def checked(reply: bytes) -> Json:
    """The result. A fast error or a fast problem must not pass for a fast answer."""
    message = json.loads(reply)
    if "error" in message or message["result"].get("problems"):
        raise RuntimeError(f"no clean answer: {reply[-400:]!r}")
    result: Json = message["result"]
    return result


@contextlib.contextmanager
def cold_daemon() -> Iterator[Wire]:
    """A daemon on pipes, which needs no waiting for a socket."""
    command = [BIN / "scevd", "--stdio"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
        try:
            yield Wire(process.stdout, process.stdin)
        finally:
            process.terminate()


@contextlib.contextmanager
def connection(path: Path) -> Iterator[Wire]:
    with socket.socket(socket.AF_UNIX) as link:
        link.connect(str(path))
        with link.makefile("rb") as reader, link.makefile("wb") as writer:
            yield Wire(reader, writer)
