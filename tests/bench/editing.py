"""Ranged edits to an open module, each timed up to its new answer."""

import itertools
import random
import re
from pathlib import Path

from tests.bench.measure import Json, Wire, encode
from tests.support.ir import counted

COMPARISON = re.compile(r"  %[\w.]+ = icmp \w+ i\d+ %[\w.]+, (\d+)\b")


def change(line: int, end: tuple[int, int], text: str) -> Json:
    start = {"line": line, "character": 0}
    return {"range": {"start": start, "end": {"line": end[0], "character": end[1]}}, "text": text}


class Editor:
    """Each edit is undone afterwards, so that line numbers stay those of the file."""

    def __init__(self, wire: Wire, module: Path) -> None:
        self.wire = wire
        self.text = module.read_text()
        self.document = {"uri": f"untitled:{module.name}"}
        self.versions = itertools.count(2)
        self.random = random.Random(1)
        item = {**self.document, "languageId": "llvm", "version": 1, "text": self.text}
        opened = encode("textDocument/didOpen", {"textDocument": item}, request=False)
        wire.exchange(opened + encode("scev/stats"))
        loops = wire.ask("scev/loops", {"textDocument": self.document})["loops"]
        self.lines = self.text.split("\n")
        self.places = self.find_places({loop["function"] for loop in loops})

    def find_places(self, functions: set[str]) -> list[tuple[str, int, int]]:
        """For each function with a loop: its name, its line, and a comparison with a number."""
        places, name, start = [], "", 0
        for number, line in enumerate(self.lines):
            if line.startswith("define "):
                name, start = line.split("@", 1)[1].split("(", 1)[0], number
            elif name in functions and COMPARISON.match(line):
                places.append((name, start, number))
                name = ""
        return places

    def edited(self, edit: Json) -> bytes:
        document = {**self.document, "version": next(self.versions)}
        params = {"textDocument": document, "contentChanges": [edit]}
        return encode("textDocument/didChange", params, request=False)

    def question(self, function: str | None) -> bytes:
        return encode("scev/loops", {"textDocument": self.document, "function": function})

    def one_edit(self, kind: str) -> float:
        function, start, line = self.random.choice(self.places)
        old, fresh = self.lines[line], self.random.randrange(2, 100)
        if kind == "changed line":
            found = COMPARISON.match(old)
            assert found
            new = f"{old[: found.start(1)]}{fresh + (fresh == int(found[1]))}{old[found.end(1) :]}"
            edit, undo = change(line, (line, len(old)), new), change(line, (line, len(new)), old)
        else:
            new = f"  %inserted = add i32 1, {fresh}\n"
            if kind == "new function":
                function, line, new = "added", start, counted("added", fresh)
            edit, undo = change(line, (line, 0), new), change(line, (line + new.count("\n"), 0), "")
        built = self.wire.ask("scev/stats")["misses"]
        elapsed, answer = self.wire.timed(self.edited(edit) + self.question(function))
        stats = self.wire.timed(self.edited(undo) + encode("scev/stats"))[1]
        if not answer["loops"] or stats["misses"] != built + 1:
            raise RuntimeError(f"a {kind} in {function} did not rebuild just that function")
        return elapsed

    def resend(self) -> float:
        """The whole text again with one more line, up to one function's answer."""
        self.text += "\n"
        messages = self.edited({"text": self.text}) + self.question(self.places[0][0])
        return self.wire.timed(messages)[0]


KINDS = ("changed line", "inserted line", "new function")
