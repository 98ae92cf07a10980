"""The optimiser's word in hovers, hints, diagnostics and quick fixes."""

import pytest

from tests.e2e.causes.test_code_actions import apply
from tests.support.daemon import wait_for
from tests.support.editor import MARKDOWN, diagnostics, hover_text, labels, span

FLAGS = ["-O2", "--target=x86_64-linux-gnu"]
TWO = """static int scale(int x) { return 3 * x; }
void f(int *a, int n) { for (int i = 0; i < n; i++) a[i] = scale(a[i]); }
void g(int *a, int n) { for (int i = 0; i < n; i++) a[i] += 1; }
"""
BYTES = """#include <vector>
void f(std::vector<unsigned char> &bytes) {
  for (std::size_t i = 0; i < bytes.size(); ++i)
    bytes[i] += 3;
}
"""
MEMBERS = """struct buffer { char *data; int len; };
void f(struct buffer *b) {
  for (int i = 0; i < b->len; i++)
    b->data[i] += 3;
}
"""


@pytest.fixture
def opened(editor, tmp_path):
    def open_text(text, language="c", **settings):
        client = editor(MARKDOWN, flags=FLAGS, **settings)
        return client.open(text, (tmp_path / f"a.{language}").as_uri(), language)

    return open_text


def optimised_labels(document):
    return wait_for(lambda: all("vector" in it for it in labels(document)) and labels(document))


def test_counts_come_first_and_an_edit_optimises_only_what_it_touches(opened):
    document = opened(TWO, hints={"optimiser": True})
    assert labels(document) == ["× max(n, 0)"] * 2
    assert optimised_labels(document) == ["× max(n, 0) · vectorised 4×2"] * 2
    assert "Optimiser: vectorised 4×2" in hover_text(document, "for")
    counts = [document.client.stats()["optimised"]]
    for old, new in [("static", "\n\nstatic"), ("3 * x", "5 * x"), ("+= 1", "+= 2")]:
        start = document.offset(old)
        document.splice(start, start + len(old), new)
        optimised_labels(document)
        counts.append(document.client.stats()["optimised"])
    assert [it - counts[0] for it in counts] == [0, 0, 1, 2]


@pytest.mark.parametrize(
    ("text", "language", "bound", "first", "fixed"),
    [
        (
            BYTES,
            "cpp",
            "bytes.size",
            "Loop over the",
            "for (auto &&element : bytes)\n    element +=",
        ),
        (MEMBERS, "c", "b->len", "Copy b->len and b->data", "i < bound; i++)\n    base[i] +="),
    ],
)
def test_a_reload_is_marked_and_the_fix_that_works_comes_first(
    opened, text, language, bound, first, fixed
):
    document = opened(text, language)
    hint = wait_for(lambda: diagnostics(document))[0]
    assert (hint["code"], hint["severity"], hint["range"]) == ("reloaded", 4, span(document, bound))
    context = {"diagnostics": [], "only": ["quickfix"]}
    actions = document.ask("textDocument/codeAction", range=hint["range"], context=context)
    assert actions[0]["title"].startswith(first)
    assert ", vectorised " in actions[0]["title"]
    assert "still not vectorised" in actions[-1]["title"]
    assert fixed in apply(document, actions[0])


def test_a_hover_on_an_element_gives_its_strides(opened):
    document = opened(
        "void f(float *c, float *b, int n) {\n for (int j = 0; j < n; j++)\n"
        "  for (int k = 0; k < n; k++) c[j] += b[k * n + j]; }"
    )
    for place in ("b[k", "[k *"):
        assert "n elements" in hover_text(document, place)


def test_a_masked_index_has_no_stride(opened):
    document = opened("void f(int *a) { for (int z = 0; z < 100; z++) a[z & 3] = 0; }")
    assert "1 element" not in hover_text(document, "a[z")


@pytest.mark.parametrize(
    ("text", "language", "unsafe"),
    [
        (MEMBERS.replace("i < b->len", "i < (b ? b->len : 0)"), "c", "b->data to"),
        (
            "#include <vector>\nint i; void f(std::vector<char> *q) {\n"
            "  for (std::size_t i = 0; i < (*q).size(); ++i) (*q)[i] += i; }",
            "cpp",
            "Loop over",
        ),
    ],
)
def test_no_fix_changes_what_the_loop_reads(opened, text, language, unsafe):
    document = opened(text, language)
    context = {"diagnostics": [], "only": ["quickfix"]}
    actions = document.ask("textDocument/codeAction", range=span(document, "for"), context=context)
    assert [it["title"] for it in actions if unsafe in it["title"]] == []
