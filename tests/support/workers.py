"""Watching a daemon's workers from outside."""

import contextlib
import os
import signal
from pathlib import Path

from tests.support.daemon import wait_for


def processor_seconds(pid):
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return 0


def busy_workers(daemon, count=1, *, besides=()):
    """Wait until `count` workers have computed for longer than starting takes."""

    def enough():
        pids = [pid for pid in daemon.workers() if pid not in besides]
        busy = [pid for pid in pids if processor_seconds(pid) > 0.2]
        return busy if len(busy) >= count else None

    return wait_for(enough)


def suspend(pid):
    """Return once all its threads have stopped, which a signal does not wait for."""
    os.kill(pid, signal.SIGSTOP)
    threads = list(Path(f"/proc/{pid}/task").glob("*/status"))
    wait_for(lambda: all("(stopped)" in status.read_text() for status in threads))
