"""Small programs, and ways to put a fault into what scevd says of them."""

import contextlib
from concurrent.futures import Future
from pathlib import Path
from random import Random

import pytest

from tests.oracle.integers import I32, between
from tests.oracle.judge import Judge
from tests.oracle.program import Program, counting
from tests.oracle.setting import Setting
from tests.oracle.subjects.source import Source
from tests.oracle.writer import Writer


def writer(**setting):
    return Writer(Random(0), Program("f0x", "written out", Setting(**setting)))


def counter_to_n(counter, bound, test, step, **setting):
    """`for (i = 0; TEST; STEP)` beside a sum, where `n` is from 1 to 300."""
    f = writer(**setting)
    f.parameter("n", bound, between(1, 300))
    f.local("sum", I32, "0")
    f.local("i", counter, "0")
    with f.loop("for", test, counting(step)):
        f.say("sum += 2;", optional=True)
    return f.finish()


@contextlib.contextmanager
def tampering(client, plant, when=lambda _: True):
    """Has `plant` change each loop, exit value and quick fix in scevd's answers."""
    send = client.send

    def tampered(method, params):
        answer = send(method, params).result()
        if when(params):
            is_list = isinstance(answer, list)
            for item in answer if is_list else answer.get("loops") or answer.get("exitValues", []):
                plant(item)
        reply = Future()
        reply.set_result(answer)
        return reply

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(client, "send", tampered)
        yield


def judged(client, runner, program, plant=lambda _: None, when=lambda _: True, form=Source):
    """The failures once the fault is planted."""
    with tampering(client, plant, when), runner.scratch() as folder:
        return Judge(form(client, runner, [program], Path(folder))).judge().failures


def formula(text, *names):
    variables = [{"name": it, "bits": 32, "signed": True} for it in names]
    return {"text": text, "constant": None, "variables": variables}


def sorts(failures):
    return {failure.fault.sort for failure in failures}


def change(*path, to):
    """Plants `to(old)` at this path, in the items that have something there."""

    def plant(item):
        for key in path[:-1]:
            item = item.get(key) or {}
        if item.get(path[-1]) is not None:
            item[path[-1]] = to(item[path[-1]])

    return plant
