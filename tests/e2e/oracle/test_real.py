"""The counters that real code and Csmith's programs get find a planted fault."""

import pytest

from tests.e2e.oracle.planting import change, sorts
from tests.oracle import csmith, real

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
    ("found", "plant"),
    [
        (set(), lambda _: None),
        ({"constantMax"}, in_loop("< 3", change("tripCount", "constantMax", to=lambda _: "2"))),
        ({"exact"}, in_loop("p < end", change("tripCount", "exact", "text", to="{} + 1".format))),
        ({"max"}, in_loop("size", change("tripCount", "max", "text", to="{} - 1".format))),
        ({"unrecorded-name"}, in_loop("size", change("tripCount", "max", "variables", to=renamed))),
    ],
)
def test_counters_in_a_library_find_a_planted_fault(shared_client, tmp_path, found, plant):
    source, driver = tmp_path / "library.c", tmp_path / "driver.c"
    source.write_text(LIBRARY)
    driver.write_text(DRIVER)
    outcome = real.check(shared_client, real.Library(source, [], driver, []), tmp_path, plant)
    assert {sort for _, sort in outcome.violations} == found
    # Each of four calls enters four loops. Only the outermost call enters the first and the last.
    assert (outcome.entered.total(), outcome.figures["entries"]) == (6, 1 + 4 * 4 + 2)


def test_counters_in_a_program_of_csmith_find_a_planted_fault(shared_client, tmp_path):
    plant = change("tripCount", "exact", "text", to="{} + 1".format)
    verdicts = (csmith.check(shared_client, seed, tmp_path, plant) for seed in range(1, 9))
    assert any("exact" in sorts(it.failures) for it in verdicts)


CPP_LIBRARY = """
#include <vector>
struct Node { Node *next; };
void visit();
void work(const std::vector<int> &kept, std::vector<int> &cleared, Node *p) {
  for (int x : kept) visit();
  for (unsigned long i = 0; i < kept.size(); i++) visit();
  for (; p; p = p->next) visit();
  for (unsigned long i = 0; i < cleared.size(); i++) visit();
}
"""
CPP_DRIVER = """
#include <vector>
struct Node { Node *next; } last, first{&last};
std::vector<int> kept(3), cleared(20);
int visits;
void visit() { if (++visits == 10) cleared.clear(); }
void work(const std::vector<int> &, std::vector<int> &, Node *);
int main() { work(kept, cleared, &first); }
"""


def test_counters_find_the_likely_count_that_an_unseen_callee_breaks(shared_client, tmp_path):
    source, driver = tmp_path / "library.cpp", tmp_path / "driver.cpp"
    source.write_text(CPP_LIBRARY)
    driver.write_text(CPP_DRIVER)
    outcome = real.check(shared_client, real.Library(source, [], driver, []), tmp_path)
    assert not outcome.violations
    assert (outcome.likely.ran, set(outcome.likely.misses)) == ({1, 2, 3}, {3})
    assert not outcome.likely.earn_their_name
