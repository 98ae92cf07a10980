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
        ("aliased-bound", "a[i] = 0", "the loop runs max(*len, 0) times"),
    ),
    (
        "int *len",
        "for (int i = 1; i <= *len - 1; i += 2) use(i);",
        ("call-may-change-bound", "use(i)", "runs max(ceil((*len - 1) / 2), 0) times"),
    ),
    (
        "node *p",
        "for (int i = 0; i < p->next->n; i++) use(i);",
        ("call-may-change-bound", "use(i)", "may change p->next on the way"),
    ),
    (
        "text &t, char *out",
        "for (unsigned long i = 0; i < t.size(); i++) out[i] = 0;",
        ("aliased-bound", "out[i] = 0", "the loop runs t.size() times"),
    ),
    (
        "int *a, int *len",
        "for (int i = 0; a[i] != 7 && i < *len; i++) use(i);",
        ("call-may-change-bound", "use(i)", "at most max(*len, 0) times"),
    ),
    (
        "node *p, bool on",
        "while (on && p->n) p = p->next;",
        ("memory-dependent", "p->next", "walks a list"),
    ),
    ("int *a", "while (*a != 7) a++;", ("memory-dependent", "*a", "searches memory")),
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


def test_a_would_be_count_owns_up_to_a_wrap(first_reason):
    _, reason = first_reason("int *len", "for (unsigned char i = 0; i < *len; i++) use(i);")
    assert "does not wrap" in reason["text"]
