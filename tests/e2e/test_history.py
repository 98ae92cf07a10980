"""After any edits and questions, every answer equals a fresh daemon's."""

import os
import random
import re

import pytest

from tests.support import CASES
from tests.support.client import Client, RpcError
from tests.support.ir import counted

SEEDS = range(int(os.environ.get("SCEVD_TEST_SEEDS", "6")))
STEPS = 12

START = "\n".join(
    [
        (CASES / "counts.ll").read_text(),
        "%pair = type { i32, i32 }",
        "@limit = constant %pair { i32 20, i32 5 } ; größe 😀",
        counted("loads", "%n", setup="%n = load i32, ptr @limit", attributes="#0"),
        counted("ranged", "%n", parameters="ptr %p", setup="%n = load i32, ptr %p, !range !0"),
        'attributes #0 = { nounwind "target-cpu"="znver3" }',
        "!0 = !{i32 1, i32 50}\n",
    ]
)

# A pattern, and what may take the place of one of its matches.
EDITS = [
    (r"(?<=[ ,] )\d+$|(?<=i32 )\d+", ["0", "1", "7", "99"]),
    (r"\b(?:slt|ult|ne)\b", ["slt", "sle", "ult", "ne", "eq"]),
    (r"= add(?: n[su]w)*", ["= add", "= add nsw", "= add nuw", "= mul"]),
    (r"= (?:constant|global)", ["= constant", "= global"]),
    (r"\bnounwind\b", ["nounwind mustprogress"]),
    (r"@\w+", ["@renamed", "@gauss", "@limit"]),
    (r"^", ["\n", "; é😀\n", "\r\n"]),
    (r"^(?=define)", [counted("added", 8)]),
    (r"^define[^}]*}\n", [""]),
    (r"^.+\n", [""]),
    (r"[{}]", [""]),
    (r"(?<=\w) ", ['"', "{", "}", ";", "\n", "\ndefine "]),
]


def edit(document, chance):
    """Make a random edit, and return the splice that undoes it."""
    pattern, replacements = chance.choice(EDITS)
    spans = [match.span() for match in re.finditer(pattern, document.text, re.MULTILINE)]
    start, end = chance.choice(spans or [(0, 0)])
    old, new = document.text[start:end], chance.choice(replacements)
    document.splice(start, end, new)
    return start, start + len(new), old


def question(document, chance):
    function = chance.choice(re.findall(r"define \w+ @(\w+)", document.text))
    value = {"function": function, "name": chance.choice(["%i", "%next", "%more"])}
    method, params = chance.choice(
        [
            ("scev/loops", {"function": function}),
            ("scev/loops", {"position": document.position("\n", after=f"@{function}")}),
            ("scev/exitValues", {}),
            ("scev/expansionCost", {"budget": chance.randrange(6)}),
            ("scev/expansionCost", {"target": "aarch64-linux-gnu", "cpu": "generic"}),
            ("scev/instructionCost", value),
            ("scev/value", {**value, "iteration": str(chance.randrange(9))}),
        ]
    )
    if chance.random() < 0.3:
        params["bindings"] = {"%n": str(chance.choice([-4, 10, 300]))}
    if chance.random() < 0.3:
        limit = chance.choice(["arith-depth", "cast-depth", "iterations"])
        params["limits"] = {f"scalar-evolution-max-{limit}": chance.randrange(2)}
    return method, params


def outcome(document, method, params):
    try:
        return {**document.ask(method, **params), "version": None}
    except RpcError as error:
        return str(error)


def fresh_outcome(text, method, params):
    with Client.stdio() as fresh:
        fresh.initialize()
        return outcome(fresh.open(text), method, params)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_answer_equals_a_fresh_daemons(client, seed):
    chance = random.Random(seed)
    document = client.open(START)
    assert len(document.loops()) == START.count("loop:")
    undo = []
    for _ in range(STEPS):
        if undo and chance.random() < 0.3:
            document.splice(*undo.pop())
        else:
            undo.extend(edit(document, chance) for _ in range(chance.randint(1, 2)))
        for asked in (question(document, chance), ("scev/loops", {})):
            assert outcome(document, *asked) == fresh_outcome(document.text, *asked), asked
    assert client.stats()["hits"] > STEPS
