"""Measure scevd beside what users would run instead. Exits with 1 if a bar is missed."""

import argparse
import sys

from tests.bench import coverage, ir, remote, source
from tests.bench.report import Report

PARTS = {
    "ir": ir.benchmark,
    "source": source.benchmark,
    "remote": remote.benchmark,
    "coverage": coverage.benchmark,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="run only this part")
    report = Report()
    for part in parser.parse_args().only or PARTS:
        PARTS[part](report)
    return 1 if report.missed else 0


if __name__ == "__main__":
    sys.exit(main())
