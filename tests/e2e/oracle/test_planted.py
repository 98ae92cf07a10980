"""Each sort of claim, made wrong, is found."""

import pytest

from tests.e2e.oracle.planting import change, counter_to_n, formula, judged, sorts, writer
from tests.e2e.test_cases import MARK, check_loop
from tests.oracle import report
from tests.oracle.integers import I32, U8, U32, between


def in_exits(plant):
    return lambda loop: [plant(it) for it in loop.get("exits", [])]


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
        ("total.constantMax", change("total", to=lambda old: {**old, "constantMax": "254"})),
        ("exit", change("value", "text", to="{} + 1".format)),
        ("exits.exact", in_exits(change("exact", "text", to="{} - 1".format))),
        ("exits.max", in_exits(change("max", "text", to="{} - 1".format))),
        ("exits.taken", in_exits(change("exact", "text", to="{} + 1".format))),
        ("hangsFor", change("tripCount", "hangsFor", to=lambda _: {"n": "254"})),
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
    assert judged(shared_client, runner, program) == []
    failures = judged(shared_client, runner, program, plant, lambda it: "bindings" not in it)
    assert sort in sorts(failures)


@pytest.mark.parametrize(
    ("least", "greatest", "found"),
    [("0", "2 * n", set()), ("1", "2 * n", {"exit.min"}), ("0", "2 * n - 1", {"exit.max"})],
)
def test_the_range_of_an_exit_value_is_held(shared_client, runner, least, greatest, found):
    f = writer()
    f.parameter("n", I32, between(1, 9))
    f.local("sum", I32, "0")
    with f.loop("for", "i < n", "i++", "int i = 0"):
        f.say("if (sample() > 3) sum += 2;")

    def plant(item):
        if item.get("name") == "sum":
            item.update(min=formula(least), max=formula(greatest, "n"), assumptions=[])

    assert sorts(judged(shared_client, runner, f.finish(), plant)) == found


def test_a_fault_planted_under_bindings_is_found(shared_client, runner):
    program = counter_to_n(I32, I32, "i < n", "i++")
    plant = change("tripCount", "exact", "constant", to=lambda old: str(int(old) + 1))
    (failure,) = judged(shared_client, runner, program, plant)
    assert failure.bindings == {"n": failure.entry.trips}


def test_an_unstated_overflow_is_found(shared_client, runner):
    program = counter_to_n(I32, I32, "i < n", "i += 1 << 30")
    program.runs = [(2**31 - 1,)]
    assert judged(shared_client, runner, program) == []
    plant = change("tripCount", "assumptions", to=lambda _: [])
    assert [it.fault.sort for it in judged(shared_client, runner, program, plant)] == [
        "unstated-overflow"
    ]


def test_a_failure_prints_a_true_case(shared_client, runner):
    program = counter_to_n(I32, I32, "i < n", "i++")
    program.runs = [(7,)]
    plant = change("tripCount", "exact", "text", to="{} + 1".format)
    (failure,) = judged(shared_client, runner, program, plant)
    document = shared_client.open(
        "#include <stdint.h>\n" + report.case(failure), "file:///unsaved/case.c", "c"
    )
    annotation = MARK.search(document.text)[1]
    assert annotation == "n=7 -> runs 7"
    check_loop(document, document.position("for (")["line"], annotation)


def test_the_count_of_the_exit_taken_is_held_beside_another(shared_client, runner):
    f = writer()
    f.parameter("n", I32, between(0, 9))
    f.local("i", I32, "0")
    with f.loop("for", "i < 20", "i++"):
        f.say("if (i == n) break;")
    program, plant = f.finish(), in_exits(change("exact", "text", to="{} + 1".format))
    assert judged(shared_client, runner, program) == []
    assert sorts(judged(shared_client, runner, program, plant)) == {"exits.taken"}


def test_values_that_keep_the_loop_from_being_reached_do_not_hang(shared_client, runner):
    f = writer()
    f.parameter("n", I32, between(0, 9))
    f.local("i", U8, "0")
    f.say("if (n == 999) return 0;")
    with f.loop("for", "i < n", "i++"):
        pass
    plant = change("tripCount", to=lambda old: {**old, "hangsFor": {"n": "999"}})
    failures = judged(shared_client, runner, f.finish(), plant, lambda it: "bindings" not in it)
    assert sorts(failures) == {"hangsFor"}
