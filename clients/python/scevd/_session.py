"""A connection that has been through `initialize`."""

from __future__ import annotations

import os
from typing import Any

from ._decoding import decode, decoder
from ._rpc import Connection
from ._version import __version__
from .model import ServerInfo

# Seconds for what a daemon does without analysing anything.
PROMPTLY = 20.0


def prompt(timeout: float | None) -> float:
    return PROMPTLY if timeout is None else min(timeout, PROMPTLY)


class Session:
    def __init__(self, connection: Connection, timeout: float, token: str | None = None) -> None:
        names = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH")
        paths = {name: os.environ[name] for name in names if name in os.environ}
        options: dict[str, object] = {"includePaths": paths} if token is None else {"token": token}
        params = {
            "processId": None,
            "rootUri": None,
            "clientInfo": {"name": "scevd-python", "version": __version__},
            # Columns are then indices into Python's strings.
            "capabilities": {"general": {"positionEncodings": ["utf-32"]}},
            "initializationOptions": options,
        }
        try:
            result = connection.wait(
                connection.request("initialize", params, decoder(Any), timeout)
            )
            connection.notify("initialized", {})
        except BaseException:
            connection.close()
            raise
        self.connection = connection
        self.server = decode(ServerInfo, result["serverInfo"])
        self.is_remote = token is not None
        self.root: str | None = result.get("root")

    def stop_daemon(self) -> None:
        self.connection.wait(self.connection.request("scev/stop", None, bool, PROMPTLY))
        self.connection.wait_until_closed(PROMPTLY)
        self.connection.close()
