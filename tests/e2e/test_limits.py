"""ScalarEvolution's limits, per request, and expressions that grow without end."""

import json

import pytest

from tests.support.errors import INVALID_PARAMS, refusal
from tests.support.ir import counted

# Only running it finds the count: 150 back edges.
SCRAMBLED = """
define void @f() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %scrambled = xor i32 %i, 5
  %more = icmp ne i32 %scrambled, 147
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
"""


def bounded_by(setup):
    parameters = "i32 %a, i32 %b, i32 %c, i32 %d, i8 %byte"
    return counted("f", "%n", parameters=parameters, setup="\n  ".join(setup))


SUM = bounded_by(
    [
        "%x = add i32 %a, %b",
        "%y = add i32 %x, %c",
        "%z = mul i32 %y, 3",
        "%w = add i32 %y, %z",
        "%n = sub i32 %w, %a",
    ]
)
LONG_SUM = bounded_by(["%x = add i32 %a, %b", "%y = add i32 %x, %c", "%n = add i32 %d, %y"])
LONG_PRODUCT = bounded_by(
    [
        "%x = mul i32 %a, %b",
        "%y = mul i32 %x, %c",
        "%n = mul i32 %y, %y",
    ]
)


def stock(document, **limits):
    return document.loops(limits=limits)[0]["llvm"]["backedgeTakenCount"]


def test_the_iteration_limit_changes_a_count_for_one_request_only(shared_client):
    document = shared_client.open(SCRAMBLED)
    before = document.loops()
    (raised,) = document.loops(limits={"scalar-evolution-max-iterations": 200})
    assert before[0]["llvm"]["backedgeTakenCount"] is None
    assert raised["llvm"]["backedgeTakenCount"] == "i32 150"
    assert raised["tripCount"]["exact"]["constant"] == "151"
    assert document.loops(bindings={"unused": "1"}) == before


@pytest.mark.parametrize(
    ("text", "limit", "low"),
    [
        (SUM, "scalar-evolution-max-arith-depth", 0),
        (LONG_SUM, "scev-addops-inline-threshold", 1),
        (LONG_PRODUCT, "scev-mulops-inline-threshold", 0),
    ],
    ids=["depth", "add operands", "multiply operands"],
)
def test_a_depth_or_operand_limit_changes_an_expression(shared_client, text, limit, low):
    document = shared_client.open(text)
    usual = stock(document)
    assert stock(document, **{limit: low}) != usual
    assert stock(document, **{"scalar-evolution-max-iterations": 100}) == usual


def test_an_unknown_limit_is_refused(shared_client):
    error = refusal(shared_client.open(SUM).send("scev/loops", limits={"print-after-all": 1}))
    assert error.code == INVALID_PARAMS
    assert "print-after-all" in error.message


def test_a_long_chain_gets_a_short_reply_that_says_so(shared_client):
    steps = ["%a0 = add i32 %a, 0", "%b0 = add i32 %b, 0"]
    for step in range(2000):
        steps += [
            f"%b{step + 1} = mul i32 %a{step}, %b{step}",
            f"%a{step + 1} = add i32 %b{step + 1}, %a{step}",
        ]
    document = shared_client.open(bounded_by([*steps, "%n = add i32 %a2000, 0"]))
    (loop,) = document.loops()
    (value,) = document.ask("scev/value", name="%a2000")["values"]
    assert loop["tripCount"]["kind"] == "exact"
    assert loop["llvm"]["truncated"]
    assert value["truncated"]
    assert len(json.dumps([loop, value])) < 20_000


def test_too_many_premises_leave_a_count_unknown(shared_client, tmp_path):
    steps = "".join(f"y = y * 3 + x; y = y - {k} * x; " for k in range(100))
    text = (
        f"void f(long x) {{ for (long i = 0;; i++) {{ long y = i; {steps} if (y > 5) break; }} }}"
    )
    (loop,) = shared_client.open(text, (tmp_path / "a.c").as_uri(), "c").loops()
    assert [reason["code"] for reason in loop["tripCount"]["reasons"]] == ["limit-reached"]


def test_loops_far_down_a_row_are_counted_without_llvm(shared_client):
    row = "".join(f"for (int i = 0; i < n; i++) a[i] += {k};\n" for k in range(210))
    text = f"void f(int *a, int n) {{\n{row}}}"
    loops = shared_client.open(text, "file:///unsaved/row.c", "c").loops()
    assert {loop["tripCount"]["exact"]["text"] for loop in loops} == {"max(n, 0)"}
    assert [loop["llvm"] is not None for loop in loops] == [True] * 200 + [False] * 10
