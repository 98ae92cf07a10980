"""How values evolve, and what loops leave behind."""

import pytest

from tests.support.errors import INVALID_PARAMS, refusal
from tests.support.ir import X86_64, constant, counted


def indexing(index):
    """A loop over `a[index]`, on `i32` elements."""
    return f"""{X86_64}
define void @f(ptr %a, i32 %n) {{
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %index = {index}
  %wide = sext i32 %index to i64
  %at = getelementptr inbounds i32, ptr %a, i64 %wide
  store i32 0, ptr %at
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret void
}}
"""


GUARDED_START = """
define void @f(i32 %start, ptr %p) {
entry:
  %small = icmp slt i32 %start, 100
  br i1 %small, label %loop, label %exit
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %wide = sext i32 %next to i64
  store i64 %wide, ptr %p
  %more = icmp slt i32 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
"""

SUMS = """
define i8 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %byte = phi i8 [ 127, %entry ], [ %byte.next, %loop ]
  %wide = sext i8 %byte to i32
  %mixed = xor i32 %i, %sum
  %sum.next = add nsw i32 %sum, %i
  %byte.next = add i8 %byte, 1
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %byte
}
"""


def value(document, name, **params):
    (found,) = document.ask("scev/value", name=name, **params)["values"]
    return found


def conditions(answer):
    return [it["condition"] for it in answer["assumptions"] if it["code"] == "condition"]


def test_a_doubled_index_strides_8_bytes(shared_client):
    at = value(shared_client.open(indexing("mul nsw i32 %i, 2")), "%at")
    assert (at["kind"], at["start"]["text"], constant(at["strideBytes"])) == ("linear", "%a", 8)
    assert conditions(at) == []


def test_a_shifted_index_strides_8_bytes_under_a_condition(shared_client):
    document = shared_client.open(indexing("shl i32 %i, 1"))
    at = value(document, "%at")
    assert constant(at["strideBytes"]) == 8
    assert conditions(at) == [f"%n ≤ {2**30}"]
    assert conditions(value(document, "%at", bindings={"%n": str(2**30)})) == []
    assert value(document, "%at", bindings={"%n": str(2**30 + 1)})["strideBytes"] is None


def test_an_extension_keeps_what_llvm_folds(shared_client):
    wide = value(shared_client.open(GUARDED_START), "%wide")
    assert (wide["start"]["text"], constant(wide["step"])) == ("%start + 1", 1)
    assert wide["assumptions"] == []
    assert wide["llvm"].startswith("{(1 + (sext i32 %start to i64))")


def test_a_counter_has_flags_bounds_and_an_exit_value(shared_client):
    i = value(shared_client.open(counted("f", 100)), "i", iteration="42")
    assert (constant(i["start"]), constant(i["step"]), constant(i["atIteration"])) == (0, 1, 42)
    assert (i["bounds"], i["noWrap"]) == ({"min": "0", "max": "99"}, ["nuw", "nsw"])
    assert (constant(i["exitValue"]), i["loop"]) == (99, "f#0")


def test_a_sum_is_a_polynomial(shared_client):
    total = value(shared_client.open(SUMS), "%sum", iteration="10")
    assert (total["kind"], total["step"]["text"]) == ("polynomial", "trip")
    assert constant(total["atIteration"]) == 45


@pytest.mark.parametrize(("iteration", "expected"), [(0, 127), (1, -128), (256, 127)])
def test_a_value_at_an_iteration_wraps_as_the_machine_does(shared_client, iteration, expected):
    wide = value(shared_client.open(SUMS), "%wide", iteration=str(iteration))
    assert constant(wide["atIteration"]) == expected


def test_no_value_is_given_past_an_undefined_overflow(shared_client):
    i = value(shared_client.open(SUMS), "%i", iteration=str(2**31))
    assert i["atIteration"] is None
    assert [reason["code"] for reason in i["reasons"]] == ["overflow"]


def test_exit_values_are_closed_forms_or_have_a_reason(shared_client):
    left = {it["name"]: it for it in shared_client.open(SUMS).ask("scev/exitValues")["exitValues"]}
    assert left["%next"]["value"]["text"] == "max(%n, 1)"
    assert left["%sum.next"]["value"]["text"] == "max(%n, 1) * max(%n - 1, 0) / 2"
    assert "mod(" in left["%byte"]["value"]["text"]
    assert [name for name, it in left.items() if it["usedAfterLoop"]] == ["%byte"]
    assert left["%mixed"]["value"] is None
    assert left["%mixed"]["reasons"]


@pytest.mark.parametrize(
    "params",
    [{"iteration": "-1"}, {"bindings": {"%n": str(2**31)}}, {"bindings": {"%n": "many"}}],
)
def test_a_bad_number_is_refused(shared_client, params):
    reply = shared_client.open(SUMS).send("scev/value", name="%i", **params)
    assert refusal(reply).code == INVALID_PARAMS


def test_bindings_do_not_pass_for_knowing_more_than_llvm(shared_client):
    (loop,) = shared_client.open(SUMS).loops(bindings={"%n": "10"})
    assert (constant(loop["tripCount"]["exact"]), loop["beyondLlvm"]) == (10, False)


def test_a_variable_called_trip_is_not_the_iteration(shared_client, tmp_path):
    text = "int f(int trip) { int s = 0; for (int i = 0; i < 5; i++) s += trip * i; return s; }"
    document = shared_client.open(text, (tmp_path / "a.c").as_uri(), "c")
    (value,) = document.ask("scev/value", name="s")["values"]
    assert value["step"]["text"] == "trip * (trip)"
