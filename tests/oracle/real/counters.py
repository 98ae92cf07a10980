"""Puts counters into C or C++. Of scevd's answer it uses where loops start, and the names."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from tests.oracle.claims import Json
from tests.oracle.program import Site, as_code

HERE = Path(__file__).parent
KEYWORD = re.compile(r"(for|while|do)\b")
TOKEN = re.compile(r"""[(){};]|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'""")


def outermost_blocks(text: str) -> Iterator[range]:
    """The insides of the braces at file scope: functions' bodies among them."""
    depth = 0
    for token in TOKEN.finditer(text):
        if token[0] == "{" and (depth := depth + 1) == 1:
            start = token.end()
        elif token[0] == "}" and (depth := depth - 1) == 0:
            yield range(start, token.start())


def head_of(text: str, keyword: int) -> tuple[list[int], int]:
    """The semicolons in the parentheses after a keyword, and the place after them."""
    depth, semicolons = 0, []
    for token in TOKEN.finditer(text, keyword):
        depth += (token[0] in "({") - (token[0] in ")}")
        if token[0] == ";" and depth == 1:
            semicolons.append(token.start())
        if depth == 0:
            return semicolons, token.end()
    raise ValueError(f"the head at {keyword} does not end")


def readable(name: str) -> str:
    return re.sub(r"\blength\((?=.*,)", "COUNTED_LENGTH(", as_code(name))


def insertions(text: str, at: int, frame: str, index: int, site: Site) -> list[tuple[int, str]]:
    """`if (x, 0) {} else` runs `x` before a statement, wherever that statement ends."""
    values = "".join(f"COUNTED_VALUE({readable(name.text)}), " for name in site.names)
    enter = (
        f'\n#line 1 "names of {index}"\nCOUNTED_ENTER({frame}, {index}, {values})\n#line 1 "-"\n'
    )
    trip = f" if ({frame}.trips++, 0) {{}} else "
    if text.startswith("do", at):
        return [(at, f"if ({enter}, 0) {{}} else "), (at + len("do"), trip)]
    semicolons, end = head_of(text, at)
    if len(semicolons) < 2:
        return [(at, f"if ({enter}, 0) {{}} else "), (end, trip)]
    # A `for` is entered after its first clause, which may declare the names.
    first, second = semicolons
    test = "" if text[first + 1 : second].strip() else "1"
    return [
        (at, f"if ({frame}.starting = 1, 0) {{}} else "),
        (first + 1, f"({frame}.starting ? {enter} : 0), {test}"),
        (end, trip),
    ]


def instrument(text: str, loops: list[Json], sites: list[Site], *, cpp: bool) -> tuple[str, int]:
    """The text with counters, and how many loops have one: those that `goto` makes do not."""
    lines = [0, *itertools.accumulate(len(line) + 1 for line in text.split("\n"))]
    starts = [loop["range"]["start"] for loop in loops]
    places = {lines[it["line"]] + it["character"]: index for index, it in enumerate(starts)}
    waiting = sorted((at for at in places if KEYWORD.match(text, at)), reverse=True)
    added, counted = [], len(waiting)
    while cpp and waiting:
        at = waiting.pop()
        added.append((at, f"if (CountedScope counted{at}{{}}; 0) {{}} else "))
        added += insertions(text, at, f"counted{at}", places[at], sites[places[at]])
    for body in outermost_blocks(text):
        own = []
        while waiting and waiting[-1] in body:
            own.append(waiting.pop())
        added += [(body.start, f"COUNTED_FRAME(counted{at});") for at in own]
        for at in own:
            added += insertions(text, at, f"counted{at}", places[at], sites[places[at]])
    pieces, done = [], 0
    for at, piece in sorted(added, key=lambda it: it[0]):
        pieces += [text[done:at], piece]
        done = at
    return "".join(pieces) + text[done:], counted
