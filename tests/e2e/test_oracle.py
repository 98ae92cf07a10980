"""A slice of `./dev oracle`, and proof that each of its checks can fail. See docs/oracle.md."""

from concurrent.futures import Future
from fractions import Fraction
from random import Random

import pytest

from tests.e2e.test_cases import MARK, check_loop
from tests.oracle import real, report
from tests.oracle.campaign import Campaign
from tests.oracle.evaluator import UnreadableError, UnrecordedError, read
from tests.oracle.integers import I32, U8, U32, between
from tests.oracle.judge import Judge, Verdict
from tests.oracle.kinds import CHOICES, KINDS, generate
from tests.oracle.program import HEADERS, TEXT_START, TEXT_ZEROS, Name, Program, counting
from tests.oracle.running import BUDGET, Ending, Runner
from tests.oracle.writer import Writer

VALUES = {"n": -7, "len": 3, "*len": 5, "p->len": 8, "a[3]": 2, "strlen(s)": 4}
NAMES = tuple(Name(text, I32) for text in VALUES)
COUNTED = ("exact", "max", "constantMax", "multiple", "total.exact", "total.max", "exit")


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    return Runner(tmp_path_factory.mktemp("oracle"))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("n / 2", Fraction(-7, 2)),
        ("floor(n / 2) * 100 + ceil(n / 2) * 10 + trunc(n / 2)", -433),
        ("10 - len - 2 * *len / 5", 5),
        ("-2^2 + 2^len", 4),
        ("min(p->len, a[3], len) + max(n, strlen(s))", 6),
        ("mod(n, 4) + unsigned(n) - 2^32", -6),
        ("floor(log(3^40, 3)) + ceil(log(3^40, 3)) + floor(log(2^64 - 1, 2))", 143),
        ("ceil(log(2^64 + 1, 2)) + ceil(2 * log(8, 4))", 68),
        ("floor(sqrt(2^126 - 1)) - ceil(sqrt(2^126)) + ceil(3 * sqrt(1 / 9))", 0),
        ("popcount(unsigned(n))", 30),
        ("0 ≤ len ≤ 3", True),
        ("0 ≤ n ≤ 255", False),
        ("0 ≤ len < 3", False),
        ("mod(p->len, 4) = 0", True),
    ],
)
def test_the_evaluator_reads(text, value):
    assert read(text, NAMES)(VALUES) == value


@pytest.mark.parametrize(
    ("text", "error"),
    [
        *((text, UnrecordedError) for text in ("%n", "n.addr", "*n", "p->size", "a[4]", "len2")),
        *((text, UnreadableError) for text in ("n +", "(n", "n 2", "n % 2")),
        *((text, ArithmeticError) for text in ("n / 0", "mod(1, n)", "log(n, 2)", "sqrt(n)")),
    ],
)
def test_the_evaluator_refuses(text, error):
    with pytest.raises(error):
        read(text, NAMES)(VALUES)


def test_the_evaluator_measures_a_string_from_any_pointer_into_it():
    names = (Name("s", U32, pointer=True), Name("i", I32), TEXT_START, TEXT_ZEROS)
    values = {"s": 101, "i": 4, TEXT_START.text: 100, TEXT_ZEROS.text: 1 << 4 | 1 << 11}
    assert read("strlen(s) * 10 + strlen(s + i)", names)(values) == 36
    for outside in ("strlen(s - 2)", "strlen(s + 11)"):
        with pytest.raises(ArithmeticError):
            read(outside, names)(values)


def counter_to_n(counter, bound, test, step, flags=()):
    """`for (i = 0; TEST; STEP)` beside a sum, where `n` is from 1 to 300."""
    f = Writer(Random(0), Program("f", "by hand", flags))
    f.parameter("n", bound, between(1, 300))
    f.local("sum", I32, "0")
    f.local("i", counter, "0")
    with f.loop("for", test, counting(step)):
        f.say("sum += 2;", optional=True)
    return f.finish()


def test_a_run_counts_trips_and_sees_a_hang(runner):
    program = counter_to_n(U8, U32, "i < n", "i++")
    program.runs = [(0,), (200,), (300,)]
    assert [(it.ending, it.trips, it.after) for it in runner.run([program])[0]] == [
        (Ending.LEFT, 0, {"n": 0, "sum": 0, "i": 0}),
        (Ending.LEFT, 200, {"n": 200, "sum": 400, "i": 200}),
        (Ending.OVER_BUDGET, BUDGET + 1, {}),
    ]


@pytest.mark.parametrize(
    ("flags", "ending"), [((), Ending.COUNTER_OVERFLOWED), (("-fwrapv",), Ending.LEFT)]
)
def test_a_run_traps_overflow_unless_it_wraps(runner, flags, ending):
    program = counter_to_n(I32, I32, "i >= 0", "i += 1 << 30", flags)
    assert {(it.ending, it.trips) for it in runner.run([program])[0]} == {(ending, 2)}


def test_a_failed_assertion_keeps_the_trips_before_it(runner):
    program = counter_to_n(I32, I32, "i < n", "(assert(i < 4), i++)")
    program.runs = [(9,)]
    assert [(it.ending, it.trips) for it in runner.run([program])[0]] == [(Ending.ABORTED, 5)]


def test_every_kind_runs_and_is_decided_by_its_seed(runner):
    def programs():
        return [generate(Random(n), f"{it}{n}", [it], ()) for it in KINDS for n in range(5)]

    first = programs()
    assert [(it.plain(), it.runs) for it in first] == [(it.plain(), it.runs) for it in programs()]
    runs = zip(first, runner.run(first), strict=True)
    assert {it.kind for it, entries in runs if any(entry.trips for entry in entries)} == set(KINDS)


def test_no_claim_is_wrong_in_a_slice(shared_daemon, runner):
    verdict = Verdict()
    for batch, kinds in enumerate([list(KINDS), list(KINDS), CHOICES["beyond"]]):
        verdict.add(Campaign(shared_daemon.socket, runner, 1, kinds).judge_batch(batch))
    assert not verdict.failures, "\n".join(map(report.case, verdict.failures[:5]))
    assert all(verdict.held[sort] > 0 for sort in COUNTED), report.summary(verdict)


def judged(client, runner, program, plant, when=lambda _: True):
    """The failures once `plant` has changed each loop and exit value in scevd's answers."""
    send = client.send

    def tampered(method, params):
        answer = send(method, params).result()
        if when(params):
            for item in answer.get("loops", []) + answer.get("exitValues", []):
                plant(item)
        reply = Future()
        reply.set_result(answer)
        return reply

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(client, "send", tampered)
        return Judge(client, [program], "function").judge(runner.run([program])).failures


def change(*path, to):
    """Plants `to(old)` at this path, in the items that have something there."""

    def plant(item):
        for key in path[:-1]:
            item = item.get(key) or {}
        if item.get(path[-1]) is not None:
            item[path[-1]] = to(item[path[-1]])

    return plant


def widened(assumptions):
    return [{**it, "condition": it["condition"].replace("255", "256")} for it in assumptions]


@pytest.mark.parametrize(
    ("sort", "plant"),
    [
        ("exact", change("tripCount", "exact", "text", to="{} + 1".format)),
        ("exact", change("tripCount", "exact", "text", to="{} - 1".format)),
        ("max", change("tripCount", "max", "text", to="{} - 1".format)),
        ("constantMax", change("tripCount", "constantMax", to=lambda old: str(int(old) - 1))),
        ("multiple", change("tripCount", "multiple", to=lambda old: str(int(old) + 1))),
        ("total.exact", change("total", "exact", "text", to="{} + 1".format)),
        ("total.max", change("total", "max", "text", to="{} - 1".format)),
        ("exit", change("value", "text", to="{} + 1".format)),
        ("endless", change("tripCount", "kind", to=lambda _: "endless")),
        ("exact", change("tripCount", "assumptions", to=widened)),
        ("unrecorded-name", change("tripCount", "exact", "text", to="{} + tmp".format)),
        ("unreadable", change("tripCount", "exact", "text", to="({}".format)),
        ("undefined", change("tripCount", "exact", "text", to="{} / 0".format)),
        ("ir-name", change("label", to="%{}".format)),
    ],
)
def test_a_planted_fault_is_found(shared_client, runner, sort, plant):
    program = counter_to_n(U8, U32, "i < n", "i++")
    program.runs = [(7,), (255,), (256,)]
    assert judged(shared_client, runner, program, lambda _: None) == []
    failures = judged(shared_client, runner, program, plant, lambda it: "bindings" not in it)
    assert sort in [failure.fault.sort for failure in failures]


def test_a_fault_planted_under_bindings_is_found(shared_client, runner):
    program = counter_to_n(I32, I32, "i < n", "i++")
    plant = change("tripCount", "exact", "constant", to=lambda old: str(int(old) + 1))
    (failure,) = judged(shared_client, runner, program, plant)
    assert failure.bindings == {"n": failure.entry.trips}


def test_an_unstated_overflow_is_found(shared_client, runner):
    program = counter_to_n(I32, I32, "i < n", "i += 1 << 30")
    program.runs = [(2**31 - 1,)]
    assert judged(shared_client, runner, program, lambda _: None) == []
    plant = change("tripCount", "assumptions", to=lambda _: [])
    assert [it.fault.sort for it in judged(shared_client, runner, program, plant)] == [
        "unstated-overflow"
    ]


def test_a_failure_prints_a_true_case(shared_client, runner):
    program = counter_to_n(I32, I32, "i < n", "i++")
    program.runs = [(7,)]
    plant = change("tripCount", "exact", "text", to="{} + 1".format)
    (failure,) = judged(shared_client, runner, program, plant)
    document = shared_client.open(HEADERS + report.case(failure), "file:///unsaved/case.c", "c")
    annotation = MARK.search(document.text)[1]
    assert annotation == "n=7 -> runs 7"
    check_loop(document, document.position("for (")["line"], annotation)


LIBRARY = r"""
#define EACH(i, n) for (int i = 0; i < n; i++)
struct list { int size; };
int work(int *p, int *end, unsigned char n, const struct list *list) {
  int sum = sizeof "while (;) {";
  if (n) EACH(i, 3) sum += work(p, p, 0, list); else sum++;
  while (p < end) p++;
  do sum++; while (n-- > 5);
  for (;;) if (++n == 0) break;
  EACH(i, end[0]) EACH(j, list->size) sum++;
  return sum;
}
"""
DRIVER = """
int work(int *, int *, unsigned char, const void *);
int main(void) { int a[9] = {[8] = 2}, size = 4; work(a, a + 8, 7, &size); }
"""


def in_loop(label, plant):
    return lambda loop: plant(loop) if label in loop["label"] else None


def renamed(variables):
    return [{**it, "name": "gone"} for it in variables]


@pytest.mark.parametrize(
    ("sorts", "plant"),
    [
        (set(), lambda _: None),
        ({"constantMax"}, in_loop("< 3", change("tripCount", "constantMax", to=lambda _: "2"))),
        ({"exact"}, in_loop("p < end", change("tripCount", "exact", "text", to="{} + 1".format))),
        ({"max"}, in_loop("size", change("tripCount", "max", "text", to="{} - 1".format))),
        ({"unrecorded-name"}, in_loop("size", change("tripCount", "max", "variables", to=renamed))),
    ],
)
def test_counters_in_a_library_find_a_planted_fault(shared_client, tmp_path, sorts, plant):
    source, driver = tmp_path / "library.c", tmp_path / "driver.c"
    source.write_text(LIBRARY)
    driver.write_text(DRIVER)
    outcome = real.check(shared_client, real.Library(source, [], driver, []), tmp_path, plant)
    assert {sort for _, sort in outcome.violations} == sorts
    # Each of four calls enters four loops. Only the outermost call enters the first and the last.
    assert (outcome.entered.total(), outcome.figures["entries"]) == (6, 1 + 4 * 4 + 2)
