"""How a batch is built and asked about: its language, compiler, flags and scope."""

import functools
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

CLANG, GCC = "clang-22", "gcc"

# Each is drawn for a batch with this chance.
FLAGS = {
    "-fwrapv": 0.25,
    "-fno-strict-aliasing": 0.15,
    "-funsigned-char": 0.15,
    "-fshort-enums": 0.15,
    "-fPIC": 0.12,
}
# Flags that scevd may refuse or give up on, so a batch has one of them at most.
RARE_FLAGS = {
    CLANG: (
        "-ffp-eval-method=double",
        "-ffp-eval-method=extended",
        "-mdaz-ftz",
        "-O1 -mfma -ffp-contract=fast",
        "-mfma",
        "-fno-strict-return",
        "-fno-builtin",
        "-fno-strict-overflow",
    ),
    GCC: (
        "-funsigned-bitfields",
        "-fsingle-precision-constant",
        "-mfpmath=387",
        "-O2 -mfma",
        "-fopenmp",
        "-fno-strict-overflow",
    ),
}
LEVELS = {"-O0": 25, "-O1": 1, "-O2": 1, "-Os": 0.5}


@dataclass(frozen=True)
class Setting:
    flags: tuple[str, ...] = ()
    scope: str = "function"
    compiler: str = CLANG
    cpp: bool = False

    def __str__(self) -> str:
        return " ".join([f"at {self.scope} scope:", self.driver, *self.flags])

    @property
    def driver(self) -> str:
        return {CLANG: "clang++-22", GCC: "g++"}[self.compiler] if self.cpp else self.compiler

    @property
    def optimised(self) -> bool:
        return any(flag.startswith("-O") and flag != "-O0" for flag in self.flags)

    @property
    def wraps(self) -> bool:
        return "-fwrapv" in self.flags or "-fno-strict-overflow" in self.flags

    @property
    def interposable(self) -> bool:
        """Whether the first file is a shared library, whose definitions the program may replace."""
        heeded = self.compiler == GCC or "-fsemantic-interposition" in self.flags
        return heeded and "-fPIC" in self.flags and self.scope != "program"

    def strict(self) -> "Setting":
        """The build that traps most: GCC and optimisers fold some undefined behaviour away."""
        foreign = {*RARE_FLAGS[GCC]} - {*RARE_FLAGS[CLANG]}
        kept = (it for it in self.flags if it not in foreign and not it.startswith("-O"))
        flags = self.flags if self.compiler == CLANG and not self.optimised else tuple(kept)
        return replace(self, compiler=CLANG, flags=flags)


@functools.cache
def runs_here(flags: str) -> bool:
    return "-mfma" not in flags or " fma " in Path("/proc/cpuinfo").read_text()


def draw(rng: Random, scope: str, *, cpp: bool, rare: float) -> Setting:
    """`rare` is the chance of one of the rare flags."""
    compiler = GCC if rng.random() < 0.25 + rare / 4 else CLANG
    flags = rng.choices(list(LEVELS), list(LEVELS.values()))
    flags += [flag for flag, chance in FLAGS.items() if rng.random() < chance]
    if "-fPIC" in flags and compiler == CLANG:
        flags.append("-fsemantic-interposition")
    if rng.random() < rare and runs_here(chosen := rng.choice(RARE_FLAGS[compiler])):
        flags += chosen.split()
    if cpp:
        flags.append(rng.choice(["-std=gnu++17", "-std=gnu++20"]))
        flags += ["-stdlib=libc++"] * (compiler == CLANG and rng.random() < 0.4)
    return Setting(tuple(flags), scope, compiler, cpp)
