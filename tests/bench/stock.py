"""Which of a source's loops stock LLVM counts or bounds, with the best pipeline for each."""

import re
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from tests.tools import reference

# The line and column of a loop's keyword.
Place = tuple[int, int]

TIDY = "sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>"
HOIST = "loop-mssa(licm),gvn,simplifycfg"
ROTATE = "loop-mssa(loop-rotate,licm),gvn,instcombine<no-verify-fixpoint>,simplifycfg"
INLINE = f"function({TIDY}),ipsccp,cgscc(inline,function-attrs,function({TIDY})),globalopt"
PIPELINES = (
    "function(mem2reg)",
    f"function({TIDY})",
    f"function({TIDY},{HOIST})",
    f"function({TIDY},{ROTATE})",
    f"{INLINE},function({HOIST})",
    f"{INLINE},function({ROTATE})",
)
# A constant bound from here on only restates the range of a 32-bit type, in steps of up to 8.
TYPE_RANGE = 2**28 - 2

COUNT = re.compile(
    r"^Determining loop execution counts for: @(?P<function>.*)"
    r"|^Loop (?P<header>%[^:]*): (?:<multiple exits> )?"
    r"(?:Unpredictable|(?P<most>\w+ max )?backedge-taken count is (?P<count>[^,\n]*))",
    re.MULTILINE,
)
LATCH = re.compile(r"^define [^@]*@([^(]*)|^  (br .*), !llvm\.loop (!\d+)", re.MULTILINE)
LOOP_NODE = re.compile(r"^(!\d+) = distinct !\{\1, (!\d+)", re.MULTILINE)
LOCATION = re.compile(
    r"^(!\d+) = (?:distinct )?!DILocation\(line: (\d+), column: (\d+)", re.MULTILINE
)


def says_enough(count: str | None, *, is_bound: bool) -> bool:
    if constant := re.fullmatch(r"i(\d+) (-?\d+)", count or ""):
        return not is_bound or int(constant[2]) % 2 ** int(constant[1]) < TYPE_RANGE
    return count is not None


def verdicts(printed: str) -> dict[tuple[str, str], bool]:
    """For each function and header in the printer's output, whether it has a count or a bound."""
    answered: dict[tuple[str, str], bool] = {}
    function = ""
    for found in COUNT.finditer(printed):
        function = found["function"] or function
        if found["header"]:
            key = function, found["header"]
            enough = says_enough(found["count"], is_bound=bool(found["most"]))
            answered[key] = answered.get(key, False) or enough
    return answered


def back_edges(ir: str) -> Iterator[tuple[str, str, Place]]:
    """The function, each target and the loop's place, for the branches that Clang marked."""
    starts = dict(LOOP_NODE.findall(ir))
    places = {node: (int(line), int(column)) for node, line, column in LOCATION.findall(ir)}
    function = ""
    for defined, branch, loop in LATCH.findall(ir):
        function = defined or function
        if place := places.get(starts.get(loop, "")):
            yield from ((function, it, place) for it in re.findall(r"label (%[^, ]+)", branch))


def answered_by(pipeline: str, module: bytes) -> set[Place]:
    """The places where every loop, and every inlined copy, has a count or a bound."""
    passes = f"-passes={pipeline},function(loop-simplify,lcssa,print<scalar-evolution>)"
    opt = ["opt-22", "-S", passes, "-scalar-evolution-classify-expressions=0"]
    done = subprocess.run(opt, input=module, capture_output=True, check=True)
    loops, places = verdicts(done.stderr.decode()), dict[Place, bool]()
    for function, header, place in back_edges(done.stdout.decode()):
        if (function, header) in loops:
            places[place] = places.get(place, True) and loops[function, header]
    return {place for place, answered in places.items() if answered}


def answered(path: Path, flags: Sequence[str]) -> set[Place]:
    # Like scevd's, these answers may not rest on the rule that a loop must make progress.
    own = ["-gline-tables-only", "-fno-finite-loops", "-w", "-c", "-emit-llvm", "-o", "-"]
    clang = ["clang-22", *reference.UNTOUCHED_IR, *own, *flags, str(path)]
    module = subprocess.run(clang, stdout=subprocess.PIPE, check=True).stdout
    return {place for pipeline in PIPELINES for place in answered_by(pipeline, module)}
