"""Holds `scev cost` on SQLite's IR against the budgets at which opt's passes change their minds."""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support import BIN
from tests.support.compilers import run
from tests.support.transforms import INDVARS, UNROLL, block, optimised_functions
from tests.tools import reference

# The pipelines that prepare the module, unless others are given.
FORMS = [
    "verify",
    "function(simplifycfg,sroa,jump-threading,loop-mssa(licm,loop-rotate),loop-simplify,lcssa)",
]


def replaced_exit(text, row, _header):
    return "br i1 %exitcond" in block(text, row["name"][1:])


def unrolled(text, _row, header):
    """A copy of the header alone may come from unrolling a loop around it."""
    return any(block(text, f"{header[1:]}.{it}.preheader") for it in ("epil", "prol"))


# What shows in a function's text that the transform has fired.
TESTS = {"exitCount": (INDVARS, replaced_exit), "tripCount": (UNROLL, unrolled)}


def compare(rows, loops, module, subject):
    """Give each row whose transform fires at some budget, with the least such."""
    options, has_fired = TESTS[subject]
    rows = [it for it in rows if it["subject"] == subject and it["cost"] is not None]
    # The last budget shows a transform that fires only far above its cost.
    budgets = [*range(max((it["cost"] for it in rows), default=0) + 2), 1000]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda it: optimised_functions(module, options, it), budgets))
    for row in rows:
        loop = loops[row["loop"]]
        texts = (functions[loop["function"]] for functions in results)
        fired = [has_fired(text, row, loop["llvm"]["header"]) for text in texts]
        if any(fired):
            yield row, budgets[fired.index(True)]


def compare_form(scev, form, folder):
    """Print the figures and each difference, and give the number of differences."""
    module = folder / "module.ll"
    text = run("opt-22", "-S", "-strip-debug", f"-passes={form}", reference.module())
    # -O1 forbids unrolling, and a test that was replaced before must not pass for a new one.
    module.write_bytes(text.replace(b"unroll.disable", b"ignored").replace(b"%exitcond", b"%test"))
    rows = scev("cost", module)["expansions"]
    loops = {it["id"]: it for it in scev("loops", module, "--scope", "function")["loops"]}
    names = {f"--func={loops[it['loop']]['function']}" for it in rows}
    costed = folder / "costed.ll"
    optimised_functions.cache_clear()
    run("llvm-extract-22", "-S", *names, module, "-o", costed)
    total = 0
    print(form)
    for subject in TESTS:
        fired = list(compare(rows, loops, costed, subject))
        wrong = [(row, budget) for row, budget in fired if row["cost"] != budget]
        print(f"  {subject}: {len(fired) - len(wrong)} of {len(fired)} agree", flush=True)
        for row, budget in wrong:
            print(f"    {row['loop']}: {row['cost']}, but {budget} in opt: {row['expression']}")
        total += len(wrong) + (not fired)
    return total


def main():
    with tempfile.TemporaryDirectory() as folder:
        env = {"SCEVD_SOCKET": f"{folder}/socket", "SCEVD_CACHE_SIZE": "0", "HOME": folder}

        def scev(*arguments):
            return json.loads(
                subprocess.check_output([BIN / "scev", *arguments, "--json"], env=env)
            )

        try:
            return sum(compare_form(scev, form, Path(folder)) for form in sys.argv[1:] or FORMS) > 0
        finally:
            subprocess.run([BIN / "scev", "stop"], env=env, capture_output=True, check=False)


if __name__ == "__main__":
    sys.exit(main())
