"""Asks scevd about a batch of programs, and holds its answers against their runs."""

import contextlib
from collections import defaultdict
from random import Random

from tests.oracle.claims import Fault, Json, Trial, formula, ir_names, unchecked_conditions
from tests.oracle.evaluator import UnreadableError, UnrecordedError
from tests.oracle.program import Program
from tests.oracle.running.records import Ending, Entry, Log
from tests.oracle.subjects import Answers, Listed, Subject, among
from tests.oracle.verdict import Failure, Verdict
from tests.support.client import RpcError


class Judge:
    """`bound` is the share of the programs that are asked about again, with bindings."""

    def __init__(self, subject: Subject, *, with_values: bool = True, bound: float = 1) -> None:
        self.subject = subject
        self.with_values = with_values and subject.is_source
        self.bound = bound
        self.verdict = Verdict()
        self._failures: list[Failure] = []

    def judge(self) -> Verdict:
        answers = self._ask()
        programs = self.subject.programs
        for program in programs:
            add_hanging_runs(program, answers[program.name])
        logs = self.subject.run(answers)
        self._failures += [Failure(*each) for each in self.subject.faults]
        for program, log in zip(programs, logs, strict=True):
            own = answers[program.name]
            self._survey(program, own, log.entries)
            for entry in log.entries:
                self._try(program, own, entry)
            self._try_hangs(program, own, log)
            self._try_bound(program, own, log.entries)
        self._conclude()
        return self.verdict

    def _ask(self) -> dict[str, Answers]:
        answers: dict[str, Answers] = defaultdict(Answers)
        for document in self.subject.documents:
            for name, own in self.subject.ask(document, with_values=self.with_values).items():
                answers[name].loops += own.loops
                answers[name].problems += own.problems
        return answers

    def _survey(self, program: Program, answers: Answers, entries: list[Entry]) -> None:
        """Take the figures, and find the faults that need no run."""
        figures = self.verdict.figures
        figures["entries"] += len(entries)
        figures["over budget"] += sum(entry.ending == Ending.OVER_BUDGET for entry in entries)
        listed, exempt = {it.site: it for it in answers.loops}, self.subject.need_not_list(program)
        for site in program.sites:
            most = max((it.trips for it in entries if it.site.index == site.index), default=0)
            if it := listed.get(site.index):
                self.verdict.loops[it.loop["tripCount"]["kind"]] += most > 0
                claims = it.loop["tripCount"], it.loop["total"], *it.values
                self.verdict.unchecked.update(unchecked_conditions(*claims))
            elif (site.written or most > 1) and not answers.problems and site.index not in exempt:
                self._fail(Fault("missing", "the loop is not listed"), program, site.index)
        self._proofread(program, answers)

    def _proofread(self, program: Program, answers: Answers, bindings: Json | None = None) -> None:
        for problem in answers.problems:
            self._fail(Fault("problem", problem), program, 0, None, bindings)
        for it in answers.loops if self.subject.is_source else ():
            for text in ir_names(it.loop, it.values):
                self._fail(Fault("ir-name", text), program, it.site, None, bindings)

    def _try(
        self, program: Program, answers: Answers, entry: Entry, bindings: Json | None = None
    ) -> None:
        trial, index = Trial(entry, self.verdict.held, program.breaks), entry.site.index
        for it in answers.loops:
            if not among(it.instances, entry):
                continue
            if it.site == index:
                trial.count(it.loop["tripCount"])
                trial.exits(it.loop["exits"], it.ways)
                for claim in it.values:
                    if among(claim["instances"], entry):
                        trial.exit_value(claim)
            if program.sites[it.site].outermost == index:
                trial.total(it.loop["total"], it.site)
            while trial.faults:
                self._fail(trial.faults.pop(0), program, it.site, entry, bindings)

    def _try_hangs(self, program: Program, answers: Answers, log: Log) -> None:
        for it in answers.loops:
            if not (values := hanging_values(it)):
                continue
            for entry in log.entries:
                # A parameter that has changed since the call may stand for either value.
                given = program.given(entry.run)
                if entry.site.index == it.site and all(
                    entry.before.get(name) == value == given.get(name, value)
                    for name, value in values.items()
                ):
                    trial = Trial(entry, self.verdict.held, program.breaks)
                    trial.hang(it.loop["tripCount"])
                    for fault in trial.faults if among(it.instances, entry) else ():
                        self._fail(fault, program, it.site, entry)
            self._try_reaching(program, it, values, log)

    def _try_reaching(self, program: Program, it: Listed, values: Json, log: Log) -> None:
        """Where `hangsFor` gives every input of the function, the run itself must hang."""
        if len(values) != len(program.inputs) or "sample()" in program.plain():
            return
        if it.loop["displayName"].partition("(")[0] != program.name:
            return
        for at, run in log.runs.items():
            if program.given(at) == values and run.ending == Ending.LEFT:
                fault = Fault("hangsFor", f"for {values}, the function returned")
                self._failures.append(Failure(fault, program, it.site, run=at))

    def _try_bound(self, program: Program, answers: Answers, entries: list[Entry]) -> None:
        """Ask again with the values of one entry, and hold that answer against that entry."""
        rng = Random(program.plain())
        if rng.random() >= self.bound:
            return
        pairs = [(e, it) for it in answers.loops for e in entries if e.site.index == it.site]
        if not pairs:
            return
        entry, it = rng.choice(pairs)
        if not among(it.instances, entry) or not (
            bindings := bindings_for(program, entry, it.loop)
        ):
            return
        if len(it.instances) > 1:  # The values may be those of an instance with other types.
            return
        self.verdict.figures["bound"] += 1
        try:
            asked = self.subject.ask(
                it.document,
                # Exit values are held only against an entry that reached the next statement.
                with_values=bool(entry.after and it.values),
                function=it.loop["function"],
                bindings={name: str(value) for name, value in bindings.items()},
            )[program.name]
        except RpcError as error:
            self._fail(Fault("refused", str(error)), program, it.site, entry, bindings)
            return
        self._proofread(program, asked, bindings)
        self._try(program, asked, entry, bindings)

    def _fail(
        self,
        fault: Fault,
        program: Program,
        site: int,
        entry: Entry | None = None,
        bindings: Json | None = None,
    ) -> None:
        # The probes are in place before this question, so a name that is new in it cannot be read.
        if bindings and fault.sort == "unrecorded-name":
            return
        self._failures.append(Failure(fault, program, site, entry, bindings, entry and entry.run))

    def _conclude(self) -> None:
        """Keep the first failure of each sort for each loop, of those that defined runs show."""
        suspects = {it.program.name: it.program for it in self._failures if it.run is not None}
        undefined = self.subject.undefined_runs(list(suspects.values())) if suspects else {}
        firsts: dict[tuple[str, int, str], Failure] = {}
        for it in self._failures:
            if it.run not in undefined.get(it.program.name, ()):
                firsts.setdefault((it.program.name, it.site, it.fault.sort), it)
        self.verdict.failures = list(firsts.values())


def hanging_values(listed: Listed) -> dict[str, int]:
    values = listed.loop["tripCount"]["hangsFor"] or {}
    return {name: int(value) for name, value in values.items()}


def add_hanging_runs(program: Program, answers: Answers) -> None:
    """Add a run with the values of each `hangsFor` that names inputs."""
    for values in filter(None, map(hanging_values, answers.loops)):
        if not (usual := next(filter(None, program.runs), None)):
            return
        pairs = zip(program.inputs, usual, strict=True)
        run = tuple(it.type.wrap(values.get(it.text, old)) for it, old in pairs)
        if run not in program.runs:
            program.runs = [*program.runs, run]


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
