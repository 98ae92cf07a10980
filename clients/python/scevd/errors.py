"""What can go wrong. Each is a `scevd.Error`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .results import Result


class Error(Exception):
    """Anything that this package reports."""


class StartError(Error):
    """No local daemon runs, and none could be started."""


class ConnectError(Error, ConnectionError):
    """The daemon could not be reached."""


class CertificateError(ConnectError):
    """The daemon's certificate is not trusted, or is for another host."""


class Disconnected(Error, ConnectionError):
    """The daemon went away, or the connection was closed."""


class Timeout(Error, TimeoutError):
    """No reply came in time. The request was cancelled at the daemon."""


class FileError(Error):
    """A local file could not be read, or cannot be sent as text."""


class Incomplete(Error):
    """Something could not be analysed. `result` has the `problems`, and the other answers."""

    def __init__(self, result: Result[Any]) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return "\n".join([*map(str, self.result.problems), "Pass partial=True to get the rest."])


class RequestError(Error):
    """The daemon answered with an error, whose JSON-RPC code is `code`."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class AuthenticationError(RequestError):
    """The token is missing or wrong."""


class Forbidden(RequestError):
    """A remote client may not do this."""


class UnknownMethod(RequestError):
    """The daemon has no such method."""


class InvalidParams(RequestError):
    """The question is wrong: an unknown function, say, or a binding outside its type."""


class RequestFailed(RequestError):
    """The daemon cannot read the file, or has reached a limit."""


_KINDS = {
    -32010: AuthenticationError,
    -32011: Forbidden,
    -32601: UnknownMethod,
    -32602: InvalidParams,
    -32803: RequestFailed,
}


def request_error(code: int, message: str) -> RequestError:
    return _KINDS.get(code, RequestError)(code, message)
