"""Generates, runs and judges batches of programs. The seed alone decides what they are."""

import contextlib
import math
import multiprocessing
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from subprocess import CalledProcessError
from typing import NamedTuple

from tests.oracle import csmith, fixes
from tests.oracle.claims import Fault
from tests.oracle.judge import Judge
from tests.oracle.plan import Part
from tests.oracle.program import Program
from tests.oracle.running import CompileError, Runner
from tests.oracle.setting import Setting
from tests.oracle.subjects.ir import Ir
from tests.oracle.subjects.source import Source
from tests.oracle.verdict import Failure, Verdict
from tests.support.client import Client, RpcError

# The share of the programs that are asked about again, with bindings.
BOUND = 0.15
# One batch in this many is asked for exit values, which cost as much as the counts.
VALUES = 3


class Batch(NamedTuple):
    part: str
    number: int
    size: int


@dataclass
class Campaign:
    socket: Path
    runner: Runner
    seed: int
    parts: dict[str, Part]

    @contextlib.contextmanager
    def _session(self) -> Iterator[tuple[Client, Path]]:
        with Client.connect(self.socket) as client, self.runner.scratch() as folder:
            client.initialize()
            yield client, Path(folder)

    def judge(self, part: str, programs: Sequence[Program], **depth: float) -> Verdict:
        form = Ir if self.parts[part].language == "IR" else Source
        with self._session() as (client, folder):
            verdict = Verdict()
            if part.endswith("fixes"):  # First, since the judge adds runs that hang.
                verdict = fixes.check(client, self.runner, programs, folder)
            verdict.add(Judge(form(client, self.runner, programs, folder), **depth).judge())
        verdict.compilers[programs[0].setting.compiler] = verdict.loops.total()
        return verdict

    def _generate_and_judge(self, batch: Batch) -> Verdict:
        rng = Random(f"{self.seed}/{batch.part}/{batch.number}")
        if batch.part == "csmith":
            with self._session() as (client, folder):
                return csmith.check(client, rng.getrandbits(31), folder)
        programs = self.parts[batch.part].programs(rng, batch.size)
        return self.judge(batch.part, programs, with_values=batch.number % VALUES == 0, bound=BOUND)

    def judge_batch(self, batch: Batch) -> Verdict:
        try:
            verdict = self._generate_and_judge(batch)
        except (CompileError, CalledProcessError, RpcError, RuntimeError, TimeoutError) as error:
            # It is a failure, but the other batches go on.
            fault = Fault("unjudged", f"{batch}: {type(error).__name__}: {error}")
            verdict = Verdict(failures=[Failure(fault, Program("", "batch", Setting()))])
        language = self.parts[batch.part].language
        verdict.parts[batch.part] = verdict.languages[language] = verdict.loops.total()
        for failure in verdict.failures:
            failure.part = batch.part
        return verdict

    def run(self, loops: int, jobs: int, progress: Callable[[Verdict], None]) -> Verdict:
        """Judge batches, side by side, until each part has executed its share of the loops."""
        verdict, done = Verdict(), []
        with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
            while batches := self._next_round(loops, verdict, done):
                for each in (pool.map if jobs > 1 else map)(self.judge_batch, batches):
                    verdict.add(each)
                    progress(verdict)
                done += batches
        return verdict

    def _next_round(self, loops: int, verdict: Verdict, done: list[Batch]) -> list[Batch]:
        """Batches for the loops that are missing, with the parts spread evenly among them."""
        whole, planned = sum(part.share for part in self.parts.values()), []
        failing = Counter(failure.part for failure in verdict.failures)
        for name, part in self.parts.items():
            sizes, executed = [it.size for it in done if it.part == name], verdict.parts[name]
            missing = math.ceil(loops * part.share / whole) - executed
            if missing <= 0 or (failing[name] and not executed):
                continue
            # The first round falls short, and tells how many loops a program gives.
            each = executed / sum(sizes) if executed else 2 if part.kinds else 30
            programs = math.ceil(1.05 * missing / each) + 3 * bool(part.kinds)
            count = math.ceil(programs / part.size)
            size = math.ceil(programs / count)
            planned += [(at / count, Batch(name, len(sizes) + at, size)) for at in range(count)]
        return [batch for _, batch in sorted(planned)]

    def shrink(self, failure: Failure) -> Failure:
        """Drop each optional line that the failure does not need."""
        for at in reversed(range(len(failure.program.lines))):
            lines = failure.program.lines
            if lines[at].optional:
                smaller = replace(failure.program, lines=lines[:at] + lines[at + 1 :])
                with contextlib.suppress(CompileError):
                    found = self.judge(failure.part, [smaller]).failures
                    alike = (each for each in found if each.fault.sort == failure.fault.sort)
                    failure = replace(next(alike, failure), part=failure.part)
        return failure
