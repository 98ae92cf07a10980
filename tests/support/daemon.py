"""Private daemons, and the command line run against them."""

import contextlib
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from tests.support import BIN, PATIENCE
from tests.support.client import Client


def wait_for(condition):
    """Return the first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still false: {condition}")
        time.sleep(0.005)
    return value


@contextlib.contextmanager
def private_socket():
    """A socket's path, which must be short. Whichever daemon has it in the end is stopped."""
    with tempfile.TemporaryDirectory(prefix="scevd-", ignore_cleanup_errors=True) as folder:
        path = Path(folder) / "socket"
        try:
            yield path
        finally:
            with contextlib.suppress(OSError), Client.connect(path) as client:
                client.initialize()
                client.request("scev/stop")


class DaemonProcess:
    """A running scevd, and the connections made to it. `_await_start` returns once it listens."""

    def __init__(self, command, **popen):
        self.process = subprocess.Popen([BIN / "scevd", *command], **popen)
        self._clients = []

    def __enter__(self):
        try:
            self._await_start()
        except BaseException:
            self.process.kill()
            raise
        return self

    def __exit__(self, *_):
        for client in self._clients:
            client.close()
        self.process.terminate()
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()


class Daemon(DaemonProcess):
    """A `scevd --socket` process."""

    def __init__(self, socket, *arguments):
        self.socket = socket
        super().__init__(["--socket", socket, *arguments])

    def _await_start(self):
        wait_for(self._try_to_connect).close()

    def connect(self, capabilities=None, *, initialize=True):
        client = Client.connect(self.socket)
        self._clients.append(client)
        if initialize:
            client.initialize(capabilities)
        return client

    def workers(self):
        """The process ids of this daemon's workers."""
        lists = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        return [int(pid) for children in lists for pid in children.read_text().split()]

    def _try_to_connect(self):
        assert self.process.poll() is None, "the daemon exited"
        with contextlib.suppress(FileNotFoundError, ConnectionRefusedError):
            return Client.connect(self.socket)
        return None


class Scev:
    """Runs `scev` with a socket of its own."""

    def __init__(self, socket):
        self.socket = socket
        self.env = {**os.environ, "SCEVD_SOCKET": str(socket)}

    def __call__(self, *arguments, **options):
        """Return the finished process. `options` are those of `subprocess.run`."""
        defaults = {"capture_output": True, "text": True, "timeout": PATIENCE, "env": self.env}
        command = [BIN / "scev", *map(str, arguments)]
        return subprocess.run(command, check=False, **{**defaults, **options})

    def json(self, *arguments, status=0, **options):
        """Return the `--json` output of a command that must exit with `status`."""
        done = self(arguments[0], "--json", *arguments[1:], **options)
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout)
