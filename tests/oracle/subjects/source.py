"""A batch as C or C++, with a compilation database that names its compiler and flags."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tests.oracle.claims import Fault, Json
from tests.oracle.program import NAMES, Program
from tests.oracle.running import CompileError, Runner
from tests.oracle.running.files import Files
from tests.oracle.running.records import Ending, Log
from tests.oracle.subjects import Answers, Place, Subject
from tests.support.client import Client
from tests.support.document import Document


def publish(client: Client, files: Files, folder: Path) -> list[Document]:
    """Open the files that scevd may see, beside their database."""
    setting = files.setting
    seen = range(len(files.lines) if setting.scope == "program" else 1)
    commands = [
        {
            "directory": str(folder),
            "file": name,
            "arguments": [setting.driver, *setting.flags, name],
        }
        for name in map(files.name, seen)
    ]
    (folder / "compile_commands.json").write_text(json.dumps(commands))
    language = "cpp" if setting.cpp else "c"
    return [
        client.open(files.plain(it), (folder / files.name(it)).as_uri(), language) for it in seen
    ]


class Source(Subject):
    is_source = True

    def __init__(
        self, client: Client, runner: Runner, programs: Sequence[Program], folder: Path
    ) -> None:
        self.programs, self.runner, self.faults = list(programs), runner, []
        self._relabelled: set[str] = set()
        files = Files(programs)
        self.setting = files.setting
        self.documents = publish(client, files, folder)
        self._lines = {
            it.uri: lines for it, lines in zip(self.documents, files.lines, strict=False)
        }
        self.params = {"scope": self.setting.scope}
        if self.setting.scope == "program":
            self.params["program"] = list(self._lines)

    def place(self, document: Document, loop: Json) -> Place | None:
        if loop["uri"] != document.uri:
            return None
        first, last = (loop["range"][end]["line"] for end in ("start", "end"))
        program, line = self._lines[document.uri][first]
        if line.site is None and re.match(r" *at\d+:", line.plain):
            self._relabelled.add(program.name)  # The cycle is listed, at a label without a probe.
            return None
        if line.site is not None and not program.sites[line.site].written:
            first = last = None  # A cycle of jumps has no test of its own.
        lines = [it["range"] and it["range"]["start"]["line"] for it in loop["exits"]]
        ways = [None if it is None else 0 if it in (first, last) else it + 1 for it in lines]
        return program.name, line.site, ways

    def need_not_list(self, program: Program) -> set[int]:
        seen = range(len(self.documents))
        sites = {it.site for it in program.lines if it.site is not None and it.files[0] not in seen}
        if program.name in self._relabelled:
            sites |= {it.index for it in program.sites if not it.written}
        return sites

    def run(self, answers: dict[str, Answers]) -> list[Log]:
        for program in self.programs:
            program.sites = [answers[program.name].probed(program, it) for it in program.sites]
        while True:
            try:
                return self.runner.run(self.programs)
            except CompileError as error:
                if not self._drop_names(error):
                    raise

    def _drop_names(self, error: CompileError) -> bool:
        """Take the names that came from answers out of the lines that do not compile."""
        dropped = False
        for program, line, message in error.lines(Files(self.programs)):
            for index in (int(found[2]) for found in NAMES.finditer(line.probed)):
                site = program.sites[index]
                if asked := [name.text for name in site.names if name.type is None]:
                    kept = tuple(name for name in site.names if name.type)
                    program.sites[index], dropped = replace(site, names=kept), True
                    fault = Fault("unrecorded-name", f"among {', '.join(asked)}: {message}")
                    self.faults.append((fault, program, index))
        return dropped

    def undefined_runs(self, programs: Sequence[Program]) -> dict[str, set[int]]:
        strict = self.setting.strict()
        if strict == self.setting:
            return {}
        return {
            program.name: {at for at, run in log.runs.items() if run.ending >= Ending.TRAPPED}
            for program, log in zip(programs, self.runner.run(programs, strict), strict=True)
        }
