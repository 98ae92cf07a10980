"""Measure scevd beside what users would run instead. Exits with 1 if a bar is missed."""

import argparse
import sys
from pathlib import Path

from tests.bench import coverage, folder, ir, projects, remote, scaling, source, work
from tests.bench.report import Report

PARTS = {
    "ir": ir.benchmark,
    "source": source.benchmark,
    "projects": projects.benchmark,
    "work": work.benchmark,
    "remote": remote.benchmark,
    "coverage": coverage.benchmark,
    "scaling": scaling.benchmark,
}


def sources(text: str) -> Path:
    if not any(Path(text).rglob("*.c")):
        raise argparse.ArgumentTypeError(f"{text} is no folder with a .c file in it")
    return Path(text)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="run only this part")
    parser.add_argument(
        "--folder", type=sources, metavar="DIR", help="measure the C programs in DIR instead"
    )
    options, report = parser.parse_args(), Report()
    if options.folder:
        folder.benchmark(report, options.folder)
    for part in options.only or (() if options.folder else PARTS):
        PARTS[part](report)
    return 1 if report.missed else 0


if __name__ == "__main__":
    sys.exit(main())
