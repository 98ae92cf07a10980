"""Generates, asks about, runs and judges batches. The seed alone decides what they are."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from random import Random
from subprocess import TimeoutExpired

from tests.oracle.claims import Fault
from tests.oracle.running import CompileError
from tests.oracle.setting import Setting
from tests.oracle.subjects import PATIENCE
from tests.oracle.work.generator import Generator
from tests.oracle.work.inputs import sampled
from tests.oracle.work.judge import Failure, Judge, Verdict
from tests.oracle.work.program import Program
from tests.oracle.work.twin import Twin, head
from tests.support.client import Client, RpcError

PROGRAMS = 30


def draw_setting(rng: Random, *, cpp: bool) -> Setting:
    flags = [rng.choice(["-O0", "-O0", "-O2"]), *["-fwrapv"] * (rng.random() < 0.15)]
    if cpp:
        flags.append(rng.choice(["-std=gnu++17", "-std=gnu++20"]))
        flags += ["-stdlib=libc++"] * (rng.random() < 0.4)
    return Setting(tuple(flags), "file", cpp=cpp)


class Campaign:
    def __init__(self, client: Client, folder: Path, seed: int) -> None:
        self.client, self.folder, self.seed = client, folder, seed
        self.verdict = Verdict()

    def run(self, calls: int) -> Verdict:
        """Goes on until that many calls are checked, or three batches have had nothing to check."""
        barren = 0
        for number in itertools.count():
            before = self.verdict.calls["checked"]
            self.judge_batch(number)
            barren += self.verdict.calls["checked"] == before
            if self.verdict.calls["checked"] >= calls or barren == 3:
                break
        return self.verdict

    def judge_batch(self, number: int, size: int = PROGRAMS) -> None:
        """Odd batches are C++."""
        rng = Random(f"{self.seed}/work/{number}")
        setting = draw_setting(rng, cpp=number % 2 == 1)
        names = (f"b{number}p{at}" for at in range(size))
        programs = [Generator(rng, it, cpp=setting.cpp).generate() for it in names]
        try:
            self.judge(programs, setting, rng)
        except (CompileError, RpcError, RuntimeError, TimeoutError, TimeoutExpired) as error:
            fault = Fault("unjudged", f"{type(error).__name__}: {' '.join(str(error).split())}")
            whole = Program(f"b{number}", "".join(it.text for it in programs))
            self.verdict.failures.append(Failure(fault, whole, setting))

    def judge(self, programs: Sequence[Program], setting: Setting, rng: Random) -> None:
        text = head(setting) + "".join(program.plain() for program in programs)
        uri = (self.folder / f"{programs[0].name}.{'cpp' if setting.cpp else 'c'}").as_uri()
        document = self.client.open(text, uri, "cpp" if setting.cpp else "c")
        asked = document.send("scev/work", scope=setting.scope, flags=setting.flags)
        answer = asked.result(PATIENCE)
        document.close()
        works = {it["displayName"]: it["work"] for it in answer["functions"]}
        twin = Twin(programs, setting, self.folder)
        for program in programs:
            failures = []
            for function in (it for it in program.functions if it.exported):
                calls = sampled(rng, function)
                if function.name not in works:
                    detail = f"{function.name} is not listed: {answer['problems'][:3]}"
                    failures.append(Failure(Fault("missing", detail), program, setting))
                    continue
                judge = Judge(function, works[function.name], self.verdict)
                # Without a proved bound, there is nothing that a run could contradict.
                if not (judge.work["max"] or judge.work["constantMax"]):
                    calls = []
                runs = twin.run(calls + judge.growth_calls())
                faults = judge.judge(runs[: len(calls)], runs[len(calls) :])
                failures += [Failure(fault, program, setting, call) for fault, call in faults]
            # A wrong order must not hide a wrong bound.
            failures.sort(key=lambda it: it.fault.sort == "degree")
            self.verdict.failures += failures[:1]
