"""A JSON-RPC client in LSP framing, safe to share between threads."""

import contextlib
import itertools
import json
import socket
import subprocess
import threading
from concurrent.futures import Future

from tests.support import BIN, PATIENCE
from tests.support.document import Document, OpenDocument


class RpcError(Exception):
    """An error reply."""

    def __init__(self, error):
        super().__init__(f"{error['code']}: {error['message']}")
        self.code = error["code"]
        self.message = error["message"]


class Reply(Future):
    """The reply to a request in flight."""

    def __init__(self, request_id):
        super().__init__()
        self.id = request_id

    def result(self, timeout=PATIENCE):
        return super().result(timeout)


def frame(body):
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def read_message(stream):
    """Return the next message, or None at the end. Anything but a frame is an error."""
    headers = {}
    while (line := stream.readline()) != b"\r\n":
        if not line and not headers:
            return None
        name, _, value = line.partition(b": ")
        if name not in (b"Content-Length", b"Content-Type"):
            raise ConnectionError(f"not a header: {line!r}")
        headers[name] = value
    return json.loads(stream.read(int(headers[b"Content-Length"])))


class Client:
    """One connection.

    `inbox` collects what no request waits for: notifications, the server's own requests, and
    replies with an id that is null, unknown or already answered. The server's requests get what
    `results` has for their method, or null.
    """

    def __init__(self, reader, write, hang_up, process=None):
        self.process = process
        self.inbox = []
        self.results = {}
        self.encoding = "utf-16"
        self._write = write
        self._hang_up = hang_up
        self._ids = itertools.count(1)
        self._pending = {}
        self._ended = None
        self._writing = threading.Lock()
        self._changed = threading.Condition()
        self._reader = threading.Thread(target=self._read, args=(reader,), daemon=True)
        self._reader.start()

    @classmethod
    def connect(cls, path):
        link = socket.socket(socket.AF_UNIX)
        try:
            link.connect(str(path))
        except OSError:
            link.close()
            raise
        return cls.over(link)

    @classmethod
    def over(cls, link):
        """Take over a connected socket."""

        def hang_up():
            with link, contextlib.suppress(OSError):
                link.shutdown(socket.SHUT_RDWR)

        return cls(link.makefile("rb"), link.sendall, hang_up)

    @classmethod
    def stdio(cls, *arguments, **popen):
        """Start a daemon of its own, on pipes."""
        command = [BIN / "scevd", "--stdio", *arguments]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **popen)

        def write(data):
            process.stdin.write(data)
            process.stdin.flush()

        def hang_up():
            with contextlib.suppress(BrokenPipeError):
                process.stdin.close()
            try:
                process.wait(PATIENCE)
            finally:
                process.kill()

        return cls(process.stdout, write, hang_up, process)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._hang_up()
        self._reader.join(PATIENCE)

    def initialize(self, capabilities=None, **params):
        params = {"processId": None, "rootUri": None, "capabilities": capabilities or {}, **params}
        result = self.request("initialize", params)
        self.encoding = result["capabilities"].get("positionEncoding", "utf-16")
        self.notify("initialized", {})
        return result

    def send(self, method, params=None, request_id=None):
        """Send a request without waiting for its reply."""
        with self._changed:
            if self._ended:
                raise self._ended
            reply = Reply(next(self._ids) if request_id is None else request_id)
            self._pending[reply.id] = reply
        self._send(id=reply.id, method=method, **({} if params is None else {"params": params}))
        return reply

    def request(self, method, params=None):
        return self.send(method, params).result()

    def notify(self, method, params=None):
        self._send(method=method, **({} if params is None else {"params": params}))

    def send_bytes(self, data):
        with self._writing:
            self._write(data)

    def take(self, wanted=lambda _: True):
        """Wait for a wanted message in the inbox, and remove it."""
        with self._changed:
            self._changed.wait_for(lambda: self._ended or any(map(wanted, self.inbox)), PATIENCE)
            for message in filter(wanted, self.inbox):
                self.inbox.remove(message)
                return message
            raise self._ended or TimeoutError(f"no such message in {self.inbox}")

    def wait_until_closed(self):
        """Return whether the other side hung up."""
        self._reader.join(PATIENCE)
        return not self._reader.is_alive()

    def stats(self):
        return self.request("scev/stats")

    def file(self, path):
        """A file that the daemon reads from disk."""
        return Document(self, path.as_uri(), path.read_bytes().decode(errors="replace"))

    def open(self, text, uri="file:///unsaved/module.ll", language="llvm"):
        item = {"uri": uri, "languageId": language, "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})
        return OpenDocument(self, uri, text)

    def _send(self, **message):
        self.send_bytes(frame(json.dumps({"jsonrpc": "2.0", **message}).encode()))

    def _read(self, reader):
        ended = ConnectionError("the daemon hung up")
        try:
            with reader:
                while (message := read_message(reader)) is not None:
                    self._receive(message)
        except (OSError, ValueError) as error:
            ended = error
        with self._changed:
            self._ended = ended
            for reply in self._pending.values():
                reply.set_exception(ended)
            self._changed.notify_all()

    def _receive(self, message):
        if "method" in message and "id" in message:
            self._send(id=message["id"], result=self.results.get(message["method"]))
        with self._changed:
            reply = None if "method" in message else self._pending.pop(message["id"], None)
            if reply is None:
                self.inbox.append(message)
                self._changed.notify_all()
            elif "error" in message:
                reply.set_exception(RpcError(message["error"]))
            else:
                reply.set_result(message["result"])
