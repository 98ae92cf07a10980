"""JSON-RPC over a socket, for any number of threads.

One thread of the connection's own does all reading and writing, as TLS requires. Messages leave in
the order of the calls, so a request sees every edit made before it.
"""

from __future__ import annotations

import asyncio
import contextlib
import itertools
import json
import socket
import ssl
import threading
from concurrent.futures import Future, InvalidStateError
from typing import Any, Callable, NamedTuple, TypeVar

from .errors import Disconnected, Error, Timeout, request_error

T = TypeVar("T")


def _frame(params: object, **message: object) -> bytes:
    if params is not None:
        message["params"] = params
    body = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False, allow_nan=False).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


async def _read_message(reader: asyncio.StreamReader) -> Any:
    header = await reader.readuntil(b"\r\n\r\n")
    size = header.lower().partition(b"content-length:")[2].partition(b"\r\n")[0]
    return json.loads(await reader.readexactly(int(size)))


class _Pending(NamedTuple):
    future: Future[Any]
    convert: Callable[[Any], Any]
    timer: asyncio.TimerHandle | None


class Connection:
    """Owns `peer`, a connected socket. `name` is what errors call the daemon."""

    def __init__(
        self,
        peer: socket.socket,
        name: str,
        tls: ssl.SSLContext | None = None,
        host: str | None = None,
        timeout: float | None = None,
    ) -> None:
        self.name = name
        self.handlers: dict[str, Callable[[Any], object]] = {}
        """For the daemon's own requests, by method. They run on the connection's thread."""
        self._ids = itertools.count(1)
        self._pending: dict[int, _Pending] = {}
        self._lock = threading.Lock()  # Nothing is posted once `_ending` is set.
        self._ending: str | None = None
        self._loop: asyncio.AbstractEventLoop
        self._writer: asyncio.StreamWriter
        opened: Future[None] = Future()
        secure = {"ssl": tls, "server_hostname": host, "ssl_handshake_timeout": timeout}
        serving = self._serve(opened, sock=peer, **(secure if tls else {}))
        self._thread = threading.Thread(target=asyncio.run, args=[serving], daemon=True)
        self._thread.start()
        opened.result()

    def request(
        self, method: str, params: object, convert: Callable[[Any], T], timeout: float | None
    ) -> Future[T]:
        """The future gets `convert(result)`, or whatever that raises."""
        future: Future[T] = Future()
        number = next(self._ids)
        frame = _frame(params, id=number, method=method)
        late = None if timeout is None else f"{self.name} did not answer {method} in {timeout:g} s"

        def begin() -> None:
            timer = None
            if timeout is not None:
                timer = self._loop.call_later(timeout, self._abandon, number, Timeout(late))
            self._pending[number] = _Pending(future, convert, timer)
            self._write(frame)

        def pass_on_cancellation(_: object) -> None:
            if future.cancelled():
                future.set_running_or_notify_cancel()  # Wakes `wait` and `as_completed`.
                with contextlib.suppress(Disconnected):
                    self._post(self._abandon, number, Error("cancelled"))

        future.add_done_callback(pass_on_cancellation)
        self._post(begin)
        return future

    def wait(self, future: Future[T]) -> T:
        """Ctrl-C cancels the request."""
        try:
            if threading.current_thread() is self._thread:
                raise Error("a future's callback cannot wait for the daemon: use `submit` there")
            return future.result()
        finally:
            future.cancel()

    def notify(self, method: str, params: object) -> None:
        self._post(self._write, _frame(params, method=method))

    def close(self) -> None:
        with self._lock:
            if self._ending is None:
                self._ending = f"the connection to {self.name} is closed"
                self._loop.call_soon_threadsafe(self._writer.transport.abort)
        self.wait_until_closed(None)

    def wait_until_closed(self, timeout: float | None) -> None:
        if threading.current_thread() is not self._thread:
            self._thread.join(timeout)

    def _post(self, action: Callable[..., None], *arguments: object) -> None:
        with self._lock:
            if self._ending is not None:
                raise Disconnected(self._ending)
            self._loop.call_soon_threadsafe(action, *arguments)

    # The rest runs on the connection's thread.

    async def _serve(self, opened: Future[None], **options: Any) -> None:
        self._loop = asyncio.get_running_loop()
        try:
            reader, self._writer = await asyncio.open_connection(**options)
        except Exception as error:
            opened.set_exception(error)
            return
        opened.set_result(None)
        ending = await self._read_replies(reader)
        with self._lock:
            self._ending = self._ending or ending
        self._writer.transport.abort()
        await asyncio.sleep(0)  # Lets the requests already posted become pending.
        for number in list(self._pending):
            self._settle(number, Disconnected(self._ending))

    async def _read_replies(self, reader: asyncio.StreamReader) -> str:
        """Returns why no more will come."""
        try:
            while True:
                message = await _read_message(reader)
                if "method" in message:
                    if handler := self.handlers.get(message["method"]):
                        result = handler(message["params"])
                        self._write(_frame(None, id=message["id"], result=result))
                    continue
                error = request_error(**_error_of(message)) if "error" in message else None
                if message["id"] is None:  # No telling which request or edit was lost.
                    return f"{self.name} refused a message: {error}"
                self._settle(message["id"], error, message.get("result"))
        except (EOFError, OSError):
            return f"{self.name} went away"
        except (ValueError, LookupError, TypeError, asyncio.LimitOverrunError):
            return f"{self.name} does not speak scevd's protocol"

    def _write(self, frame: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(frame)

    def _abandon(self, number: int, error: Error) -> None:
        if number in self._pending:
            self._write(_frame({"id": number}, method="$/cancelRequest"))
            self._settle(number, error)

    def _settle(self, number: int, error: Exception | None, result: object = None) -> None:
        pending = self._pending.pop(number, None)
        if pending is None:
            return
        if pending.timer:
            pending.timer.cancel()
        if error is None:
            try:
                result = pending.convert(result)
            except Exception as failure:
                error = failure
        with contextlib.suppress(InvalidStateError):  # It was just cancelled.
            if error is None:
                pending.future.set_result(result)
            else:
                pending.future.set_exception(error)


def _error_of(message: Any) -> dict[str, Any]:
    return {member: message["error"][member] for member in ("code", "message")}
