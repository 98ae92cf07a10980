"""Holds `scev remarks` and `scev cost` against `clang -Rpass`, on SQLite and stb_image."""

import json
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from tests.support import BIN
from tests.tools import reference

REMARK = re.compile(r"^(.*?):(\d+):(\d+): remark: (.*?) \[-Rpass", re.MULTILINE)
PASSES = "-Rpass=loop-vectorize|loop-unroll|loop-idiom|loop-delete"
ENDS = ("start", "end")


def by_clang(path, flags):
    """What was done at each place, and how long the compile took."""
    start = time.monotonic()
    command = ["clang-22", *flags, PASSES, "-fno-caret-diagnostics", "-w", "-c", path]
    log = subprocess.run(
        [*command, "-o/dev/null"], capture_output=True, text=True, check=True
    ).stderr
    seconds = time.monotonic() - start
    done = defaultdict(set)
    for file, line, column, text in REMARK.findall(log):
        words = {
            "vectorized": text.startswith(("vectorized", "interleaved")),
            "unrolled": "unrolled" in text or "peeled" in text,
            "runtime": "run-time" in text,
        }
        if Path(file) == Path(path):
            done[int(line), int(column)] |= {word for word, holds in words.items() if holds}
    return done, seconds


def by_scev(scev, command, path, flags):
    start = time.monotonic()
    done = scev(command, path, "--json", "--compile-deadline", "900", "--", *flags)
    return json.loads(done.stdout), time.monotonic() - start


def at_loop_starts(done, remarks):
    """A loop that a pass has rebuilt loses its start, and -Rpass then names a place inside it."""
    spans = sorted(
        tuple((it["range"][end]["line"] + 1, it["range"][end]["character"] + 1) for end in ENDS)
        for it in remarks
    )
    moved = defaultdict(set)
    for place, words in done.items():
        if around := [start for start, end in spans if start <= place <= end]:
            moved[around[-1]] |= words
    return moved


def compare(scev, path, flags):
    """Count the loops, those that differ and those wrongly over budget; give the times' ratio."""
    expected, theirs = by_clang(path, flags)
    result, ours = by_scev(scev, "remarks", path, flags)
    expected = at_loop_starts(expected, result["remarks"])
    found, places = defaultdict(set), {}
    for remark in result["remarks"]:
        start = remark["range"]["start"]
        place = places[remark["loop"]] = start["line"] + 1, start["character"] + 1
        found[place] |= {word for word in ("vectorized", "unrolled") if remark[word]}
    differing = [it for it in places.values() if found[it] != expected[it] - {"runtime"}]
    costs = by_scev(scev, "cost", path, flags)[0]["expansions"]
    too_high = [
        places[it["loop"]]
        for it in costs
        if it["subject"] == "tripCount"
        and it["highCost"]
        and "runtime" in expected[places[it["loop"]]]
    ]
    details = [(it, sorted(found[it]), sorted(expected[it])) for it in differing]
    return len(places), details, too_high, ours / theirs


def main():
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        env = {"SCEVD_SOCKET": f"{folder}/socket", "SCEVD_CACHE_SIZE": "0", "HOME": folder}

        def scev(*arguments):
            return subprocess.run(
                [BIN / "scev", *arguments], env=env, stdout=subprocess.PIPE, check=True
            )

        inputs = [(reference.STB_IMAGE, reference.STB_IMAGE_FLAGS), (reference.source(), [])]
        for path, flags in inputs:
            for level in sys.argv[1:] or ["-O2", "-O3"]:
                loops, differing, too_high, ratio = compare(scev, path, [*flags, level])
                scev("stop")
                print(
                    f"{path.name} {level}: {loops - len(differing)} of {loops} loops agree; "
                    f"{len(too_high)} unrolled at run time are over budget; "
                    f"{ratio:.2f} times as long as the compile",
                    flush=True,
                )
                for line in [*differing, *too_high]:
                    print("   ", line)
                failed |= len(differing) > loops / 100 or bool(too_high)
    return failed


if __name__ == "__main__":
    sys.exit(main())
