"""Finds the names in scevd's formulas and conditions, so that probes can read them."""

import contextlib
import functools
from collections.abc import Iterable, Iterator

from tests.oracle.claims import Json
from tests.oracle.evaluator import UnreadableError, UnrecordedError, read
from tests.oracle.integers import I64, Integer
from tests.oracle.program import Name

FORMULAS = ("exact", "min", "max", "value")


@functools.lru_cache(maxsize=4096)
def lacking(text: str, names: tuple[Name, ...]) -> str:
    """The first name in the text that is none of these."""
    with contextlib.suppress(UnreadableError):
        try:
            read(text, names)
        except UnrecordedError as error:
            return str(error)
    return ""


def texts_in(claims: Iterable[Json]) -> Iterator[str]:
    """The formulas and conditions of these counts, totals, exits and exit values."""
    for claim in claims:
        yield from (it["text"] for it in map(claim.get, FORMULAS) if it)
        yield from filter(None, (it["condition"] for it in claim["assumptions"]))


def names_in(
    claims: Iterable[Json], known: tuple[Name, ...] = (), *, typed: bool = False
) -> tuple[Name, ...]:
    """The known names, and the others that these claims have.

    With `typed`, those have the types that scevd gives them. Else the compiler is to tell.
    """
    names, conditions = {name.text: name for name in known}, set()
    for claim in claims:
        if "name" in claim:
            names.setdefault(claim["name"], Name(claim["name"], None))
        conditions.update(filter(None, (it["condition"] for it in claim["assumptions"])))
        for formula in filter(None, map(claim.get, FORMULAS)):
            for it in formula["variables"]:
                text, of = it["name"], Integer("", it["bits"], it["signed"])
                if text not in names and (text.isidentifier() or lacking(text, known) or typed):
                    names[text] = Name(text, of if typed else None)
    # A condition lists no variables, so the reader is asked for each one that it lacks.
    for condition in sorted(conditions):
        while (text := lacking(condition, tuple(names.values()))) and text not in names:
            names[text] = Name(text, I64 if typed else None)
    return tuple(names.values())
