"""What a reason says, and where it points."""

import pytest

from tests.support.editor import span

PRELUDE = """void use(int);
struct node { node *next; int n; };
struct text { char *begin, *end; unsigned long size() const { return end - begin; } };
"""


@pytest.fixture
def first_reason(shared_client, tmp_path):
    def ask(parameters, loop):
        text = f"{PRELUDE}void f({parameters}) {{\n  {loop}\n}}\n"
        document = shared_client.open(text, (tmp_path / "a.cpp").as_uri(), "cpp")
        count = document.loops()[0]["tripCount"]
        assert count["kind"] == "unknown"
        return document, count["reasons"][0]

    return ask


CAUSES = [
    (
        "int *a, int *len",
        "for (int i = 0; i < *len; i++) a[i] = 0;",
        ("aliased-bound", "a[i] = 0", "*len, which the store to a[i] may change"),
    ),
    (
        "int *len",
        "for (int i = 1; i <= *len - 1; i += 2) use(i);",
        ("call-may-change-bound", "use(i)", "the call to use may change"),
    ),
    (
        "node *p",
        "for (int i = 0; i < p->next->n; i++) use(i);",
        ("call-may-change-bound", "use(i)", "may change p->next on the way"),
    ),
    (
        "text &t, char *out",
        "for (unsigned long i = 0; i < t.size(); i++) out[i] = 0;",
        ("aliased-bound", "out[i] = 0", "depends on t.size()"),
    ),
    (
        "int *a, int *len",
        "for (int i = 0; a[i] != 7 && i < *len; i++) use(i);",
        ("call-may-change-bound", "use(i)", "depends on *len"),
    ),
    (
        "node *p, bool on",
        "while (on && p->n) p = p->next;",
        ("memory-dependent", "p->next", "walks a list"),
    ),
    ("int *a", "while (*a != 7) a++;", ("memory-dependent", "*a", "what it reads in *a")),
    ("int *next, int k", "while (k >= 0) k = next[k];", ("memory-dependent", "next[k]", "a list")),
    ("volatile int *ready", "while (!*ready) {}", ("volatile", "*ready", "volatile read")),
    (
        "int n",
        "for (int i = 0, j = 0; i < n; j++) use(j);",
        ("never-updated", "i < n", "updates j, but never i or n"),
    ),
]


@pytest.mark.parametrize(("parameters", "loop", "expected"), CAUSES)
def test_the_first_reason_names_the_cause_and_its_place(first_reason, parameters, loop, expected):
    code, place, words = expected
    document, reason = first_reason(parameters, loop)
    assert reason["code"] == code
    assert words in reason["text"]
    assert reason["range"] == span(document, place, after=loop)


def test_a_loop_with_a_bound_is_not_explained_as_if_it_had_none(shared_client, tmp_path):
    text = "int f(int *a) { int i = 0; while (i < 9 && a[i]) i++; return i; }"
    (loop,) = shared_client.open(text, (tmp_path / "a.c").as_uri(), "c").loops()
    assert loop["tripCount"]["reasons"][0]["text"].startswith("The exact count depends on")


def test_a_call_that_is_seen_to_write_is_blamed_before_one_that_might(shared_client, tmp_path):
    text = f"""{PRELUDE}[[gnu::noinline]] void grow(node *p) {{ while (p->n % 3) p->n++; }}
    void f(node *p) {{ for (int i = 0; i < p->n; i++) {{ use(i); grow(p); }} }}"""
    document = shared_client.open(text, (tmp_path / "a.cpp").as_uri(), "cpp")
    (loop,) = document.loops(function="f", scope="file")
    assert "the call to grow changes" in loop["tripCount"]["reasons"][0]["text"]


def test_a_struct_that_is_copied_is_no_call(first_reason):
    _, reason = first_reason("node *to, node *p", "for (int i = 0; i < p->n; i++) to[i] = *p;")
    assert reason["code"] == "aliased-bound"
    assert "the store to to[i]" in reason["text"]
