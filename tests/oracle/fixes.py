"""Applies each quick fix that scevd offers, and holds the fixed program against the first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tests.oracle.claims import Fault, Json
from tests.oracle.program import Line, Program
from tests.oracle.running import CompileError, Runner
from tests.oracle.running.files import Files
from tests.oracle.running.records import Ending, Log
from tests.oracle.subjects.source import publish
from tests.oracle.verdict import Failure, Verdict
from tests.support.client import Client


def applied(text: str, edits: list[Json]) -> str:
    starts = [0, *(at + 1 for at, letter in enumerate(text) if letter == "\n")]

    def span(edit: Json) -> list[int]:
        ends = edit["range"]["start"], edit["range"]["end"]
        return [starts[it["line"]] + it["character"] for it in ends]

    for edit in reversed(sorted(edits, key=span)):  # noqa: C413, since equal spans keep their order.
        start, end = span(edit)
        text = text[:start] + edit["newText"] + text[end:]
    return text


def offered(client: Client, program: Program, folder: Path) -> Iterator[tuple[str, Program]]:
    """Each fix's title, and the program with it, under a name of its own."""
    files = Files([program])
    (document,) = publish(client, files, folder)
    whole = {"start": document.position_at(0), "end": document.position_at(len(document.text))}
    actions = document.ask("textDocument/codeAction", range=whole, context={"diagnostics": []})
    document.close()
    above = len(files.lines[0]) - len(program.lines)
    for number, action in enumerate(actions):
        name = f"{program.name}{number}"
        text = applied(document.text, action["edit"]["changes"][document.uri])
        lines = [Line(it, it) for it in text.replace(program.name, name).splitlines()[above:]]
        yield action["title"], replace(program, name=name, lines=lines, sites=[])


def difference(before: Log, after: Log) -> tuple[int, str] | None:
    """The first run that ended with nothing undefined before the fix, and now ends otherwise."""
    for at, run in before.runs.items():
        now = after.runs[at]
        if run.ending == Ending.LEFT and (now.ending, now.result) != (run.ending, run.result):
            outcome = now.result if now.ending == Ending.LEFT else now.ending.name.lower()
            return at, f"it gave {run.result} before the fix, and {outcome} after"
    return None


def check(client: Client, runner: Runner, programs: Sequence[Program], folder: Path) -> Verdict:
    verdict, fixes = Verdict(), {}
    for program in programs:
        own = folder / program.name  # Each has its own database.
        own.mkdir()
        fixes |= {it.name: (title, program, it) for title, it in offered(client, program, own)}
    while True:
        try:
            batch = [*programs, *(fixed for _, _, fixed in fixes.values())]
            logs = dict(zip((it.name for it in batch), runner.run(batch), strict=True))
            break
        except CompileError as error:
            broken = {it.name: message for it, _, message in error.lines(Files(batch))}
            if not broken or not broken.keys() <= fixes.keys():
                raise
            for name, message in broken.items():
                title, _, fixed = fixes.pop(name)
                verdict.failures.append(Failure(Fault("fix", f"{title}: {message}"), fixed))
    for title, program, fixed in fixes.values():
        verdict.held["fix"] += 1
        if found := difference(logs[program.name], logs[fixed.name]):
            fault = Fault("fix", f"{title}: for {program.given(found[0])}, {found[1]}")
            verdict.failures.append(Failure(fault, program))
    return verdict
