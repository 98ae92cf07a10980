"""Generates C loops, runs them, and holds every claim of scevd's against what they did."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from tests.oracle import report
from tests.oracle.campaign import Campaign
from tests.oracle.judge import Verdict
from tests.oracle.kinds import KINDS
from tests.oracle.running import Runner
from tests.support.daemon import Daemon, private_socket


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def show_progress(verdict: Verdict) -> None:
    if sys.stderr.isatty():
        figures = f"{verdict.loops.total():,} loops, {len(verdict.failures):,} failures"
        print(figures, end="\r", file=sys.stderr)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle", description=__doc__)
    parser.add_argument("--loops", type=positive, default=50_000, help="executed loops, at least")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--kinds", nargs="+", choices=KINDS, default=list(KINDS), metavar="KIND", help="%(choices)s"
    )
    parser.add_argument("--cases", type=positive, default=2, help="cases for each sort of failure")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory(prefix="scevd-oracle-") as folder,
        private_socket() as socket,
        Daemon(socket, "--log-file", os.devnull),
    ):
        campaign = Campaign(socket, Runner(Path(folder)), options.seed, options.kinds)
        verdict = campaign.run(options.loops, show_progress)
        for name, failures in report.groups(verdict.failures).items():
            print(report.heading(name, failures), end="\n\n")
            for failure in failures[: options.cases]:
                print(report.case(campaign.shrink(failure)))
    print(report.summary(verdict))
    return 1 if verdict.failures else 0


if __name__ == "__main__":
    sys.exit(main())
