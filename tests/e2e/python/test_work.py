"""The work of calls."""

from pathlib import Path

import scevd

from tests.e2e.python import counting_to

TEXT = """#include <string.h>
struct node { struct node *next; };
void report(void);
void row(int n) { for (int i = 0; i < n; i++); }
void grid(int rows, int cols) { for (int i = 0; i < rows; i++) row(cols); report(); }
void scan(const char *s) { for (size_t i = 0; i < strlen(s); i++); }
void search(int *a, int n) { for (int i = 0; i < n; i++) if (a[i]) return; }
void walk(struct node *p) { while (p) p = p->next; }
int collatz(unsigned n) { return n == 1 ? 0 : 1 + collatz(n % 2 ? 3 * n + 1 : n / 2); }
"""


def test_parts_nest_and_bindings_give_a_number(local):
    (grid,) = local.work(local.open("a.c", TEXT), function="grid", bindings={"rows": 3, "cols": 4})
    assert (int(grid.work.exact), grid.work.constant_max, grid.work.degree) == (15, 15, 2)
    (loop,) = grid.parts
    (call,) = loop.parts
    assert (loop.kind, call.kind, call.callee, int(call.work.max)) == ("loop", "call", "row", 12)
    assert [it.name for it in grid.unseen] == ["report"]


def test_each_kind_of_work_prints_as_the_command_line_shows_it(local):
    found = {it.function: it for it in local.submit.work(local.open("a.c", TEXT)).result()}
    shown = [str(found[name].work) for name in ("row", "search", "walk", "collatz")]
    assert shown == ["= max(n, 0)", "≤ max(n, 0)", "~ length(p, next)", "? calls(collatz)"]
    likely = found["walk"].work.likely
    assert isinstance(likely, scevd.LikelyWork)
    assert (likely.degree, likely.unless[0].code) == (1, "cycle")
    (warning,) = found["scan"].warnings
    assert (warning.code, warning.loop.start.line) == ("quadratic-work", 5)


def test_headers_count_when_included(local):
    Path("a.h").write_text(counting_to(7))
    Path("a.c").write_text('#include "a.h"\nvoid g(int *a) { f(a); f(a); }\n')
    for included, expected in [(False, {"g": 14}), (True, {"f": 7, "g": 14})]:
        functions = local.work("a.c", included=included)
        assert {it.function: int(it.work.exact) for it in functions} == expected


def test_a_remote_daemon_is_sent_the_file(remote):
    Path("a.c").write_text(counting_to(7))
    assert [int(it.work.exact) for it in remote.work("a.c")] == [7]
