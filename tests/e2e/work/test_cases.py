"""Checks the claims written beside the functions in tests/cases/work."""

import pytest

from tests.e2e.test_cases import MARK, codes, within
from tests.support import CASES
from tests.support.ir import constant

FOLDER = CASES / "work"


def functions(document, **params):
    result = document.ask("scev/work", scope="file", **params)
    assert result["problems"] == []
    return result["functions"]


def holds(function, word, rest):
    work = function["work"]
    known = work if work["max"] else work["likely"] or {}
    checks = {
        "work": lambda: within(rest, work["constantMax"]),
        "work-runs": lambda: (
            constant(work["exact"]) in (None, int(rest))
            and int(work["constantMax"] or rest) >= int(rest)
        ),
        "degree": lambda: known.get("degree") == int(rest),
        "order": lambda: known.get("order") == rest,
        "work-unknown": lambda: work["max"] is None and work["reasons"],
        "reason": lambda: rest in codes(work["reasons"]),
        "reads": lambda: known["max"]["text"] == rest,
        "no-type-range": lambda: (
            not any(len(it) > 9 for it in work["shape"].split() if it.isdigit())
        ),
        "unseen": lambda: (
            rest in [it["name"] for it in function["unseen"]]
            and "unseen-calls" in codes(work["assumptions"])
        ),
    }
    return checks[word]()


def check(document, line, annotation, **params):
    for part in annotation.split("|"):
        *settings, claim = part.split(" -> ")
        bindings = dict(it.rsplit("=", 1) for it in "".join(settings).split())
        position = {"line": line, "character": 0}
        (function,) = functions(document, position=position, bindings=bindings, **params)
        word, _, rest = claim.strip().partition(" ")
        assert holds(function, word, rest), (part, function["work"])


def annotated():
    for path in sorted(FOLDER.iterdir()):
        for line, text in enumerate(path.read_text().splitlines()):
            if marked := MARK.search(text):
                yield pytest.param(path, line, marked[1], id=f"{path.name}:{line + 1}")


@pytest.mark.parametrize(("path", "line", "annotation"), list(annotated()))
def test_case(shared_client, path, line, annotation):
    check(shared_client.file(path), line, annotation)


def test_the_other_library_gives_the_same(shared_client):
    for path, line, annotation in (it.values for it in annotated()):
        if path.name == "calls.cpp":
            check(shared_client.file(path), line, annotation, flags=["-stdlib=libc++"])


@pytest.mark.parametrize(
    "claim", ["work 6", "work-runs 8", "degree 1", "work-unknown", "unseen g", "reads n"]
)
def test_a_false_claim_fails(shared_client, claim):
    text = "void f(void) { for (int i = 0; i < 7; i++); }"
    document = shared_client.open(text, "file:///unsaved/seven.c", "c")
    check(document, 0, "work 7 | work-runs 7 | degree 0")
    with pytest.raises(AssertionError):
        check(document, 0, claim)


def test_only_hidden_quadratic_work_is_warned_of(shared_client):
    path = FOLDER / "quadratic.cpp"
    lines = path.read_text().splitlines()
    warnings = [it for each in functions(shared_client.file(path)) for it in each["warnings"]]
    assert sorted(it["range"]["start"]["line"] for it in warnings) == [
        number for number, text in enumerate(lines) if text.endswith("// warns")
    ]
    assert all(it["cure"] and it["code"] == "quadratic-work" for it in warnings)
