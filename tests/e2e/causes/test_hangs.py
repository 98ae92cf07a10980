"""Inputs for which a loop never ends."""

import pytest

from tests.support.editor import MARKDOWN, diagnostics

WARNING = 2


@pytest.fixture
def opened(editor, tmp_path):
    def open_function(parameters, head):
        text = f"void f(int *a, {parameters}) {{\n  {head}\n    *a ^= 1;\n}}\n"
        return editor(MARKDOWN).open(text, (tmp_path / "a.c").as_uri(), "c")

    return open_function


@pytest.mark.parametrize(
    ("parameters", "head", "values"),
    [
        ("int n", "for (unsigned char i = 0; i < n; i++)", {"n": 256}),
        (
            "int n",
            'int puts(const char *); puts(""); for (unsigned char i = 0; i < n; i++)',
            {"n": 256},
        ),
        ("int n, int m", "if (m > 3) for (unsigned char i = 0; i < n; i++)", {"n": 256}),
        ("int n", "switch (n) case 1: case 256: for (unsigned char i = 0; i < n; i++)", {"n": 256}),
        ("int n", "for (short i = 0; i < n; i++)", {"n": 32768}),
        ("unsigned n", "for (unsigned i = 0; i <= n; i++)", {"n": 2**32 - 1}),
        ("unsigned n", "for (unsigned i = 0; i != n; i += 2)", {"n": 1}),
        ("unsigned n", "for (unsigned i = 0; i < n; i += 2)", {"n": 2**32 - 1}),
        ("int n, int step", "for (int i = 0; i < n; i += step)", {"n": 1, "step": 0}),
        ("unsigned n", "for (unsigned i = 1; i < n; i *= 2)", {"n": 2**31 + 1}),
        ("unsigned n", "for (unsigned i = 1; i < n; i <<= 1)", {"n": 2**31 + 1}),
        ("unsigned n", "for (unsigned i = 0, j = 0; i < n; j++)", {"n": 1}),
    ],
)
def test_an_input_that_hangs_is_given(opened, parameters, head, values):
    document = opened(parameters, head)
    count = document.loops()[0]["tripCount"]
    assert count["hangsFor"] == {name: str(value) for name, value in values.items()}
    said = ", ".join(f"{name} = {value}" for name, value in values.items())
    assert any(said in note["text"] for note in count["assumptions"] + count["reasons"])
    assert document.loops(bindings=count["hangsFor"])[0]["tripCount"]["kind"] == "endless"
    [warning] = diagnostics(document)
    assert (warning["severity"], warning["code"]) == (WARNING, "may-hang")
    assert said in warning["message"]


@pytest.mark.parametrize(
    ("parameters", "head"),
    [
        ("int n", "if (n < 200) for (unsigned char i = 0; i < n; i++)"),
        ("int n", "for (unsigned char i = 0; i < n && a[i]; i++)"),
        ("int n", "for (unsigned char i = 0; i < n && i != 255; i++)"),
        ("unsigned n", "for (unsigned i = 0; i != n; i += 3)"),
        ("unsigned n", "for (unsigned i = 0; i < n; i += 3)"),
        ("unsigned n", "if (n % 2 == 0) for (unsigned i = 0; i != n; i += 2)"),
        ("int n, int step", "if (step != 0) for (int i = 0; i < n; i += step)"),
        ("int n", "if (n == 1 || n == 2) for (unsigned char i = 0; i < n; i++)"),
        ("unsigned n, unsigned m", "if (n > 99) return; if (!m) m = 1; for (; m < n; m *= 2)"),
        ("unsigned *m", "if (!*m) *m = 1; for (unsigned i = *m; i < 99; i *= 2)"),
        ("int n", "switch (n) case 1: case 2: for (unsigned char i = 0; i < n; i++)"),
        ("int n", "for (int k = 0; k < 2; k++) if (k != n) return; for (char i = 0; i < n; i++)"),
        ("unsigned char step", "*a = 9 / step; for (int i = 0; i < 9; i += step)"),
        ("int n", "int m = n, ok(int *); if (ok(&m)) for (unsigned char i = 0; i < n; i++)"),
        (
            "int n",
            "for (int r = 0; r < 2 && (!r || n < 99); r++) if (r) for (char i = 0; i < n; i++)",
        ),
        ("int n", "if (n > 200.0f) return; for (unsigned char i = 0; i < n; i++)"),
        ("int n", "if (n & 0x5f00) return; for (unsigned char i = 0; i < (n & 511); i++)"),
        ("int n", "int fits(int); if (fits(n)) for (unsigned char i = 0; i < n; i++)"),
        ("long *n", "__builtin_memset(n, 0, 8); for (unsigned char i = 0; i < *n; i++)"),
        ("int n", "for (int i = 0; i <= n; i++)"),  # It overflows, which is no hang.
        ("int n", "for (int i = 1; i < n; i *= 2)"),
        ("int n", "for (;;)"),
        ("int n", "while (1)"),
    ],
)
def test_a_loop_that_ends_or_is_meant_not_to_gets_no_warning(opened, parameters, head):
    document = opened(parameters, head)
    assert document.loops()[-1]["tripCount"]["hangsFor"] is None
    assert diagnostics(document) == []


def test_no_hang_is_given_that_an_earlier_call_may_refuse(editor, tmp_path):
    text = """
static void check(int n) { for (int k = 0; k < 2; k++) if (n > 200) __builtin_abort(); }
void f(int n) { check(n); for (unsigned char i = 0; i < n; i++) {} }"""
    loops = editor(MARKDOWN).open(text, (tmp_path / "a.c").as_uri(), "c").loops()
    assert loops[-1]["tripCount"]["hangsFor"] is None


@pytest.mark.parametrize(
    ("check", "hangs"),
    [
        ("void check(unsigned);", True),
        ("static void check(unsigned x) { if (x > 100) __builtin_abort(); }", False),
    ],
)
def test_a_hang_needs_the_calls_to_return(editor, tmp_path, check, hangs):
    text = f"{check}\nvoid f(unsigned x) {{ while (x & 1) {{ check(x); x += 2; }} }}\n"
    count = editor(MARKDOWN).open(text, (tmp_path / "a.c").as_uri(), "c").loops()[0]["tripCount"]
    assumed = [it["code"] for it in count["assumptions"] if "hangsFor" in it["appliesTo"]]
    assert (count["hangsFor"], assumed) == (({"x": "1"}, ["calls-return"]) if hangs else (None, []))


def test_no_hang_is_given_that_an_earlier_loop_may_turn_away(editor, tmp_path):
    text = """void f(unsigned char n, unsigned char first) {
  unsigned char i = 0;
  signed char j = first;
rise:
  if (++i < first) goto rise;
again:
  switch (i) { case 6: goto last; case 1: return; case 2: goto again; }
last:
  if (++j < n) goto last;
}"""
    loops = editor(MARKDOWN).open(text, (tmp_path / "a.c").as_uri(), "c").loops()
    hang = loops[-1]["tripCount"]["hangsFor"]
    assert hang is None or int(hang["first"]) > 2


@pytest.mark.parametrize(
    ("before", "hangs"),
    [
        ("if (c) { if (m > 255 || n > m) return; } else if (m > 127 || n > m) return;", False),
        ("if (c) { if (m > 255 || n > m) return; } else if (m > 999 || n > m) return;", True),
        ("if (m * m != 2) return;", False),
    ],
)
def test_one_path_must_pass_all_its_tests_together(opened, before, hangs):
    document = opened("int n, int m, int c", f"{before} for (unsigned char i = 0; i < n; i++)")
    assert bool(document.loops()[0]["tripCount"]["hangsFor"]) == hangs


@pytest.mark.parametrize(
    ("before", "hangs"),
    [
        ("if (p != q) return; *q = 3;", False),
        ("*(c ? p : q) = 3; if (!c) return;", False),
        ("*q = 3;", True),
    ],
)
def test_memory_that_is_set_through_an_equal_pointer_is_no_input(opened, before, hangs):
    document = opened("int *p, int *q, int c", f"{before} for (unsigned char i = 0; i < *p; i++);")
    assert bool(document.loops()[0]["tripCount"]["hangsFor"]) == hangs


@pytest.mark.parametrize(
    "code",
    [
        "for (int k=0; k<4; k++) if (p[k] > 255) return; for (unsigned char i=0; i<p[2]; i++);",
        "if (p != q) return; for (unsigned i = *p; i != *q; i += 2);",
        "if (p[0] > 9 || p[1] > 9) return; for (unsigned char i = 0; i < p[c & 1]; i++);",
        "static const unsigned t[] = {2, 4}; for (unsigned i = 0, m = t[c & 1]; i != m; i += 2);",
    ],
)  # fmt: skip
def test_a_read_is_no_input_if_other_reads_or_a_constant_decide_it(opened, code):
    document = opened("unsigned *p, unsigned *q, int c", code)
    assert document.loops()[-1]["tripCount"]["hangsFor"] is None


def test_a_counter_that_overflows_before_it_is_narrowed_does_not_hang(opened):
    document = opened("int n", "for (int i = 0; (unsigned char)i < n; i += 1001)")
    assert document.loops()[0]["tripCount"]["hangsFor"] is None


@pytest.mark.parametrize(
    ("before", "hangs"),
    [
        ("int n = any();", True),
        ("if (same() > 100) return; int n = same();", False),
        ("int n = getchar();", False),
        ("auto n = __builtin_strlen(&v[0]);", True),
        ("v[20] = 0; auto n = __builtin_strlen(&v[0]);", False),
        ('char b[8]; snprintf(b, 8, "%d", any()); auto n = __builtin_strlen(b);', False),
        ("int n = (any() ? +[] { return 2; } : +[] { return 4; })();", False),
        ("unsigned n = 0; try { throw 3u; } catch (unsigned thrown) { n = thrown; }", False),
        ("if (v.capacity() > 100) return; long n = v.size();", False),
    ],
)
def test_a_result_is_an_input_only_if_nothing_limits_it(editor, tmp_path, before, hangs):
    text = "#include <cstdio>\n#include <vector>\nint any(); [[gnu::const]] int same();\n"
    text += f"void f(std::vector<char> &v) {{ {before} for (unsigned char i = 0; i < n; i++); }}"
    document = editor(MARKDOWN).open(text, (tmp_path / "a.cpp").as_uri(), "cpp")
    assert bool(document.loops()[0]["tripCount"]["hangsFor"]) == hangs
