"""What keeps a pass honest: hangs, forbidden assumptions, notices and bounds that grow."""

import json

import pytest

from tests.e2e.audit.checkout import OPEN, TEN, function

BLAST = """extern volatile unsigned char port;
void blast(unsigned n) { for (unsigned char i = 0; i < n; i++) port = i; }
int main(void) { blast(10); blast(%d); }
"""
OVERRUN = """struct { char frame[16]; char after[64]; } rx;
volatile int pending = 40;
int receive(void) { int n = 0; while (pending) { rx.frame[n++] = 'x'; pending--; } return n; }
"""
HIDDEN = """#include <setjmp.h>
#include <string.h>
#include <util/delay_basic.h>
extern volatile unsigned char ready;
void again(void) { if (!ready) again(); }
void poll(void) { __asm__ volatile("1: sbis 0x10,0\\n rjmp 1b"); }
void rest(void) { __asm__ volatile("nop"); }
static jmp_buf back;
void bounce(void) { setjmp(back); longjmp(back, 1); }
void blank(char *p, unsigned n) { memset(p, 0, n); }
void pause_for(unsigned n) { _delay_loop_2(n); }
void jump(void (*to)(void)) { to(); }
"""
AVR = ("--", "--target=avr", "-mmcu=atmega328p")


def notices(report):
    return [(it["kind"], it["function"]) for it in report["notices"]]


def test_a_hang_is_a_finding_if_a_call_passes_its_input_and_else_a_warning(checkout):
    checkout.write({"a.c": BLAST % 300, "b.c": BLAST % 255})
    assert checkout.verdicts("a.c") == checkout.verdicts("a.c", "--max", "255") == ["hangs"]
    assert notices(checkout.report("b.c", status=0)) == [("may-hang", "blast")]
    assert "b.c:2: warning: This loop never ends for n = 256." in checkout.run("b.c").stdout
    assert checkout.verdicts("b.c", "--strict") == ["conditional"]
    assert checkout.run("b.c", "--fail-on", "may-hang").returncode == 1


def test_a_forbidden_assumption_fails_only_the_bounds_that_rest_on_it(checkout):
    counted = "int a[16]; void fill(int n) { for (int i = 0; i < n; i++) a[i] = 0; }\n"
    checkout.write({"a.c": OVERRUN + counted})
    assert checkout.verdicts("a.c", "--max", "16") == ["proved", "proved"]
    assert checkout.verdicts("a.c", "--forbid", "in-bounds") == ["forbidden", "proved"]
    assert checkout.verdicts("a.c", "--forbid", "in-bounds", "--max", "16") == ["forbidden"] * 2
    refused = checkout.run("a.c", "--forbid", "in-bound")
    assert (refused.returncode, "in-bounds" in refused.stderr) == (2, True)


def test_what_was_not_checked_is_told_and_can_be_made_a_finding(checkout):
    checkout.write({"a.c": HIDDEN})
    assert notices(checkout.report("a.c", *AVR, "-fno-such-flag", status=0)) == [
        ("dropped-flag", ""),
        ("recursion", "again"),
        ("assembly", "poll"),
        ("longjmp", "bounce"),
        ("no-body", "bounce"),
        ("no-body", "blank"),
        ("assembly", "pause_for"),
        ("indirect-call", "jump"),
    ]
    for kind, number in [("assembly", 2), ("recursion", 1), ("all", 7)]:
        report = checkout.report("a.c", "--fail-on", kind, *AVR, status=1)
        assert [it["rule"] for it in report["findings"]] == ["notice"] * number


def test_calls_are_followed_across_files_but_not_to_anothers_static(checkout):
    checkout.write(
        {
            "a.c": "void pong(void); static void own(void) {} void ping(void) { own(); pong(); }",
            "b.c": "void ping(void); static void own(void) { ping(); } void pong(void) { own(); }",
        }
    )
    (notice,) = checkout.report("a.c", "b.c", status=0)["notices"]
    assert notice["text"] == "own, ping and pong call each other."
    assert notices(checkout.report("a.c", status=0)) == [("no-body", "ping")]
    assert checkout.run("a.c", "b.c", "--shard", "1/2", "--fail-on", "recursion").returncode == 2


@pytest.mark.parametrize(
    ("line", "is_reached"),
    [("if (0) " + OPEN, False), ("if (n > 5 && n < 3) " + OPEN, False), (TEN, True)],
)
def test_a_loop_that_is_never_reached_says_so(checkout, line, is_reached):
    checkout.write({"a.c": function(line)})
    (loop,) = checkout.report("a.c", status=0)["loops"]
    assert ("never reached" in loop["message"]) != is_reached


def test_a_bound_that_grows_past_the_baselines_is_a_new_finding(checkout):
    checkout.write({"a.c": function("for (long i = 0; i < ROWS; i++) use(0);")})

    def run(option, rows):
        return checkout.run("a.c", "--max", "100", option, "known", "--", f"-DROWS={rows}")

    run("--write-baseline", 200)
    stored = json.loads((checkout.root / "known").read_text())
    assert (stored["version"], stored["findings"][0]["bound"]) == (2, "200")
    assert [run("--baseline", rows).returncode for rows in (150, 200, 201)] == [0, 0, 1]
    assert "In the baseline its bound was 200." in run("--baseline", 2000000).stdout
    assert "no longer applies. [stale]" in run("--baseline", 50).stdout


def test_a_hang_is_found_among_many_calls_and_in_any_instance(checkout):
    loop = "void f(int k, unsigned n) { for (T i = 0; i < n; i++) use(k); }\n"
    calls = "".join(f"f({k}, {300 if k == 6 else 1});" for k in range(20))
    checkout.write(
        {
            "a.c": "void use(int); typedef unsigned char T;" + loop + f"void g(void) {{ {calls} }}",
            "b.cpp": "void use(int); template <class T>"
            + loop
            + "template void f<unsigned char>(int, unsigned);"
            + "template void f<unsigned>(int, unsigned);",
        }
    )
    assert checkout.verdicts("a.c") == ["hangs"]
    assert ("may-hang", "f") in notices(checkout.report("b.cpp", status=0))


@pytest.mark.parametrize(
    "caller",
    [
        "void g(int k) { if (k > 5 && k < 3) blast(300); }",
        "static void g(int big) { blast(big ? 1 : 2); if (big) blast(300); }"
        " void h(void) { g(0); }",
    ],
)
def test_a_call_that_never_runs_makes_nothing_hang(checkout, caller):
    checkout.write({"a.c": BLAST % 20 + caller})
    assert checkout.verdicts("a.c") == ["proved"]
