"""Generates loops, runs them, and holds every claim of scevd's against what they did."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from tests.oracle import measured, plan, real, report
from tests.oracle.campaign import Campaign
from tests.oracle.kinds import CHOICES
from tests.oracle.real.libraries import LIBRARIES
from tests.oracle.running import Runner
from tests.oracle.verdict import Verdict
from tests.oracle.work import campaign as work_campaign
from tests.oracle.work import report as work_report
from tests.support import ROOT
from tests.support.client import Client
from tests.support.daemon import Daemon, private_socket


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def show_progress(verdict: Verdict) -> None:
    if sys.stderr.isatty():
        figures = f"{verdict.loops.total():,} loops, {len(verdict.failures):,} failures"
        print(figures, end="\r", file=sys.stderr)


def run_libraries(client: Client, names: list[str], folder: Path) -> int:
    violations = 0
    for name in names:
        outcome = real.check(client, LIBRARIES[name](folder), folder)
        print(outcome.summary(name), flush=True)
        violations += len(outcome.violations) + (not outcome.likely.earn_their_name)
    return 1 if violations else 0


def run_work(client: Client, options: argparse.Namespace, folder: Path) -> int:
    verdict = work_campaign.Campaign(client, folder, options.seed).run(options.calls)
    for failure in sorted(verdict.failures, key=lambda it: len(it.program.text)):
        path = work_report.save(failure, ROOT / "build" / "oracle-work" / f"seed-{options.seed}")
        print(f"{path}: {work_report.describe(failure)}")
    print(work_report.summary(verdict))
    return 1 if verdict.failures or verdict.calls["checked"] < options.calls else 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev oracle", description=__doc__)
    parser.add_argument("--loops", type=positive, default=50_000, help="executed loops, at least")
    parser.add_argument("--seed", type=int, default=1)
    for option, choices in (("parts", plan.PARTS), ("kinds", CHOICES)):
        parser.add_argument(
            f"--{option}",
            nargs="+",
            choices=choices,
            metavar=option[:-1].upper(),
            help="%(choices)s",
        )
    cores = len(os.sched_getaffinity(0))
    parser.add_argument("--jobs", type=positive, default=cores, help="batches judged at once")
    parser.add_argument("--cases", type=positive, default=2, help="cases for each sort of failure")
    parser.add_argument(
        "--real", nargs="*", choices=LIBRARIES, help="run these libraries instead; all unless named"
    )
    parser.add_argument("--work", action="store_true", help="check the work of calls instead")
    parser.add_argument("--calls", type=positive, default=50_000, help="with --work: calls checked")
    parser.add_argument("--measured", action="store_true", help="check measured trips instead")
    options = parser.parse_args()
    if options.measured and (
        options.work or options.real is not None or options.parts or options.kinds
    ):
        parser.error("--measured does not go with --work, --real, --parts or --kinds")
    if options.work and (options.real is not None or options.parts or options.kinds):
        parser.error("--work does not go with --real, --parts or --kinds")
    kinds = list(dict.fromkeys(kind for word in options.kinds or () for kind in CHOICES[word]))
    if not (parts := plan.select(options.parts, kinds)):
        parser.error("none of these parts has any of these kinds")
    with (
        tempfile.TemporaryDirectory(prefix="scevd-oracle-") as folder,
        private_socket() as socket,
        Daemon(socket, "--log-file", os.devnull, "--workers", str(options.jobs)) as daemon,
    ):
        if options.work:
            return run_work(daemon.connect(), options, Path(folder))
        if options.measured:
            runner = Runner(Path(folder))
            tally = measured.run(socket, runner, options.seed, options.loops, options.jobs)
            print(*sorted(tally.failures, key=len), tally.summary(), sep="\n")
            return 1 if tally.failures else 0
        if options.real is not None:
            return run_libraries(daemon.connect(), options.real or list(LIBRARIES), Path(folder))
        campaign = Campaign(socket, Runner(Path(folder)), options.seed, parts)
        verdict = campaign.run(options.loops, options.jobs, show_progress)
        for name, failures in report.groups(verdict.failures).items():
            print(report.heading(name, failures), end="\n\n")
            for failure in failures[: options.cases]:
                print(report.case(campaign.shrink(failure)))
    print(report.summary(verdict))
    return 1 if verdict.failures else 0


if __name__ == "__main__":
    sys.exit(main())
