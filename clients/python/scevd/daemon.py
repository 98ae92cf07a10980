"""`connect`, and the daemon that it gives."""

from __future__ import annotations

import functools
import os
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Any, Callable, TypeVar

from . import _local, _remote, _sources
from ._session import Session, prompt
from .documents import Document, Workspace
from .queries import Requests

if TYPE_CHECKING:
    from typing_extensions import Concatenate, ParamSpec

    P = ParamSpec("P")

T = TypeVar("T")


def _waiting(
    request: Callable[Concatenate[Requests, P], Future[T]],
) -> Callable[Concatenate[Daemon, P], T]:
    @functools.wraps(request)
    def wait(self: Daemon, /, *arguments: Any, **keywords: Any) -> T:
        return self._session.connection.wait(request(self._awaited, *arguments, **keywords))

    return wait


class Daemon:
    """A connection, which threads may share. Each query waits; those of `submit` give futures."""

    def __init__(self, session: Session, timeout: float | None) -> None:
        self._session = session
        self._workspace = Workspace(session.connection)
        self.submit = Requests(session, self._workspace, timeout)
        self._awaited = Requests(session, self._workspace, timeout, waits=True)
        self.server = session.server
        self.root = session.root

    loops = _waiting(Requests.loops)
    work = _waiting(Requests.work)
    remarks = _waiting(Requests.remarks)
    exit_values = _waiting(Requests.exit_values)
    value = _waiting(Requests.value)
    expansion_cost = _waiting(Requests.expansion_cost)
    instruction_cost = _waiting(Requests.instruction_cost)
    audit = _waiting(Requests.audit)
    stats = _waiting(Requests.stats)
    call = _waiting(Requests.call)

    def open(
        self, path: str | os.PathLike[str], text: str | None = None, *, language: str | None = None
    ) -> Document:
        """Holds `text`, by default the file's, in place of a file that need not exist.

        `language` is c, cpp or llvm, for a name whose ending does not tell.
        """
        file = _sources.absolute(path)
        return self._workspace.open(
            file, _sources.read_text(file) if text is None else text, language
        )

    def notify(self, method: str, params: object = None) -> None:
        """Sends any notification."""
        self._session.connection.notify(method, params)

    def stop(self) -> None:
        """Ends the local daemon, for all of its clients."""
        self._session.stop_daemon()

    def close(self) -> None:
        """Ends this connection. Requests in flight fail with `Disconnected`."""
        self._session.connection.close()

    def __enter__(self) -> Daemon:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<scevd {self.server.version}: {self._session.connection.name}>"


def connect(
    server: str | None = None,
    *,
    token: str | None = None,
    ca_file: str | os.PathLike[str] | None = None,
    tls: bool | None = None,
    timeout: float | None = 300,
    socket: str | os.PathLike[str] | None = None,
    program: str | os.PathLike[str] | None = None,
) -> Daemon:
    """Connects to the daemon at `server` or `$SCEVD_SERVER`, or else to the local one.

    The local daemon listens on `socket`, and `program` is started if none does. A remote one needs
    `token`. TLS is used unless the host is loopback and there is no `ca_file`, or `tls` says
    otherwise. `timeout` is in seconds, for each call.
    """
    if server is None and socket is None and program is None:
        server = os.environ.get("SCEVD_SERVER") or None
    if server is not None:
        if socket or program:
            raise ValueError("socket and program are for the local daemon, not for a server")
        return Daemon(_remote.reach(server, token, ca_file, tls, prompt(timeout)), timeout)
    if token or ca_file or tls:
        raise ValueError("token, ca_file and tls need a server")
    path = Path(socket) if socket else _local.default_socket()
    found = _local.find_or_start(path, _local.find_program(program), prompt(timeout))
    return Daemon(found, timeout)
