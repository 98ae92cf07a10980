"""What the benchmark counts, on programs whose answers are plain."""

from tests.bench import folder, stock
from tests.bench.report import Report

PROGRAMS = {
    "nest.c": "void f(int n) { for (int i = 0; i < n; i++) for (int j = 0; j < i; j++); }",
    "narrow.c": "void f(unsigned n) { for (unsigned char i = 0; i < n; i++); }",
    "deeper/polls.c": "int ready(void); void f(void) { while (!ready()); }",
    "broken.c": "void f(void) { missing; }",
}
LOOPS = """int ready(void);
void counted(int *a, int n) { for (int i = 0; i < n; i++) a[i] = 0; }
void polls(void) { while (!ready()); }
static int size(void) { return 8; }
void inlined(int *a) { for (int i = 0; i < size(); i++) a[i] = 0; }
void only_its_type(void) { for (int i = 0; i < ready(); i++); }
"""


def test_a_folders_programs_count_only_if_bounded_throughout(tmp_path, capsys):
    for name, text in PROGRAMS.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    folder.benchmark(Report(), tmp_path)
    output = " ".join(capsys.readouterr().out.split())
    assert "broken.c compile-error deeper/polls.c call-result narrow.c condition" in output
    assert "1 of 4" in output


def test_stock_llvm_gets_its_best_pipeline(tmp_path):
    (path := tmp_path / "loops.c").write_text(LOOPS)
    assert {line for line, _ in stock.answered(path, [])} == {2, 5}
