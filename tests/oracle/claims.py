"""Holds what scevd says of one loop against what happened in one entry into it."""

import functools
import json
import math
import operator
import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from tests.oracle.evaluator import Evaluate, Number, UnreadableError, UnrecordedError, read
from tests.oracle.program import Site
from tests.oracle.running.records import Ending, Entry

Json = dict[str, Any]

# A program says if it breaks one of these. A run that was cut short may yet have broken any other.
ALWAYS_KEPT = ("strict-aliasing", "calls-return", "whole-program", "library", "no-interposition")
# Each member of an exit value, with its sort of failure and how it compares with the real value.
EXIT_CLAIMS = {
    "value": ("exit", operator.eq),
    "min": ("exit.min", operator.le),
    "max": ("exit.max", operator.ge),
}


@dataclass(frozen=True)
class Fault:
    sort: str
    detail: str
    # What was true, in the words of tests/cases.
    truth: str = ""


@functools.lru_cache(maxsize=256)
def formula(text: str, site: Site) -> Evaluate:
    return read(text, site.names)


class Trial:
    """The claims about one entry. `held` counts those that were owed, and so compared, by sort."""

    def __init__(self, entry: Entry, held: Counter[str], broken: Collection[str] = ()) -> None:
        self.broken = broken
        self.entry = entry
        self.held = held
        self.left = entry.ending == Ending.LEFT
        self.faults: list[Fault] = []
        self._values: dict[str, Number] = {}

    def count(self, count: Json) -> None:
        trips, assumptions = self.entry.trips, count["assumptions"]
        if self.entry.ending == Ending.COUNTER_OVERFLOWED:
            self._overflow(count)
            return
        truth = (
            f"runs {trips}" if self.left else "hangs" * (self.entry.ending == Ending.OVER_BUDGET)
        )
        matches = self._matcher(assumptions)
        self._hold("exact", count["exact"], assumptions, "exact", matches, trips, truth)
        for member in ("max", "constantMax"):
            self._hold(member, count[member], assumptions, member, operator.ge, trips, truth)
        if self.left and count["multiple"] != "1":
            self._hold("multiple", count["multiple"], assumptions, "exact", divides, trips, truth)
        if count["kind"] == "endless" and trips > 0:
            # No loop may be called endless on trust in a definition.
            trusting = [each for each in assumptions if each["code"] not in self.broken]
            if self._owed(trusting, ""):
                self._must_hang("endless", assumptions, "")

    def hang(self, count: Json) -> None:
        """The entry has the values of `hangsFor`."""
        if self.entry.ending != Ending.COUNTER_OVERFLOWED:
            self._must_hang("hangsFor", count["assumptions"], f"for {count['hangsFor']}, ")

    def exits(self, exits: list[Json], ways: Sequence[int | None]) -> None:
        """No exit's count is less than the trips, and that of the exit taken is no more."""
        if self.entry.ending == Ending.COUNTER_OVERFLOWED:
            return
        trips, taken = self.entry.trips, []
        for each, way in zip(exits, ways, strict=True):
            if self.left and way in (self.entry.way, None):
                taken.append(each)
            for member in ("exact", "max"):
                claim, assumptions = each[member], each["assumptions"]
                self._hold(f"exits.{member}", claim, assumptions, member, operator.ge, trips, "")
        placed = self.entry.way in ways
        if (
            placed
            and taken
            and all(it["exact"] and self._owed(it["assumptions"], "exact") for it in taken)
        ):
            texts = [it["exact"]["text"] for it in taken]
            least = f"min({', '.join(texts)})" if texts[1:] else texts[0]
            self._hold("exits.taken", least, [], "", operator.eq, trips, "")

    def total(self, total: Json, index: int) -> None:
        """The total of a loop in the nest that this entry is at the top of."""
        if self.entry.ending == Ending.COUNTER_OVERFLOWED:
            return
        trips, assumptions = self.entry.counts[index], total["assumptions"]
        truth = f"total {trips}" if self.left else ""
        for member in ("exact", "max", "constantMax"):
            agrees = self._matcher(assumptions) if member == "exact" else operator.ge
            self._hold(f"total.{member}", total[member], assumptions, member, agrees, trips, truth)

    def owed_value(self, claims: Json, member: str) -> Number | float | None:
        """What this formula comes to, if the entry keeps its conditions and it has a value.

        It is infinite if a power in it is too large to work out.
        """
        if claims[member] is None or not self._owed(claims["assumptions"], member):
            return None
        try:
            return self._evaluate(claims[member]["text"])
        except OverflowError:
            return math.inf
        except ArithmeticError:
            return None

    def exit_value(self, claim: Json) -> None:
        name, after = claim["name"], self.entry.after
        if not after or not is_valued(claim):
            return
        if name not in after:
            self.faults.append(Fault("unrecorded-name", f"an exit value is given for {name}"))
            return
        value, truth = after[name], f"exit {name} {after[name]}"
        for member, (sort, agrees) in EXIT_CLAIMS.items():
            self._hold(sort, claim[member], claim["assumptions"], "", agrees, value, truth, name)

    def _ended(self, assumptions: list[Json]) -> bool:
        """Whether the loop ended in a way that these assumptions do not rule out."""
        if self.entry.ending != Ending.ESCAPED:
            return self.left
        return all(each["code"] != "calls-return" for each in assumptions)

    def _matcher(self, assumptions: list[Json]) -> Callable[[Number, int], bool]:
        return operator.eq if self._ended(assumptions) else operator.ge

    def _must_hang(self, sort: str, assumptions: list[Json], lead: str) -> None:
        self.held[sort] += 1
        if self._ended(assumptions):
            trips = self.entry.trips
            self.faults.append(Fault(sort, f"{lead}it ended after {trips} trips", f"runs {trips}"))

    def _overflow(self, count: Json) -> None:
        codes = [each["code"] for each in count["assumptions"]]
        if count["exact"] is None or "no-signed-overflow" in codes:
            return
        if self._owed(count["assumptions"], "exact"):
            detail = f"exact is {count['exact']['text']}, but the counter overflowed"
            self.faults.append(Fault("unstated-overflow", detail, "assumes no-signed-overflow"))

    def _hold(
        self,
        sort: str,
        claim: Json | str | None,
        assumptions: list[Json],
        member: str,
        agrees: Callable[[Number, int], bool],
        seen: int,
        truth: str,
        subject: str = "",
    ) -> None:
        if claim is None or (assumptions and not self._owed(assumptions, member)):
            return
        self.held[sort] += 1
        texts = (claim,) if isinstance(claim, str) else (claim["text"], claim["constant"])
        for text in filter(None, texts):
            try:
                value = self._evaluate(text)
            except ArithmeticError as error:
                self.faults.append(Fault("undefined", f"{sort} is {text}: {error!r}", truth))
                continue
            if value is not None and not agrees(value, seen):
                said = text if text == str(value) else f"{text} = {value}"
                ran = seen if self.left else f"{seen} and more"
                given = [each["condition"] or each["code"] for each in assumptions]
                detail = f"{subject or sort} is {said}, given {given}; the run had {ran}"
                self.faults.append(Fault(sort, detail, truth))

    def _owed(self, assumptions: list[Json], member: str) -> bool:
        """Whether the run is known to keep the assumptions that the member, or any, rests on."""
        undefined = None
        for each in assumptions:
            if member and member not in (each.get("appliesTo") or [member]):
                continue
            if each["code"] in self.broken:
                return False
            if each["condition"] is None:
                kept = self.left or each["code"] in ALWAYS_KEPT
                if not kept or each["code"] in ("condition", "must-progress"):
                    return False
                continue
            try:
                if not self._evaluate(each["condition"]):
                    return False
            except ArithmeticError as error:  # Harmless if another condition fails.
                undefined = Fault("undefined", f"a condition is {each['condition']}: {error!r}")
        if undefined:
            self.faults.append(undefined)
        return not undefined

    def _evaluate(self, text: str) -> Number | None:
        if text in self._values:
            return self._values[text]
        try:
            value = self._values[text] = formula(text, self.entry.site)(self.entry.before)
            return value
        except UnrecordedError as error:
            self.faults.append(Fault("unrecorded-name", f"{error} in {text}"))
        except KeyError as error:
            self.faults.append(Fault("unrecorded-name", f"{error} is no integer, in {text}"))
        except UnreadableError as error:
            self.faults.append(Fault("unreadable", f"{text}: {error}"))
        return None


def is_valued(exit_value: Json) -> bool:
    return any(exit_value[member] for member in EXIT_CLAIMS)


def divides(divisor: Number, value: int) -> bool:
    return value % divisor == 0


def ir_names(loop: Json, exits: list[Json]) -> list[str]:
    """The strings with a `%name` in them, outside LLVM's own answer."""
    whole = json.dumps([{**it, "llvm": None, "instances": None} for it in (loop, *exits)])
    strings = re.findall(r'"(?:[^"\\]|\\.)*"', whole) if "%" in whole else []
    return [it for it in strings if re.search(r"%[\w\\]", it)]


def unchecked_conditions(*claims: Json) -> set[str]:
    """The sentences of the conditions that give no test to evaluate."""
    assumptions = (each for claim in claims for each in claim["assumptions"])
    return {it["text"] for it in assumptions if it["code"] == "condition" and not it["condition"]}
