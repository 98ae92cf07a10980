"""What scevd is asked about: a batch of programs as source, or as IR."""

import abc
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tests.oracle.claims import Fault, Json, is_valued
from tests.oracle.names import names_in, texts_in
from tests.oracle.program import INSTANCE, TEXT_START, TEXT_ZEROS, Program, Site
from tests.oracle.running.records import Entry, Log
from tests.support.document import Document

PATIENCE = 600

# A loop's program, its site if it has one, and its exits' ways.
Place = tuple[str, int | None, list[int | None]]


@dataclass
class Listed:
    """A loop in an answer."""

    site: int
    loop: Json
    document: Document
    # What `Entry.way` is for each of its exits. One without a range, None here, may be any.
    ways: list[int | None]
    # The loops that it stands for, each with its `id` and `displayName`.
    instances: list[Json]
    # Its exit values. Each has its own `instances`, since those may disagree where counts agree.
    values: list[Json] = field(default_factory=list)


def among(instances: list[Json], entry: Entry) -> bool:
    """Whether the entry was into one of these instances, if its loop is in a template."""
    instance = entry.before.get(INSTANCE)
    return instance is None or any(f"<{instance}," in it["displayName"] for it in instances)


@dataclass
class Answers:
    """What scevd says of one program."""

    loops: list[Listed] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def probed(self, program: Program, site: Site) -> Site:
        """The site with the names that claims about an entry into it need, and the inputs."""
        claims, values = [], []
        for it in self.loops:
            if it.site == site.index:
                claims += [it.loop["tripCount"], *it.loop["exits"]]
                values += [claim for claim in it.values if is_valued(claim)]
            if program.sites[it.site].outermost == site.index:
                claims.append(it.loop["total"])
        kept = {INSTANCE, TEXT_START.text, TEXT_ZEROS.text}
        kept |= {it.text for it in program.inputs if it.named} | {it["name"] for it in values}
        kept |= {it.text for it in site.names if it.is_greatest}  # Their probes count on places.
        texts = " ".join(texts_in(claims + values))
        names = names_in(claims + values, site.names)
        names = tuple(it for it in names if it.text in kept or it.text in texts)
        return replace(site, names=names, followed=bool(values))


class Subject(abc.ABC):
    """`programs` gain names and runs once the answers are known."""

    is_source: bool
    programs: list[Program]
    documents: list[Document]
    params: Json
    # Faults that keep a name from being read, each with its program and site.
    faults: list[tuple[Fault, Program, int]]

    @abc.abstractmethod
    def place(self, document: Document, loop: Json) -> Place | None:
        """None if the loop has no probes."""

    @abc.abstractmethod
    def run(self, answers: dict[str, Answers]) -> list[Log]:
        """Run the programs, with probes for the names in these answers."""

    def need_not_list(self, program: Program) -> set[int]:
        """The sites that scevd is not asked about, or may have listed elsewhere."""
        return set()

    def undefined_runs(self, programs: Sequence[Program]) -> dict[str, set[int]]:
        """The runs that `run` let pass, though they have undefined behaviour."""
        return {}

    def ask(self, document: Document, *, with_values: bool, **params: object) -> dict[str, Answers]:
        answers: dict[str, Answers] = defaultdict(Answers)
        answer = document.send("scev/loops", **self.params, **params).result(PATIENCE)
        problems, by_id = answer["problems"], {}
        for loop in answer["loops"]:
            if not (placed := self.place(document, loop)):
                continue
            name, site, ways = placed
            if site is None:
                answers[name].problems.append(f"{loop['id']} is on a line without a loop")
                continue
            instances = answer["instances"].get(loop["id"], [loop])
            answers[name].loops.append(listed := Listed(site, loop, document, ways, instances))
            by_id |= {it["id"]: listed for it in instances}
        if with_values:  # In turn, or two workers would each compile the text.
            answer = document.send("scev/exitValues", **self.params, **params).result(PATIENCE)
            problems += answer["problems"]
            for claim in answer["exitValues"]:
                if listed := by_id.get(claim["loop"]):
                    instances = answer["instances"].get(claim["loop"], listed.instances)
                    listed.values.append({**claim, "instances": instances})
        for problem in problems:
            name = owner(problem["function"] or "") or self.programs[0].name
            answers[name].problems.append(f"{problem['code']}: {problem['text']}")
        return answers


def owner(function: str) -> str:
    """The program whose name this function's holds."""
    found = re.search(r"f\d+x", function)
    return found[0] if found else ""
