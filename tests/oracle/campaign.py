"""Generates, runs and judges batches of programs. The seed alone decides what they are."""

import math
import multiprocessing
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from tests.oracle.judge import Failure, Judge, Verdict
from tests.oracle.kinds import generate
from tests.oracle.program import Program
from tests.oracle.running import Runner
from tests.support.client import Client

BATCH = 100
FLAGS = ((), ("-fwrapv",), (), (), ("-fno-strict-aliasing",), (), ("-fwrapv",))
SCOPES = ("function", "file", "file")


@dataclass
class Campaign:
    socket: Path
    runner: Runner
    seed: int
    kinds: Sequence[str]

    def programs(self, batch: int) -> list[Program]:
        rng, flags = Random(f"{self.seed}/{batch}"), FLAGS[batch % len(FLAGS)]
        numbers = range(batch * BATCH, (batch + 1) * BATCH)
        return [generate(rng, f"f{number}", self.kinds, flags) for number in numbers]

    def judge(self, programs: Sequence[Program], scope: str) -> Verdict:
        runs = self.runner.run(programs)
        with Client.connect(self.socket) as client:
            client.initialize()
            return Judge(client, programs, scope).judge(runs)

    def judge_batch(self, batch: int) -> Verdict:
        return self.judge(self.programs(batch), SCOPES[batch % len(SCOPES)])

    def run(self, loops: int, progress: Callable[[Verdict], None]) -> Verdict:
        """Judge batches, side by side, until this many loops have been executed."""
        verdict, done = Verdict(), 0
        with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
            while (missing := loops - verdict.loops.total()) > 0:
                batches = range(done, done := done + math.ceil(missing / (2 * BATCH)))
                for each in pool.map(self.judge_batch, batches):
                    verdict.add(each)
                    progress(verdict)
        return verdict

    def shrink(self, failure: Failure) -> Failure:
        """Drop each optional line that the failure does not need."""
        for at in reversed(range(len(failure.program.lines))):
            lines = failure.program.lines
            if lines[at].optional:
                smaller = replace(failure.program, lines=lines[:at] + lines[at + 1 :])
                failures = self.judge([smaller], failure.scope).failures
                alike = (each for each in failures if each.fault.sort == failure.fault.sort)
                failure = next(alike, failure)
        return failure
