"""A batch as IR. Its probes go into the very text that scevd is asked about."""

import functools
import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tests.oracle.claims import Json
from tests.oracle.evaluator import UnrecordedError
from tests.oracle.graph import Graph
from tests.oracle.integers import I64, Integer
from tests.oracle.program import Line, Name, Program, Site
from tests.oracle.running import PROBES, Runner
from tests.oracle.running.files import Files
from tests.oracle.running.records import MOST_SITES, Ending, Log
from tests.oracle.setting import CLANG
from tests.oracle.subjects import Answers, Place, Subject, owner
from tests.support.client import Client
from tests.support.document import Document

DEFINITION = re.compile(r"^define [^\n]*?@([\w.]+)\([^\n]*\n(?:[^}\n][^\n]*\n|\n)*}\n", re.M)
DECLARATIONS = """
declare i32 @nesting()
declare void @leaveTo(i32)
declare void @header(i32, i32, i32, ptr, i32)
@way = external global i32
"""


def lower(files: Files, folder: Path) -> str:
    """The IR at the batch's `-O` level or, if that is 0, after `mem2reg`."""
    source = folder / files.name(0)
    source.write_text(files.plain() + files.callers())
    command = [CLANG, *files.setting.flags, *PROBES, "-fno-discard-value-names", "-S", "-emit-llvm"]
    text = subprocess.check_output([*command, "-Xclang", "-disable-O0-optnone", source, "-o", "-"])
    if not files.setting.optimised:
        text = subprocess.check_output(["opt-22", "-S", "-passes=mem2reg"], input=text)
    return text.decode()


@dataclass
class Function:
    """A definition: its first line, and each block's instructions by its label."""

    head: str
    blocks: dict[str, list[str]]
    graph: Graph[str]
    # The site of each loop that has one, by its header.
    sites: dict[str, int] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str) -> "Function":
        head, _, body = text.removesuffix("}\n").partition("\n")
        pieces = re.split(r"^([\w.-]+):.*\n", body, flags=re.M)
        # A `switch` is one instruction, though it has several lines.
        codes = (re.split(r"\n(?!    |  ])", it.rstrip("\n")) for it in pieces[2::2])
        blocks = dict(zip(pieces[1::2], codes, strict=True))
        targets = {it: re.findall(r"label %([\w.-]+)", code[-1]) for it, code in blocks.items()}
        return cls(head, blocks, Graph(targets))

    def around(self, block: str) -> list[str]:
        return [header for header in self.graph.around(block) if header in self.sites]

    def way(self, block: str) -> int:
        return list(self.blocks).index(block.removeprefix("%")) + 1

    def type_of(self, name: str) -> str | None:
        """The type of a value, if it is an integer or a pointer."""
        if name in self.definitions:
            return result_type(self.definitions[name][1])
        # Without the attributes' arguments, as in `range(i32 0, 9)`.
        parameters = re.sub(r"(?<= )\w+\([^()]*\)", "", self.head)
        found = re.search(rf"[(,] ?(i\d+|ptr) [^%]*{re.escape(name)}[,)]", parameters)
        return "ptr" if name.startswith("@") else found and found[1]

    @functools.cached_property
    def definitions(self) -> dict[str, tuple[str, str]]:
        """Each value's block and instruction."""
        codes = ((block, it.partition(" = ")) for block, code in self.blocks.items() for it in code)
        return {name.strip(): (block, code) for block, (name, _, code) in codes if code}

    def read(self, name: str, header: str, copies: dict[str, str]) -> str:
        """The value as the header can use it. What the loop computes is added to `copies`."""
        block, code = self.definitions.get(name, (None, ""))
        is_phi = code.startswith("phi ")
        if block is None or (
            block in self.graph.dominators[header] and (block != header or is_phi)
        ):
            return name
        if is_phi or re.search(r"\bcall\b(?!.*@(llvm\.|strlen))", code):
            raise UnrecordedError(name)
        copy = f"%probe.{header}.copy.{name[1:]}"
        copies[copy] = re.sub(r"%[\w.-]+", lambda it: self.read(it[0], header, copies), code)
        return copy

    def probed(self, sites: Sequence[Site]) -> str:
        lines = [self.head]
        for block, code in self.blocks.items():
            phis = sum(" = phi " in it for it in code)
            first, last = ([], [])
            if block in self.graph.predecessors and self.sites:
                first = list(self._probes(block, sites))
                # A block sets the way before any exit, whose target then ends the entry.
                last = [f"  store i32 {self.way(block)}, ptr @way"] * bool(self.around(block))
            lines += [f"{block}:", *code[:phis], *first, *code[phis:-1], *last, code[-1]]
        return "\n".join([*lines, "}\n"])

    def _probes(self, block: str, sites: Sequence[Site]) -> Iterator[str]:
        own, depth = f"%probe.{block}", len(self.around(block))
        if block == self.graph.blocks[0]:
            yield "  %probe.words = alloca [64 x i64]\n  %probe.base = call i32 @nesting()"
        elif block not in self.sites:
            if any(self.around(it) != self.around(block) for it in self.graph.predecessors[block]):
                yield f"  {own} = add i32 %probe.base, {depth}\n  call void @leaveTo(i32 {own})"
        else:
            yield from self._header(block, sites[self.sites[block]], own, depth)

    def _header(self, block: str, site: Site, own: str, depth: int) -> Iterator[str]:
        sources = [
            it
            for it, code in self.blocks.items()
            for _ in re.findall(rf"label %{re.escape(block)}(?![\w.-])", code[-1])
        ]
        edges = ", ".join(f"[{int(it not in self.graph.loops[block])}, %{it}]" for it in sources)
        yield f"  {own}.first = phi i32 {edges}"
        words, copies = 0, {}
        values = [self.read(name.text, block, copies) for name in site.names]
        yield from (f"  {copy} = {code}" for copy, code in copies.items())
        for at, (name, value) in enumerate(zip(site.names, values, strict=True)):
            of, bits = self.type_of(name.text), 128 if name.type.bits > 64 else 64
            cast = "ptrtoint" if of == "ptr" else "bitcast" if of == f"i{bits}" else "sext"
            yield f"  {own}.v{at} = {cast} {of} {value} to i{bits}"
            yield f"  {own}.p{at} = getelementptr i64, ptr %probe.words, i32 {words}"
            yield f"  store i{bits} {own}.v{at}, ptr {own}.p{at}, align 8"
            words += bits // 64
        yield f"  {own} = add i32 %probe.base, {depth - 1}"
        arguments = f"i32 {site.index}, i32 {own}, i32 {own}.first, ptr %probe.words, i32 {words}"
        yield f"  call void @header({arguments})"


def result_type(instruction: str) -> str | None:
    operation = instruction.split()[0]
    if operation in ("getelementptr", "alloca"):
        return "ptr"
    if operation in ("icmp", "fcmp"):
        return "i1"
    types = re.findall(r"\b(?<![%.@])(i\d+|ptr)\b", instruction)
    if operation == "select":
        return types[1]
    if " to " in instruction or (operation == "extractvalue" and instruction.endswith("1")):
        return types[-1] if operation != "extractvalue" else types[1]
    return types[0] if types else None


class Ir(Subject):
    """Only the runs that end, with nothing undefined, in the probed source are made."""

    is_source = False

    def __init__(
        self, client: Client, runner: Runner, programs: Sequence[Program], folder: Path
    ) -> None:
        self.runner, self.folder, self.faults = runner, folder, []
        files = Files(programs)
        sound = [
            {at for at, run in log.runs.items() if run.ending == Ending.LEFT}
            for log in runner.run(programs, files.setting.strict())
        ]
        self.text = lower(files, folder)
        self.documents = [client.open(self.text, (folder / "batch.ll").as_uri())]
        self.params = {"scope": files.setting.scope}
        by_name = {it.name: replace(it, lines=[], common=[], sites=[]) for it in programs}
        self.programs, self.functions = list(by_name.values()), {}
        for found in DEFINITION.finditer(self.text):
            if owner(found[1]) and not found[1].startswith("call_"):
                self._adopt(by_name[owner(found[1])], found[1], found[0])
        for program, defined in zip(self.programs, sound, strict=True):
            program.runs = [run if at in defined else None for at, run in enumerate(program.runs)]

    def _adopt(self, program: Program, name: str, text: str) -> None:
        function = self.functions[name] = Function.parse(text)
        for header in list(function.graph.loops)[: MOST_SITES - len(program.sites)]:
            index = function.sites[header] = len(program.sites)
            program.sites.append(Site(index, function.sites[function.around(header)[0]], ()))
        for line in text.splitlines():
            program.lines.append(Line(line, line, function.sites.get(line.partition(":")[0])))

    def place(self, document: Document, loop: Json) -> Place | None:
        function = self.functions.get(loop["function"])
        header = (loop["llvm"]["header"] if loop["llvm"] else "").removeprefix("%")
        if not function or header not in function.sites:
            return None
        ways = [function.way(it["block"]) for it in loop["exits"]]
        return owner(loop["function"]), function.sites[header], ways

    def run(self, answers: dict[str, Answers]) -> list[Log]:
        by_name = {program.name: program for program in self.programs}

        def probed(found: re.Match[str]) -> str:
            if not (function := self.functions.get(found[1])):
                return found[0]
            program = by_name[owner(found[1])]
            for header, index in function.sites.items():
                asked = answers[program.name].probed(program, program.sites[index]).names
                names = filter(None, (typed(function, header, name) for name in asked))
                program.sites[index] = replace(program.sites[index], names=tuple(names))
            return function.probed(program.sites)

        # The probes write memory, whatever the optimiser found of the functions without them.
        text = re.sub(r" (memory\([^)]*\)|willreturn)", "", DEFINITION.sub(probed, self.text))
        text = re.sub(r"(?m)^(attributes #\d+ = \{) \}", r"\1 nounwind }", text)
        source = self.folder / "probed.ll"
        source.write_text(text + DECLARATIONS)
        return self.runner.link_and_run(self.programs, [CLANG, "-w", source], self.folder)


def typed(function: Function, header: str, name: Name) -> Name | None:
    try:
        function.read(name.text, header, {})
    except UnrecordedError:
        return None
    if not (of := function.type_of(name.text)):
        return None
    pointer = of == "ptr"
    return Name(name.text, I64 if pointer else Integer(of, int(of[1:]), signed=of != "i1"), pointer)
