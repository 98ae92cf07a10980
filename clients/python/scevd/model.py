"""The protocol's shapes, with its members' names in snake case and its numbers as integers.

A member that an older daemon lacks comes last, and has a default.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Optional

from ._text import place, printable


@dataclass(frozen=True)
class Position:
    """Both count from 0, and `character` in Python's characters."""

    line: int
    character: int


@dataclass(frozen=True)
class Range:
    """From `start` up to, and not including, `end`."""

    start: Position
    end: Position


@dataclass(frozen=True)
class Variable:
    """A name in a formula. It stands for its value on entry to the loop."""

    name: str
    bits: int
    signed: bool
    range: Optional[Range]
    source_name: Optional[str]


@dataclass(frozen=True)
class Formula:
    """Arithmetic on unbounded integers. It prints as its text."""

    text: str
    constant: Optional[int]
    variables: tuple[Variable, ...]

    def __str__(self) -> str:
        return self.text

    def __format__(self, spec: str) -> str:
        return format(self.text, spec)

    def __int__(self) -> int:
        if self.constant is None:
            raise ValueError(f"{self.text} is no constant: give its names values with bindings")
        return self.constant


@dataclass(frozen=True)
class Assumption:
    """Something unproved that an answer rests on."""

    code: str
    text: str
    range: Optional[Range]
    condition: Optional[str]
    applies_to: tuple[str, ...]
    near_limit: bool = False


@dataclass(frozen=True)
class Reason:
    """Why something is not known."""

    code: str
    text: str
    range: Optional[Range]


@dataclass(frozen=True)
class ProofStep:
    """One step behind a proved answer, in the source's names."""

    rule: str
    text: str
    range: Optional[Range]


@dataclass(frozen=True)
class Doubt:
    """What would make a likely count wrong. Its text follows "unless"."""

    code: str
    text: str
    range: Optional[Range]
    quoted: tuple[str, ...]
    near_limit: bool


@dataclass(frozen=True)
class Likely:
    """A count that is not proved, and is wrong only if something in `unless` happens."""

    exact: Optional[Formula]
    max: Formula
    constant_max: Optional[int]
    unless: tuple[Doubt, ...]

    def __str__(self) -> str:
        return f"~ ≤ {self.max}" if self.exact is None else f"~ {self.exact}"


@dataclass(frozen=True)
class TripCount:
    """How often a loop runs, per entry. `kind` is exact, bounded, endless or unknown."""

    kind: str
    exact: Optional[Formula]
    max: Optional[Formula]
    constant_max: Optional[int]
    multiple: int
    assumptions: tuple[Assumption, ...]
    reasons: tuple[Reason, ...]
    hangs_for: Optional[Mapping[str, int]] = None
    proof: Optional[tuple[ProofStep, ...]] = None
    likely: Optional[Likely] = None

    def __str__(self) -> str:
        if self.exact is not None:
            return f"× {self.exact}"
        if self.likely is not None:
            return str(self.likely) if self.max is None else f"≤ {self.max}, {self.likely}"
        bound = self.constant_max if self.max is None else self.max
        return self.kind if bound is None else f"≤ {bound}"


@dataclass(frozen=True)
class Total:
    """The trip count summed over the enclosing loops, for one entry into the outermost."""

    exact: Optional[Formula]
    max: Optional[Formula]
    assumptions: tuple[Assumption, ...]
    constant_max: Optional[int] = None
    proof: Optional[tuple[ProofStep, ...]] = None
    likely: Optional[Likely] = None


@dataclass(frozen=True)
class Exit:
    """The trip count if the loop leaves by this exit, were the others never taken."""

    block: Optional[str]
    range: Optional[Range]
    exact: Optional[Formula]
    max: Optional[Formula]
    assumptions: tuple[Assumption, ...]


@dataclass(frozen=True)
class LlvmExit:
    """Stock ScalarEvolution on one exit, in its own notation."""

    block: str
    exit_count: Optional[str]
    constant_max_exit_count: Optional[str]
    symbolic_max_exit_count: Optional[str]
    predicated_exit_count: Optional[str]
    predicates: tuple[str, ...]


@dataclass(frozen=True)
class LlvmCounts:
    """Stock ScalarEvolution on one loop, in its own notation."""

    header: str
    backedge_taken_count: Optional[str]
    constant_max_backedge_taken_count: Optional[str]
    symbolic_max_backedge_taken_count: Optional[str]
    predicated_backedge_taken_count: Optional[str]
    predicates: tuple[str, ...]
    trip_multiple: int
    exits: tuple[LlvmExit, ...]
    truncated: bool


@dataclass(frozen=True)
class SourceLocation:
    """Where an IR file's debug info puts a loop. Line and column count from 1."""

    file: str
    line: int
    column: int


@dataclass(frozen=True)
class Fact:
    """What an author declares. `kind` is accept, assume, bound, forever or stable."""

    kind: str
    expression: str
    reason: str
    source: str
    constant: Optional[int]
    refuted: Optional[str]


@dataclass(frozen=True)
class Measured:
    """How often real runs reached a loop, and the trips that they made in all."""

    entries: int
    trips: int


@dataclass(frozen=True)
class Loop:
    """A loop or an irreducible cycle. `parent` is another loop's `id`."""

    id: str
    function: str
    display_name: str
    label: str
    parent: Optional[str]
    depth: int
    uri: str
    range: Optional[Range]
    head: Optional[Range]
    back_edges: tuple[Range, ...]
    spans: tuple[Range, ...]
    source: Optional[SourceLocation]
    trip_count: TripCount
    total: Total
    exits: tuple[Exit, ...]
    llvm: Optional[LlvmCounts]
    beyond_llvm: bool
    facts: tuple[Fact, ...] = ()
    measured: Optional[Measured] = None
    role: Optional[str] = None


@dataclass(frozen=True)
class ExitValue:
    """What a value is when its loop is left. With no closed form, it may have `min` and `max`."""

    loop: str
    name: str
    range: Optional[Range]
    value: Optional[Formula]
    used_after_loop: bool
    assumptions: tuple[Assumption, ...]
    reasons: tuple[Reason, ...]
    llvm: Optional[str]
    min: Optional[Formula] = None
    max: Optional[Formula] = None


@dataclass(frozen=True)
class Expansion:
    """One transform's test of whether an expression is cheap enough to compute."""

    loop: str
    subject: str
    name: Optional[str]
    transform: Optional[str]
    expression: str
    truncated: bool
    insertion_block: str
    range: Optional[Range]
    cost: Optional[int]
    budget: int
    high_cost: bool
    safe: bool
    target: str
    cpu: str


@dataclass(frozen=True)
class Instruction:
    """The target's costs of one instruction, by kind."""

    function: str
    name: str
    instruction: str
    range: Optional[Range]
    costs: Mapping[str, Optional[int]]
    target: str
    cpu: str


@dataclass(frozen=True)
class Bounds:
    """The least and the greatest value, both included."""

    min: int
    max: int


@dataclass(frozen=True)
class Stride:
    """How far an element moves on each trip of one loop. None if that varies."""

    loop: str
    label: str
    bytes: Optional[Formula]
    elements: Optional[Formula]


@dataclass(frozen=True)
class Value:
    """How a value changes from trip to trip of the innermost loop that holds it."""

    function: str
    name: str
    type: str
    range: Optional[Range]
    loop: Optional[str]
    kind: str
    start: Optional[Formula]
    step: Optional[Formula]
    stride_bytes: Optional[Formula]
    no_wrap: tuple[str, ...]
    bounds: Optional[Bounds]
    at_iteration: Optional[Formula]
    exit_value: Optional[Formula]
    assumptions: tuple[Assumption, ...]
    reasons: tuple[Reason, ...]
    llvm: Optional[str]
    truncated: bool
    strides: tuple[Stride, ...] = ()


@dataclass(frozen=True)
class LikelyWork(Likely):
    """Likely work, with its growth as in `Work`."""

    order: str
    degree: Optional[float]
    logs: int


@dataclass(frozen=True)
class Work:
    """The most trips that one call makes. Names mean their values on entry to the function.

    `kind` is exact, bounded or unknown. `degree` is None if the bound is exponential or absent.
    """

    kind: str
    exact: Optional[Formula]
    max: Optional[Formula]
    constant_max: Optional[int]
    likely: Optional[LikelyWork]
    assumptions: tuple[Assumption, ...]
    reasons: tuple[Reason, ...]
    order: Optional[str]
    degree: Optional[float]
    logs: int
    shape: str

    def __str__(self) -> str:
        if self.max is not None:
            return f"≤ {self.max}" if self.exact is None else f"= {self.exact}"
        return f"? {self.shape}" if self.likely is None else str(self.likely)


@dataclass(frozen=True)
class WorkPart:
    """A loop, call or routine. Its `work` is its share of one call of the whole function."""

    kind: str
    label: str
    callee: Optional[str]
    uri: str
    range: Optional[Range]
    work: Work
    each: Optional[str]
    parts: tuple[WorkPart, ...]


@dataclass(frozen=True)
class UnseenCall:
    """A function with no body and no model, whose work is left out."""

    name: str
    range: Optional[Range]


@dataclass(frozen=True)
class WorkWarning:
    """A call that makes its loop's work a degree higher than the text shows."""

    code: str
    text: str
    cure: str
    range: Optional[Range]
    loop: Optional[Range]


@dataclass(frozen=True)
class FunctionWork:
    """The work of one call of a function, with its parts, the heaviest first."""

    function: str
    display_name: str
    uri: str
    range: Optional[Range]
    head: Optional[Range]
    work: Work
    parts: tuple[WorkPart, ...]
    unseen: tuple[UnseenCall, ...]
    warnings: tuple[WorkWarning, ...]


@dataclass(frozen=True)
class Problem:
    """Something that could not be analysed, and why."""

    uri: str
    function: Optional[str]
    code: str
    text: str
    range: Optional[Range]

    def __str__(self) -> str:
        subject = f"{self.function}: " if self.function else ""
        return printable(f"{place(self.uri, self.range)}: {subject}{self.text} [{self.code}]")


@dataclass(frozen=True)
class Command:
    """The flags that a source file was compiled with, and those left out."""

    file: str
    directory: str
    arguments: tuple[str, ...]
    origin: str
    dropped: tuple[str, ...]


@dataclass(frozen=True)
class Instance:
    """A loop in one instance of a template."""

    id: str
    function: str
    display_name: str


@dataclass(frozen=True)
class ServerInfo:
    """Which daemon answers."""

    name: str
    version: str
    llvm_version: str
    build: str


@dataclass(frozen=True)
class WorkerStats:
    """One worker process."""

    pid: int
    units: int
    memory_bytes: int


@dataclass(frozen=True)
class Stats:
    """The daemon's counters."""

    hits: int
    misses: int
    invalidations: int
    evictions: int
    restarts: int
    units: int
    documents: int
    connections: int
    memory_bytes: int
    cache_bytes: int
    cache_limit_bytes: int
    pid: int
    uptime_seconds: int
    socket: Optional[str]
    log_file: Optional[str]
    workers: tuple[WorkerStats, ...]
    listening: tuple[str, ...] = ()
    disk_cache: Optional[str] = None
    disk_cache_bytes: int = 0
    disk_cache_limit_bytes: int = 0
    optimised: int = 0
