"""Requests a second over each transport, and what TLS costs beside plain TCP."""

import contextlib
import functools
import socket
import ssl
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from tests.bench.measure import Wire, checked, connection, encode, seconds
from tests.bench.report import Report, duration
from tests.support.daemon import private_socket
from tests.support.remote import RemoteDaemon, dial

CROWD = 64
TURNS = 7
TURN_SECONDS = 0.2
HANDSHAKES = 100
URI = "file:///unsaved/bench.c"
QUESTION = encode("scev/loops", {"textDocument": {"uri": URI}})

Connect = Callable[[], contextlib.AbstractContextManager[Wire]]


@contextlib.contextmanager
def over_tcp(daemon: RemoteDaemon, tls: ssl.SSLContext | None) -> Iterator[Wire]:
    link: socket.socket = dial(daemon.address)
    if tls:
        link = tls.wrap_socket(link, server_hostname="localhost")
    with link, link.makefile("rb") as reader, link.makefile("wb") as writer:
        yield Wire(reader, writer, daemon.token)


def prepare(wire: Wire, bound: int) -> bytes:
    """Open a text that is this client's alone, and return the right reply to QUESTION."""
    text = f"void f(int *a) {{ for (int i = 0; i < {bound}; i++) a[i] = 0; }}\n"
    item = {"uri": URI, "languageId": "c", "version": 1, "text": text}
    opening = encode("textDocument/didOpen", {"textDocument": item}, request=False)
    reply = wire.exchange(opening + QUESTION)
    (loop,) = checked(reply)["loops"]
    if loop["tripCount"]["exact"]["text"] != str(bound):
        raise RuntimeError(f"not {bound} trips: {loop}")
    return reply


def rate(clients: list[tuple[Wire, bytes]]) -> float:
    """Requests a second, with one from each client in flight."""
    start, answered = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < TURN_SECONDS:
        for wire, _ in clients:
            wire.send(QUESTION)
        for wire, right in clients:
            if (reply := wire.receive()) != right:
                raise RuntimeError(f"a wrong answer: {reply!r}")
        answered += len(clients)
    return answered / elapsed


def medians(turns: int, measures: dict[str, Callable[[], float]]) -> dict[str, float]:
    """Taken in turns, so that the machine's drift meets all alike."""
    rounds = [{name: measure() for name, measure in measures.items()} for _ in range(turns)]
    return {name: statistics.median(taken[name] for taken in rounds) for name in measures}


def report_rates(report: Report, transports: dict[str, Connect]) -> None:
    with contextlib.ExitStack() as stack:
        crowds = {}
        for name, connect in transports.items():
            wires = [stack.enter_context(connect()) for _ in range(CROWD)]
            crowds[name] = [(wire, prepare(wire, 100 + n)) for n, wire in enumerate(wires)]
        for size in (1, CROWD):
            measures = {name: functools.partial(rate, crowds[name][:size]) for name in crowds}
            rates = medians(TURNS, measures)
            for name, found in rates.items():
                report.note(f"{name}, {size} at once", f"{found:,.0f} requests a second")
            cost = rates["TCP"] / rates["TLS"]
            report.note(f"A request in TLS, {size} at once", f"{cost:.2f} times as long as in TCP")


def report_handshakes(report: Report, transports: dict[str, Connect]) -> None:
    def connect_once(connect: Connect) -> float:
        with contextlib.ExitStack() as stack:
            return seconds(lambda: stack.enter_context(connect()))

    measures = {name: functools.partial(connect_once, way) for name, way in transports.items()}
    times = medians(HANDSHAKES, measures)
    for name, taken in times.items():
        report.note(f"{name}, connecting and initialize", duration(taken))
    report.note("Connecting in TLS", f"{times['TLS'] / times['TCP']:.1f} times as long as in TCP")


def benchmark(report: Report) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        private_socket() as path,
        RemoteDaemon(Path(folder), "--socket", path) as plain,
        RemoteDaemon(Path(folder), tls=True) as secure,
    ):
        trust = ssl.create_default_context(cafile=secure.ca_file)
        transports: dict[str, Connect] = {
            "Unix socket": lambda: connection(path),
            "TCP": lambda: over_tcp(plain, None),
            "TLS": lambda: over_tcp(secure, trust),
        }
        report_rates(report, transports)
        report_handshakes(report, transports)
