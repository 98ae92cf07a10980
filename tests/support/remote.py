"""Private daemons that listen on loopback, with tokens and certificates made for them."""

import contextlib
import ipaddress
import re
import secrets
import socket
import ssl
import subprocess
import tempfile
import threading
from pathlib import Path

from tests.support.client import Client
from tests.support.daemon import DaemonProcess, wait_for

BAD_TOKEN = -32010
FORBIDDEN = -32011


def make_certificate(folder, names=("localhost", "127.0.0.1", "::1")):
    """Return the paths of a new self-signed certificate for `names`, and of its key."""

    def entry(name):
        try:
            return f"IP:{ipaddress.ip_address(name)}"
        except ValueError:
            return f"DNS:{name}"

    home = Path(tempfile.mkdtemp(prefix="tls-", dir=folder))
    cert, key = home / "cert.pem", home / "key.pem"
    command = ["openssl", "req", "-x509", "-nodes", "-days", "2", "-subj", "/CN=scevd test"]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
    command += ["-addext", "subjectAltName=" + ",".join(map(entry, names))]
    subprocess.run([*command, "-out", cert, "-keyout", key], check=True, capture_output=True)
    return cert, key


def dial(address):
    """A plain TCP socket to `HOST:PORT`."""
    host, _, port = address.rpartition(":")
    link = socket.create_connection((host.strip("[]"), int(port)))
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return link


def _through_tls(link, context):
    """Return a plain socket whose bytes travel over `link` in TLS.

    A Client reads and writes on two threads, which one TLS socket does not allow.
    """
    incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
    tls = context.wrap_bio(incoming, outgoing, server_hostname="localhost")
    while True:
        with contextlib.suppress(ssl.SSLWantReadError):
            tls.do_handshake()
            break
        link.sendall(outgoing.read())
        if not (data := link.recv(1 << 16)):
            raise ConnectionError("the daemon hung up during the handshake")
        incoming.write(data)
    link.sendall(outgoing.read())
    near, far = socket.socketpair()
    lock = threading.Lock()

    def encrypt(data):
        tls.write(data)
        return outgoing.read()

    def decrypt(data):
        incoming.write(data)
        parts = []
        with contextlib.suppress(ssl.SSLWantReadError):
            while part := tls.read(1 << 16):
                parts.append(part)
        return b"".join(parts)

    def pump(source, convert, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                with lock:
                    data = convert(data)
                sink.sendall(data)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def relay():
        with link, far:
            back = threading.Thread(target=pump, args=(link, decrypt, far), daemon=True)
            back.start()
            pump(far, encrypt, link)
            back.join()

    threading.Thread(target=relay, daemon=True).start()
    return near


class RemoteDaemon(DaemonProcess):
    """A `scevd --listen` process on a free port, and the connections made to it.

    `popen` holds options of `subprocess.Popen`.
    """

    def __init__(self, folder, *options, root=None, tls=False, listen="127.0.0.1:0", **popen):
        home = Path(tempfile.mkdtemp(prefix="daemon-", dir=folder))
        self.token = secrets.token_hex(16)
        self.token_file = home / "token"
        self.token_file.write_text(self.token + "\n")
        self.log = home / "log"
        self.address = None
        self.ca_file = None
        command = ["--listen", listen, "--token-file", self.token_file, *options]
        if root:
            command += ["--root", root]
        if tls:
            self.ca_file, key = make_certificate(home)
            command += ["--tls-cert", self.ca_file, "--tls-key", key]
        with self.log.open("wb") as log:
            super().__init__(command, stderr=log, **popen)

    def _await_start(self):
        self.address = wait_for(self._announced_address)

    def connect(self, token=None, *, initialize=True, capabilities=None, **params):
        """A client that has sent `token`, or else the right one. `params` join `initialize`'s."""
        link = dial(self.address)
        if self.ca_file:
            link = _through_tls(link, ssl.create_default_context(cafile=self.ca_file))
        client = Client.over(link)
        self._clients.append(client)
        if initialize:
            options = {"token": self.token if token is None else token}
            client.initialize(capabilities, initializationOptions=options, **params)
        return client

    def _announced_address(self):
        assert self.process.poll() is None, f"the daemon exited: {self.log.read_text()}"
        found = re.search(r"listening on (\S+:\d+)\s", self.log.read_text())
        return found and found[1]
