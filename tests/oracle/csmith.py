"""Csmith's random programs, which get counters as real code does."""

import subprocess
from pathlib import Path

from tests.oracle import real
from tests.oracle.claims import Fault
from tests.oracle.program import Line, Program
from tests.oracle.setting import Setting
from tests.oracle.verdict import Failure, Verdict
from tests.support.client import Client

# Without a checksum there is no output. Most of a larger program's loops are never reached.
OPTIONS = (
    "--no-checksum --no-argc --concise --max-funcs 4 --max-block-depth 4 --max-expr-complexity 4"
)
FLAGS = ["-I/usr/include/csmith", "-DNOT_PRINT_CHECKSUM", "-Dmain=generated", "-w"]
# Some programs never end. Their entries so far are written at the exit.
DRIVER = """#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
int generated(void);
static void stop(int signal) { exit(0); }
int main(void) {
  signal(SIGVTALRM, stop);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {0, 50000}}, 0);
  generated();
}
"""


def check(client: Client, seed: int, folder: Path, plant=lambda _: None) -> Verdict:
    source, driver = folder / f"csmith{seed}.c", folder / "driver.c"
    command = ["csmith", "--seed", str(seed), *OPTIONS.split()]
    subprocess.run([*command, "-o", source], cwd=folder, check=True)
    driver.write_text(DRIVER)
    outcome = real.check(client, real.Library(source, FLAGS, driver, []), folder, plant)
    verdict = Verdict(loops=outcome.entered, held=outcome.held)
    verdict.figures["entries"] = outcome.figures["distinct"]
    recipe = f"// {' '.join(command)}"
    program = Program(source.stem, "csmith", Setting(scope="file"), [Line(recipe, recipe)])
    for (index, sort), text in outcome.violations.items():
        verdict.failures.append(Failure(Fault(sort, text), program, index))
    return verdict
