"""Many clients edit and ask while the daemon's workers are killed at random.

Every request must get exactly one reply, and every answer must equal that of a fresh daemon which
is given only that text. The seed fixes the edits and the questions, but not their timing.
"""

import argparse
import contextlib
import os
import random
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from tests.support.client import Client, Reply, RpcError
from tests.support.daemon import Daemon, private_socket
from tests.support.document import OpenDocument
from tests.support.ir import counted, module

METHODS = ("scev/loops", "scev/exitValues", "scev/expansionCost")
FUNCTIONS = ("f0", "f1", "f2", "f3")
QUIET = ("--log-file", os.devnull)


@dataclass
class Exchange:
    """A question, the text that it was asked of, and its reply."""

    text: str
    version: int
    method: str
    params: dict[str, Any]
    reply: Reply


@dataclass
class Outcome:
    requests: int
    kills: int
    faults: list[str]


def edit(document: OpenDocument, rng: random.Random) -> None:
    """Change a bound, break or mend a function, add one, or send the whole text again."""
    name = f"@{rng.choice(FUNCTIONS)}("
    match rng.randrange(8):
        case 0:
            start = document.offset("br i1 %", name) + len("br i1 %")
            broken = document.text[start] == "x"
            document.splice(start, start + 1, "m" if broken else "x")
        case 1:
            end = len(document.text)
            document.splice(end, end, counted(f"g{document.version}", rng.randrange(1, 50)))
        case 2:
            document.rewrite("; moved\n" + document.text)
        case _:
            # Few bounds, so that clients often share a unit.
            start = bound_offset(document, name)
            document.splice(start, document.text.index("\n", start), str(rng.randrange(1, 200)))


def bound_offset(document: OpenDocument, name: str) -> int:
    test = "icmp slt i32 %next, "
    return int(document.offset(test, name)) + len(test)


def converse(client: Client, seed: str, rounds: int) -> list[Exchange]:
    """Edit and ask, often without waiting for the reply."""
    rng = random.Random(seed)
    document = client.open(module(**dict.fromkeys(FUNCTIONS, 10)))
    exchanges = []
    for _ in range(rounds):
        edit(document, rng)
        method = rng.choice(METHODS)
        params = {"function": rng.choice(FUNCTIONS)} if rng.random() < 0.5 else {}
        reply = document.send(method, **params)
        exchanges.append(Exchange(document.text, document.version, method, params, reply))
        if rng.random() < 0.5:
            answer_of(reply)
    for exchange in exchanges:
        answer_of(exchange.reply)
    return exchanges


def answer_of(reply: Reply) -> dict[str, Any]:
    """Raises TimeoutError or ConnectionError if there is no reply."""
    try:
        return dict(reply.result())
    except RpcError as error:
        return {"error": str(error)}


@contextlib.contextmanager
def killing_workers(daemon: Daemon, seed: int, pause: float) -> Iterator[list[int]]:
    """Yield the list of the workers killed so far. The first is killed at once."""
    rng = random.Random(seed)
    killed: list[int] = []
    done = threading.Event()

    def kill() -> None:
        while not done.is_set():
            with contextlib.suppress(IndexError, ProcessLookupError, FileNotFoundError):
                worker = rng.choice(daemon.workers())
                os.kill(worker, signal.SIGKILL)
                killed.append(worker)
            done.wait(rng.uniform(0, 2 * pause))

    killer = threading.Thread(target=kill)
    killer.start()
    try:
        yield killed
    finally:
        done.set()
        killer.join()


def disagreements(exchanges: list[Exchange]) -> Iterator[str]:
    """Compare with a new daemon, which keeps no document from one question to the next."""
    with Client.stdio(*QUIET, "--workers", "1") as fresh:
        fresh.initialize()
        for exchange in exchanges:
            document = fresh.open(exchange.text)
            expected = answer_of(document.send(exchange.method, **exchange.params))
            document.close()
            if "version" in expected:
                expected["version"] = exchange.version
            if (found := answer_of(exchange.reply)) != expected:
                yield f"{exchange.method} {exchange.params} gave {found}, not {expected}"


def stress(*, seed: int, clients: int, rounds: int, pause: float) -> Outcome:
    with private_socket() as path, Daemon(path, *QUIET) as daemon:
        links = [daemon.connect() for _ in range(clients)]
        seeds = [f"{seed}/{index}" for index in range(clients)]
        with killing_workers(daemon, seed, pause) as killed, ThreadPoolExecutor(clients) as threads:
            talks = list(threads.map(converse, links, seeds, [rounds] * clients))
        for link in links:
            link.stats()  # A second reply to anything would come before this one.
        faults = [f"an unasked message: {message}" for link in links for message in link.inbox]
    for exchanges in talks:
        faults += disagreements(exchanges)
    return Outcome(sum(map(len, talks)), len(set(killed)), faults)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev stress", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--clients", type=int, default=64)
    parser.add_argument("--rounds", type=int, default=50, help="edits and questions per client")
    parser.add_argument("--pause", type=float, default=0.1, help="mean seconds between kills")
    outcome = stress(**vars(parser.parse_args()))
    for fault in outcome.faults[:10]:
        print(fault)
    print(
        f"{outcome.requests} requests, {outcome.kills} workers killed, {len(outcome.faults)} faults"
    )
    return 1 if outcome.faults else 0


if __name__ == "__main__":
    sys.exit(main())
