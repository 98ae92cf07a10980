"""Compare every loop's `llvm.backedgeTakenCount` with what `opt` prints for the same module.

Exit status: 0 if all agree, 1 on a different count or a missing or extra loop, 2 if a tool fails.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

DEFAULT_SCEV = Path(__file__).resolve().parents[2] / "build" / "bin" / "scev"
BASELINE = [
    "-disable-output",
    "-passes=print<scalar-evolution>",
    "-scalar-evolution-classify-expressions=0",
]
UNPREDICTABLE = "Unpredictable"

FUNCTION = re.compile(r"Determining loop execution counts for: @(?P<name>.*)")
COUNT = re.compile(
    r'Loop (?P<header>%"[^"]*"|%[^:]*): (?:<multiple exits> )?'
    r"(?:backedge-taken count is (?P<count>.*)|Unpredictable backedge-taken count\.)"
)
NO_WRAP_FLAG = re.compile(r"<(?:nuw|nsw|nw)>")
ESCAPED_BYTE = re.compile(rb"\\([0-9A-F]{2}|\\)")

LoopKey = tuple[str, str]
"""A function's name, and the header of one of its loops."""


class ToolError(Exception):
    """`opt` or `scev` gave no answer."""


@dataclass
class Comparison:
    """How many counts agree, how many were too large to print, and what differs."""

    equal: int = 0
    truncated: int = 0
    differences: list[str] = field(default_factory=list)


def run(command: Sequence[str]) -> subprocess.CompletedProcess[str]:
    """Run a tool that must succeed."""
    try:
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", errors="replace", check=False
        )
    except OSError as error:
        raise ToolError(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode != 0:
        raise ToolError(f"{command[0]} exited with {done.returncode}: {done.stderr.strip()}")
    return done


def unquoted(name: str) -> str:
    """Undo the quoting of a name in IR."""
    if not name.startswith('"'):
        return name
    raw = ESCAPED_BYTE.sub(
        lambda found: found[1] if found[1] == b"\\" else bytes.fromhex(found[1].decode()),
        name[1:-1].encode(),
    )
    return raw.decode(errors="replace")


def baseline_counts(opt: str, module: str) -> dict[LoopKey, str]:
    """Ask `opt` for the count of every loop."""
    counts = {}
    function = ""
    for line in run([opt, *BASELINE, module]).stderr.splitlines():
        if found := FUNCTION.fullmatch(line):
            function = unquoted(found["name"])
        elif found := COUNT.fullmatch(line):
            counts[function, found["header"]] = found["count"] or UNPREDICTABLE
    return counts


def our_counts(scev: str, module: str) -> list[tuple[LoopKey, str | None]]:
    """Ask `scev` for the same. A count that it cut short is None."""
    counts = []
    for loop in json.loads(run([scev, "loops", "--json", module]).stdout)["loops"]:
        if llvm := loop["llvm"]:  # LLVM sees no loop in an irreducible cycle.
            count = llvm["backedgeTakenCount"] or UNPREDICTABLE
            cut = llvm["truncated"] and count.endswith("…")
            counts.append(((loop["function"], llvm["header"]), None if cut else count))
    return counts


def compare(baseline: dict[LoopKey, str], ours: list[tuple[LoopKey, str | None]]) -> Comparison:
    """Match each of our loops with one of the baseline's, no-wrap flags aside."""
    result = Comparison()
    unmatched = dict(baseline)
    for (function, header), count in ours:
        expected = unmatched.pop((function, header), None)
        if expected is None:
            result.differences.append(f"@{function} {header}: only scev lists this loop")
        elif count is None:
            result.truncated += 1
        elif NO_WRAP_FLAG.sub("", count) == NO_WRAP_FLAG.sub("", expected):
            result.equal += 1
        else:
            result.differences.append(f"@{function} {header}: opt has {expected}, scev has {count}")
    result.differences += [
        f"@{name} {header}: only opt lists this loop" for name, header in unmatched
    ]
    return result


def main(arguments: Sequence[str] | None = None) -> int:
    """Print each difference, then a summary."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("module", help="a .ll or .bc file")
    parser.add_argument("--scev", default=os.fspath(DEFAULT_SCEV))
    parser.add_argument("--opt", default="opt-22")
    options = parser.parse_args(arguments)
    try:
        baseline = baseline_counts(options.opt, options.module)
        result = compare(baseline, our_counts(options.scev, options.module))
    except ToolError as error:
        print(error, file=sys.stderr)
        return 2
    for difference in result.differences:
        print(difference)
    print(
        f"{len(baseline)} loops in opt: {result.equal} equal, {len(result.differences)} different, "
        f"{result.truncated} skipped as truncated"
    )
    return 1 if result.differences else 0


if __name__ == "__main__":
    sys.exit(main())
