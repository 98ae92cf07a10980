"""Reaches a daemon over TCP or TLS."""

from __future__ import annotations

import ipaddress
import os
import re
import socket
import ssl

from ._rpc import Connection
from ._session import Session
from .errors import CertificateError, ConnectError, Disconnected


def split_address(address: str) -> tuple[str, int]:
    """A bare port is on loopback."""
    found = re.fullmatch(r"(?:\[([^\]]+)\]:|([^:/\s]+):)?([0-9]+)", address)
    if not found or not 0 < int(found[3]) < 65536:
        raise ValueError(f"{address!r} is not HOST:PORT, [IPV6]:PORT or PORT")
    return found[1] or found[2] or "127.0.0.1", int(found[3])


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


_PARTIAL_CHAIN = 0x80000  # Python 3.9 has no name for it.


def _tls_context(ca_file: str | os.PathLike[str] | None) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=ca_file and os.fspath(ca_file))
    except OSError as error:
        raise CertificateError(f"cannot read certificates from {ca_file}: {error}") from error
    if ca_file:  # It may hold the server's own certificate, whoever issued it.
        context.verify_flags |= _PARTIAL_CHAIN
    return context


def reach(
    address: str,
    token: str | None,
    ca_file: str | os.PathLike[str] | None,
    tls: bool | None,
    timeout: float,
) -> Session:
    host, port = split_address(address)
    name = f"the daemon at {address}"
    ca_file = ca_file or os.environ.get("SCEVD_CA_FILE") or None
    if tls is None:
        tls = ca_file is not None or not is_loopback(host)
    context = _tls_context(ca_file) if tls else None
    try:
        peer = socket.create_connection((host, port), timeout)
    except OSError as error:
        raise ConnectError(f"cannot connect to {address}: {error.strerror or error}") from error
    peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    try:
        connection = Connection(peer, name, context, host, timeout)
    except ssl.SSLCertVerificationError as error:
        raise CertificateError(
            f"the certificate of {address} is not trusted: {error.verify_message}"
        ) from error
    except OSError as error:
        raise ConnectError(f"{name} did not agree on TLS; does it use it? {error!r}") from error
    token = os.environ.get("SCEVD_TOKEN", "") if token is None else token
    try:
        return Session(connection, timeout, token.strip())
    except Disconnected as error:
        hint = "" if tls else "; if it uses TLS, pass tls=True or ca_file="
        raise ConnectError(f"{error} before it answered{hint}") from error
