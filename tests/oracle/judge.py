"""Asks scevd about a batch of programs, and holds its answers against their runs."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from tests.oracle.claims import Fault, Json, Trial, formula, ir_names, unchecked_conditions
from tests.oracle.evaluator import UnreadableError, UnrecordedError
from tests.oracle.program import HEADERS, Program
from tests.oracle.running import Ending, Entry
from tests.support.client import Client, RpcError

NO_EXITS: Json = {"exitValues": [], "problems": []}


@dataclass
class Failure:
    fault: Fault
    program: Program
    scope: str
    site: int = 0
    entry: Entry | None = None
    # What was bound in the question that got the wrong answer, if anything.
    bindings: dict[str, int] | None = None


@dataclass
class Verdict:
    # Loops whose body was entered, by the `kind` of their count.
    loops: Counter[str] = field(default_factory=Counter)
    # Claims that were compared with a run, by sort.
    held: Counter[str] = field(default_factory=Counter)
    figures: Counter[str] = field(default_factory=Counter)
    unchecked: Counter[str] = field(default_factory=Counter)
    # The first of each sort for each loop.
    failures: list[Failure] = field(default_factory=list)

    def add(self, other: "Verdict") -> None:
        self.loops += other.loops
        self.held += other.held
        self.figures += other.figures
        self.unchecked += other.unchecked
        self.failures += other.failures


@dataclass
class Answers:
    """One function's loops and exit values, by site."""

    loops: dict[int, Json] = field(default_factory=dict)
    exits: dict[int, list[Json]] = field(default_factory=lambda: defaultdict(list))
    problems: list[str] = field(default_factory=list)


class Judge:
    def __init__(self, client: Client, programs: Sequence[Program], scope: str) -> None:
        self.programs = programs
        self.scope = scope
        self.verdict = Verdict()
        self._reported: set[tuple[str, int, str]] = set()
        lines = [(program.name, line.site) for program in programs for line in program.lines]
        self._places = dict(enumerate(lines, HEADERS.count("\n")))
        text = HEADERS + "".join(program.plain() for program in programs)
        self._document = client.open(text, f"file:///oracle/{programs[0].name}.c", "c")

    def judge(self, runs: Sequence[list[Entry]]) -> Verdict:
        answers = self._ask()
        for program, entries in zip(self.programs, runs, strict=True):
            own = answers[program.name]
            self._survey(program, own, entries)
            for entry in entries:
                self._try(program, own, entry)
            self._try_bound(program, own, entries)
        self._document.close()
        return self.verdict

    def _ask(self, *, with_exits: bool = True, **params: object) -> dict[str, Answers]:
        params |= {"flags": list(self.programs[0].flags), "scope": self.scope}
        # In turn, or two workers would each compile the text.
        loops, exits = self._document.ask("scev/loops", **params), NO_EXITS
        if with_exits:
            exits = self._document.ask("scev/exitValues", **params)
        answers: dict[str, Answers] = defaultdict(Answers)
        places = {it["id"]: self._places[it["range"]["start"]["line"]] for it in loops["loops"]}
        for loop in loops["loops"]:
            name, site = places[loop["id"]]
            if site is None:
                answers[name].problems.append(f"{loop['id']} is on a line without a loop")
            else:
                answers[name].loops[site] = loop
        for claim in exits["exitValues"]:
            name, site = places[claim["loop"]]
            if site is not None:
                answers[name].exits[site].append(claim)
        for problem in loops["problems"] + exits["problems"]:
            name = (problem["function"] or self.programs[0].name).partition("_")[0]
            answers[name].problems.append(f"{problem['code']}: {problem['text']}")
        return answers

    def _survey(self, program: Program, answers: Answers, entries: list[Entry]) -> None:
        """Take the figures, and find the faults that need no run."""
        figures = self.verdict.figures
        figures["entries"] += len(entries)
        figures["over budget"] += sum(entry.ending == Ending.OVER_BUDGET for entry in entries)
        entered = {entry.site.index for entry in entries if entry.trips > 0}
        for site in range(len(program.sites)):
            loop, exits = answers.loops.get(site), answers.exits[site]
            if site in entered:
                self.verdict.loops[loop["tripCount"]["kind"] if loop else "unknown"] += 1
            if loop:
                claims = loop["tripCount"], loop["total"], *exits
                self.verdict.unchecked.update(unchecked_conditions(*claims))
            elif not answers.problems:
                self._fail(Fault("missing", "the loop is not listed"), program, site)
        self._proofread(program, answers)

    def _proofread(self, program: Program, answers: Answers, bindings: Json | None = None) -> None:
        for problem in answers.problems:
            self._fail(Fault("problem", problem), program, 0, None, bindings)
        for site, loop in answers.loops.items():
            for text in ir_names(loop, answers.exits[site]):
                self._fail(Fault("ir-name", text), program, site, None, bindings)

    def _try(
        self, program: Program, answers: Answers, entry: Entry, bindings: Json | None = None
    ) -> None:
        for site, loop in answers.loops.items():
            trial = Trial(entry, self.verdict.held)
            if site == entry.site.index:
                trial.count(loop["tripCount"])
                for claim in answers.exits[site]:
                    trial.exit_value(claim)
            if program.sites[site].outermost == entry.site.index:
                trial.total(loop["total"], site)
            for fault in trial.faults:
                self._fail(fault, program, site, entry, bindings)

    def _try_bound(self, program: Program, answers: Answers, entries: list[Entry]) -> None:
        """Ask again with the values of one entry, and hold that answer against that entry."""
        entries = [entry for entry in entries if entry.site.index in answers.loops]
        if not entries:
            return
        entry = Random(program.plain()).choice(entries)
        loop = answers.loops[entry.site.index]
        bindings = bindings_for(program, entry, loop)
        if not bindings:
            return
        self.verdict.figures["bound"] += 1
        texts = {name: str(value) for name, value in bindings.items()}
        # Exit values are held only against an entry that reached the statement after the loop.
        with_exits = bool(entry.after and answers.exits[entry.site.index])
        try:
            asked = self._ask(with_exits=with_exits, function=loop["function"], bindings=texts)
        except RpcError as error:
            self._fail(Fault("refused", str(error)), program, entry.site.index, entry, bindings)
            return
        self._proofread(program, asked[program.name], bindings)
        self._try(program, asked[program.name], entry, bindings)

    def _fail(
        self,
        fault: Fault,
        program: Program,
        site: int,
        entry: Entry | None = None,
        bindings: Json | None = None,
    ) -> None:
        if (key := (program.name, site, fault.sort)) not in self._reported:
            self._reported.add(key)
            self.verdict.failures.append(Failure(fault, program, self.scope, site, entry, bindings))


def bindings_for(program: Program, entry: Entry, loop: Json) -> dict[str, int]:
    """The inputs, and the names in the loop's count.

    An input that has changed since the call is left out: its name would stand for two values.
    """
    given = program.given(entry.run)
    formulas = [it for member in ("exact", "max") if (it := loop["tripCount"][member])]
    wanted = {*given, *(each["name"] for formula in formulas for each in formula["variables"])}
    values = {name: value for name, value in entry.numbers.items() if name in wanted}
    for name in sorted(wanted):
        if name.startswith("strlen("):
            with contextlib.suppress(ArithmeticError, UnreadableError, UnrecordedError):
                values[name] = formula(name, entry.site)(entry.before)
    return {name: value for name, value in values.items() if given.get(name, value) == value}
