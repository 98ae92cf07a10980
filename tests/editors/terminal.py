"""A program on a terminal of its own, driven through tmux."""

import subprocess
import tempfile
import time
from contextlib import contextmanager

from tests.support import PATIENCE


class Terminal:
    def __init__(self, socket):
        self._socket = socket

    def tmux(self, *arguments):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", self._socket, *arguments]
        return subprocess.check_output(command, encoding="utf-8")

    def press(self, *keys):
        """Each is text to type, or tmux's name for a key."""
        for key in keys:
            self.tmux("send-keys", key)
            time.sleep(0.1)  # Escape with a key close behind it would read as Alt and that key.

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def wait_for(self, *texts, pressing=()):
        """Waits until one line shows all the texts, pressing the keys before each look."""
        deadline = time.monotonic() + PATIENCE
        while True:
            self.press(*pressing)
            time.sleep(0.3)
            screen = self.screen()
            if any(all(text in line for text in texts) for line in screen.splitlines()):
                return
            assert time.monotonic() < deadline, f"no line shows {texts}:\n{screen}"


@contextmanager
def terminal_running(command, directory):
    with tempfile.TemporaryDirectory(prefix="scevd-") as folder:  # A socket's path must be short.
        terminal = Terminal(f"{folder}/tmux")
        terminal.tmux("new-session", "-d", "-x120", "-y40", "-c", directory, *command)
        try:
            yield terminal
        finally:
            terminal.tmux("kill-server")
