"""What the total of a nest must state, where bindings would hide its lack."""

from tests.support.project import Project


def test_a_total_states_the_sign_that_only_its_inner_loop_implies(shared_client, tmp_path):
    # For n = 8 and from = -1 there is no trip, so nothing overflows, and the formula gives 10.
    text = """void f(unsigned n, int from) {
  for (int i = from; i < n; i += 2)
    for (int j = 0; j != i - 1; j++) {}
}
"""
    project = Project(shared_client, tmp_path)
    project.write("a.c", text)
    total = project.ask("a.c")["loops"][1]["total"]
    assert "from ≥ 0" in [each["condition"] for each in total["assumptions"]]
