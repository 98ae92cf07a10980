"""Programs whose answers are checked against a real run.

Each loop's body starts with `T(k)`, where k is the loop's position in the file. Built for a run,
that counts the trips of all threads; for scevd it is empty.
"""

import shutil
import subprocess

import pytest

from tests.support.ir import constant

PRELUDE = """\
#ifdef RUN
#include <stdio.h>
static long trips[8];
#define T(k) __atomic_fetch_add(&trips[k], 1, __ATOMIC_RELAXED)
__attribute__((destructor)) static void report(void) {
  for (int k = 0; k < 8; k++) printf("%ld ", trips[k]);
}
#else
#define T(k) (void)0
#endif
"""


def run(path, flags, compiler="gcc"):
    """How often each loop's body was entered."""
    if path.suffix == ".cpp":
        compiler = compiler.replace("gcc", "g++").replace("clang", "clang++")
    if shutil.which(compiler) is None:
        pytest.skip(f"{compiler} is not installed")
    program = path.with_suffix("")
    subprocess.run([compiler, "-w", "-DRUN", *flags, path, "-o", program], check=True)
    output = subprocess.run([program], check=True, capture_output=True, timeout=20).stdout
    return [int(word) for word in output.split()]


def assert_totals_hold(answer, trips):
    """For a program that enters each outermost loop once."""
    assert answer["problems"] == []
    for loop, ran in zip(answer["loops"], trips, strict=False):
        assert loop["tripCount"]["kind"] != "endless", loop["label"]
        assert constant(loop["total"]["exact"]) in (None, ran), loop["label"]
        most = constant(loop["total"]["max"])
        assert most is None or most >= ran, loop["label"]


def texts(answer, member="tripCount"):
    """Each loop's exact formula, or None."""
    assert answer["problems"] == []
    return [(loop[member]["exact"] or {"text": None})["text"] for loop in answer["loops"]]


def assert_blames(loop, flag):
    count = loop["tripCount"]
    assert count["kind"] == "unknown"
    assert count["reasons"][0]["code"] == "unsupported-flag"
    assert flag in count["reasons"][0]["text"]
