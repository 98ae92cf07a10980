"""Checks the claims written beside the loops in tests/cases. See docs/internals/development.md."""

import re

import pytest

from tests.support import CASES
from tests.support.ir import constant, counted

MARK = re.compile(r"(?:;|//)\? (.+)")


def codes(entries):
    return [entry["code"] for entry in entries]


def promises_an_end(count):
    return count["kind"] in ("exact", "bounded") or count["constantMax"] is not None


def within(span, number):
    ends = [int(end) for end in span.split("..")]
    return number is not None and ends[0] <= int(number) <= ends[-1]


class Claims:
    """One loop under some bindings. Each `claim_` method is a word of the grammar."""

    def __init__(self, document, unbound, bindings, options):
        self.document = document
        self.unbound = unbound
        self.params = {"function": unbound["function"], "bindings": bindings, **options}
        (self.loop,) = (it for it in document.loops(**self.params) if it["id"] == unbound["id"])
        self.count = self.loop["tripCount"]

    def check(self, claim):
        word, _, argument = (f"exactly {claim}" if claim.isdigit() else claim).partition(" ")
        getattr(self, f"claim_{word.replace('-', '_')}")(*([argument] if argument else []))

    def claim_exactly(self, trips):
        assert constant(self.count["exact"]) == int(trips)
        self.claim_runs(trips)

    def claim_runs(self, trips):
        for count in (self.count, self.unbound["tripCount"]):
            assert count["kind"] != "endless"
            assert constant(count["exact"]) in (None, int(trips))
            for bound in (constant(count["max"]), count["constantMax"]):
                assert bound is None or int(bound) >= int(trips)

    def claim_likely(self, trips):
        """Proved or likely."""
        count = self.count if self.count["exact"] else self.count["likely"]
        assert count is not None
        assert constant(count["exact"]) == int(trips)

    def claim_likely_reads(self, text):
        assert self.count["exact"] is None
        likely = self.count["likely"]
        assert likely is not None
        assert (
            likely["exact"]["text"] if likely["exact"] else "≤ " + likely["max"]["text"]
        ) == text

    def claim_likely_total(self, text):
        assert self.loop["total"]["likely"]["exact"]["text"] == text

    def claim_unless(self, text):
        assert text in [it["text"] for it in self.count["likely"]["unless"]]

    def claim_no_likely(self):
        assert self.count["likely"] is None
        assert self.unbound["tripCount"]["likely"] is None

    def claim_max_reads(self, text):
        assert self.count["max"]["text"] == text
        for assumption in self.count["assumptions"]:
            assert assumption["code"] != "condition" or "max" not in assumption["appliesTo"]

    def claim_max(self, span):
        assert within(span, self.count["constantMax"])

    def claim_multiple(self, divisor):
        assert int(self.count["multiple"]) % int(divisor) == 0

    def claim_total_max(self, span):
        total = self.loop["total"]
        assert within(span, total["constantMax"] or constant(total["max"]))

    def claim_total(self, trips):
        assert constant(self.loop["total"]["exact"]) == int(trips)

    def claim_total_reads(self, text):
        assert self.loop["total"]["exact"]["text"] == text

    def claim_total_max_reads(self, text):
        assert self.loop["total"]["max"]["text"] == text

    def claim_total_at_least(self, trips):
        total = self.loop["total"]
        for bound in (constant(total["max"]), total["constantMax"]):
            assert bound is None or int(bound) >= int(trips)

    def claim_has_total(self):
        assert self.loop["total"]["max"] is not None

    def claim_no_total(self):
        assert self.loop["total"]["max"] is None

    def claim_exit_range(self, name_and_span):
        name, span = name_and_span.split()
        assert self.exit_range(name) == [int(end) for end in span.split("..")]

    def claim_exit_may_be(self, name_and_value):
        name, value = name_and_value.split()
        least, greatest = self.exit_range(name)
        assert least is None or least <= int(value)
        assert greatest is None or greatest >= int(value)

    def exit_range(self, name):
        return [constant(it) for end in ("min", "max") for it in self.exit_values(name, end)]

    def claim_exit(self, name_and_value):
        name, value = name_and_value.split()
        assert [constant(it) for it in self.exit_values(name)] == [int(value)]

    def exit_values(self, name, member="value"):
        left = self.document.ask("scev/exitValues", **self.params)["exitValues"]
        return [it[member] for it in left if (it["loop"], it["name"]) == (self.loop["id"], name)]

    def claim_reads(self, texts):
        assert self.count["exact"] is not None
        accepted = ["".join(text.split()) for text in texts.split(" or ")]
        assert "".join(self.count["exact"]["text"].split()) in accepted

    def claim_assumes(self, code):
        assert code in codes(self.count["assumptions"])

    def claim_assumes_no(self, code):
        assert self.count["max"] is not None
        assert code not in codes(self.count["assumptions"])

    def claim_unconditional(self):
        assert self.count["kind"] in ("exact", "bounded")
        assert "condition" not in codes(self.count["assumptions"])

    def claim_omits(self, text):
        for holder in (self.count, self.loop["total"]):
            for formula in filter(None, (holder["exact"], holder["max"])):
                assert text not in formula["text"]

    def claim_unknown(self):
        assert self.count["kind"] == "unknown"

    def claim_no_exit_value(self, name):
        assert self.exit_values(name) == [None]

    def claim_lacks(self, name):
        for formula in filter(None, (self.count["exact"], self.count["max"])):
            assert name not in [variable["name"] for variable in formula["variables"]]

    def claim_reason(self, code):
        assert code in codes(self.count["reasons"])

    def claim_no_reason(self, code):
        assert code not in codes(self.count["reasons"])

    def claim_endless(self):
        assert self.count["kind"] == "endless"

    def claim_hangs(self):
        assert not promises_an_end(self.count)
        if promises_an_end(self.unbound["tripCount"]):
            assert "condition" in codes(self.unbound["tripCount"]["assumptions"])


def check_loop(document, line, annotation, **options):
    options = {"scope": "file", **options}
    starting = [it for it in document.loops(**options) if it["range"]["start"]["line"] == line]
    assert starting, "no loop starts on this line"
    for part in annotation.split("|"):
        *settings, claim = part.split(" -> ")
        bindings = dict(re.findall(r"((?:[^\s,=(]|\([^)]*\))+)=([^\s,]+)", "".join(settings)))
        print("claim:", part.strip())
        Claims(document, starting[0], bindings, options).check(claim.strip())


def annotated_loops():
    for path in sorted(filter(lambda path: path.is_file(), CASES.iterdir())):
        for line, text in enumerate(path.read_text().splitlines()):
            if marked := MARK.search(text):
                name = f"{path.relative_to(CASES)}:{line + 1}"
                yield pytest.param(path, line, marked[1], id=name)


@pytest.mark.parametrize(("path", "line", "annotation"), list(annotated_loops()))
def test_case(shared_client, path, line, annotation):
    check_loop(shared_client.file(path), line, annotation)


@pytest.mark.parametrize("library", ["libstdc++", "libc++"])
@pytest.mark.parametrize(
    ("name", "standard"),
    [
        *(("containers.cpp", it) for it in (11, 14, 17, 23)),
        *((f"{it}.cpp", 23) for it in ("everyday", "views", "container_traps")),
    ],
)
def test_each_library_and_standard_gives_the_same(shared_client, name, standard, library):
    flags = [f"-std=c++{standard}", f"-stdlib={library}"]
    document = shared_client.file(CASES / name)
    for line, text in enumerate((CASES / name).read_text().splitlines()):
        if marked := MARK.search(text):
            print("line", line + 1)
            check_loop(document, line, marked[1], flags=flags)


@pytest.mark.parametrize("flag", ["-std=c++98", "-D_GLIBCXX_USE_CXX11_ABI=0"])
def test_older_forms_of_the_library_are_read(shared_client, flag):
    text = """#include <set>
#include <string>
struct Named { std::string name; long n; };
void drain(std::set<int> &s, Named &x) {
  while (!s.empty()) s.erase(s.begin());
  for (long i = 0; i < x.n; i++) x.name.push_back('a');
}"""
    document = shared_client.open(text, "file:///older.cpp", "cpp")
    check_loop(document, 4, "reads s.size()", flags=[flag])
    check_loop(document, 5, "x.n=3 -> likely 3", flags=[flag])


@pytest.mark.parametrize(
    "claim",
    [
        *("%n=7 -> 8", "%n=7 -> runs 6", "%n=7 -> max 5..6", "%n=7 -> total 8"),
        *("%n=7 -> exit %next 6", "%n=7 -> 7 | hangs", "endless", "reads %n"),
        *("assumes whole-program", "reason volatile", "unknown", "no-exit-value %next"),
        *("lacks %n", "omits %n", "%n=6 -> multiple 4", "%n=7 -> total-max 8..9", "total-max 7"),
        *("%n=7 -> likely 8", "likely-reads %n", "max-reads %n"),
    ],
)
def test_a_false_claim_fails(shared_client, claim):
    document = shared_client.open(counted("f", "%n", parameters="i32 %n"))
    line = document.position("loop:")["line"]
    check_loop(document, line, "%n=7 -> 7")
    with pytest.raises(AssertionError):
        check_loop(document, line, claim)


def test_a_count_with_a_condition_is_not_unconditional(shared_client):
    text = "void f(unsigned n) { for (unsigned char i = 0; i < n; i++); }"
    document = shared_client.open(text, "file:///unsaved/narrow.c", "c")
    check_loop(document, 0, "n=8 -> unconditional | n=8 -> multiple 4 | n=8 -> total-max 8")
    with pytest.raises(AssertionError):
        check_loop(document, 0, "unconditional")
