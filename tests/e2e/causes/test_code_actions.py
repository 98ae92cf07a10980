"""Quick fixes, applied as an editor would."""

import pytest

from tests.support.editor import MARKDOWN, TIMES, diagnostics, span

HOVER_ONLY = {"textDocument": {"hover": {}}}
ALIASED = """void f(int *a, int *len) {
  for (int i = 0; i < *len; i++)
    a[i] = 0;
}
"""
VECTOR = """template <class T> struct list {
  using size_type = unsigned long;
  T *first, *last;
  size_type size() const { return last - first; }
  void grow();
};
void use(int);
"""


@pytest.fixture
def opened(editor, tmp_path):
    def open_text(text, language="c", capabilities=MARKDOWN, **settings):
        uri = (tmp_path / f"a.{language}").as_uri()
        return editor(capabilities, **settings).open(text, uri, language)

    return open_text


def actions(document, at="for (", **context):
    """By the first word of their titles."""
    context = {"diagnostics": [], **context}
    offered = document.ask("textDocument/codeAction", range=span(document, at), context=context)
    return {action["title"].split()[0]: action for action in offered}


def apply(document, action):
    places = [document.position_at(offset) for offset in range(len(document.text) + 1)]
    for edit in reversed(action["edit"]["changes"][document.uri]):
        start, end = (places.index(edit["range"][side]) for side in ("start", "end"))
        document.splice(start, end, edit["newText"])
    return document.text


def count(document):
    trips = document.loops()[0]["tripCount"]
    assert "condition" not in [assumption["code"] for assumption in trips["assumptions"]]
    return trips["exact"]["text"]


def test_a_copy_of_the_bound_gives_the_count_in_its_title(opened):
    document = opened(ALIASED)
    copy = actions(document)["Copy"]
    assert copy["kind"] == "quickfix"
    assert copy["title"] == (
        f"Copy *len to a local: {TIMES} max(bound, 0) (assumes that the loop does not change *len)"
    )
    assert "  const int bound = *len;\n  for (int i = 0; i < bound; i++)\n" in apply(document, copy)
    assert count(document) == "max(bound, 0)"
    assert actions(document) == {}


@pytest.mark.parametrize(
    ("language", "flags", "keyword"),
    [("c", [], "restrict"), ("cpp", [], "__restrict"), ("c", ["-std=gnu89"], "__restrict")],
)
def test_restrict_is_spelled_for_the_language(opened, language, flags, keyword):
    text = ALIASED.replace("for (int i", "int i;\n  for (i")
    document = opened(text, language, flags=flags)
    assert f"int *{keyword} len" in apply(document, actions(document)["Declare"])
    assert count(document) == "max(*len, 0)"


@pytest.mark.parametrize(
    ("bound", "counter", "test", "wider"),
    [
        ("int", "unsigned char", "<", "int"),
        ("size", "unsigned", "<", "size"),
        ("unsigned char", "unsigned char", "<=", "int"),
        ("unsigned", "unsigned", "<=", "long long"),
    ],
)
def test_a_wider_counter_needs_no_condition(opened, bound, counter, test, wider):
    loop = f"for ({counter} i = 0; i {test} n; i++) a[i] = 0;"
    document = opened(f"typedef unsigned long size;\nvoid f(int *a, {bound} n) {{ {loop} }}\n")
    assert f"for ({wider} i = 0;" in apply(document, actions(document)["Widen"])
    assert "n" in count(document)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "  if (a)\n    for (int i = 0; i < *len; i++)\n      a[i] = 0;\n  else\n    return;\n",
            "  if (a)\n    {\n      const int bound = *len;\n"
            "      for (int i = 0; i < bound; i++)\n        a[i] = 0;\n    }\n  else\n",
        ),
        (
            "\tint i;\n\t*a = 1;\n\tfor (i = 0; i < *len; i++) {\n\t\ta[i] = 0;\n\t}\n",
            "\t{\n\t\tconst int bound = *len;\n\t\tfor (i = 0; i < bound; i++) {\n"
            "\t\t\ta[i] = 0;\n\t\t}\n\t}\n",
        ),
        (
            "  int bound = 1;\n  for (int i = 0; i < *len; i++) a[i] = bound;\n",
            "const int bound2 = *len;\n  for (int i = 0; i < bound2; i++) a[i] = bound;",
        ),
        (
            "#define LEN(p) (*(p))\n  for (int i = 0; i < LEN(len); i++) a[i] = 0;\n",
            "const int bound = LEN(len);\n  for (int i = 0; i < bound; i++)",
        ),
    ],
    ids=["unbraced", "declarations-first", "clash", "macro"],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_copy_fits_the_code_around_it(opened, before, after, newline):
    document = opened(f"void f(int *a, int *len) {{\n{before}}}\n".replace("\n", newline))
    assert after.replace("\n", newline) in apply(document, actions(document)["Copy"])
    assert count(document).startswith("max(bound")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_edits_are_in_the_clients_encoding(opened, encoding):
    capabilities = {**MARKDOWN, "general": {"positionEncodings": [encoding]}}
    text = "\ufeff/* é😀 */ " + " ".join(ALIASED.split())
    document = opened(text, capabilities=capabilities)
    assert "{ const int bound = *len; for (int i = 0; i < bound; i++)" in apply(
        document, actions(document)["Copy"]
    )


def test_one_change_serves_each_instance_of_a_template(opened):
    document = opened(
        VECTOR + "template <class T> void f(list<T> &all) {\n"
        "  for (unsigned long i = 0; i < all.size(); i++) use(i);\n}\n"
        "template void f(list<int> &);\ntemplate void f(list<char> &);\n",
        "cpp",
    )
    assert "const auto bound = all.size();" in apply(document, actions(document)["Copy"])
    assert {loop["tripCount"]["kind"] for loop in document.loops()} == {"exact"}


@pytest.mark.parametrize(
    ("loop", "kind"),
    [
        ("for (int i = 0; i < *len; i++) { use(i); --*len; }", "Copy"),
        ("for (unsigned long i = 0; i < all.size(); i++) all.grow();", "Copy"),
        ("for (int i = 0; len && i < *len; i++) use(i);", "Copy"),
        ("for (int i = (use(0), 0); i < *len; i++) use(i);", "Copy"),
        ("for (int i = 0; i < *len; i += *a) use(i);", "Copy"),
        ("if (*a) goto end; for (int i = 0; i < *len; i++) use(i); end:;", "Copy"),
        ("for (unsigned char i = 0, j = 0; i < *len; i++) j++;", "Widen"),
    ],
    ids=["changed", "grown", "guarded", "set-first", "no-gain", "no-compile", "shared-type"],
)
def test_a_change_that_is_wrong_or_useless_is_not_offered(opened, loop, kind):
    document = opened(f"{VECTOR}void f(int *a, int *len, list<int> &all) {{\n{loop}\n}}\n", "cpp")
    assert kind not in actions(document)


@pytest.mark.parametrize(
    "declarations",
    [
        "enum { bound = 7 };\n#define FILL bound",
        "typedef char bound[7];\n#define SIZE(type) sizeof(type)\n#define FILL SIZE(bound)",
        "enum { bound = 7 };\n#define FILL bo##und",
        "typedef char bound[7];\n#define FILL sizeof(bo##und)",
        "#define bound other\n#define FILL 7",
    ],
    ids=["enumerator", "type", "pasted", "pasted-type", "macro"],
)
@pytest.mark.parametrize("language", ["c", "cpp"])
def test_a_copy_takes_no_name_that_a_macro_brings(opened, declarations, language):
    document = opened(f"{declarations}\n{ALIASED.replace('a[i] = 0', 'a[i] = FILL')}", language)
    assert "i < bound2;" in apply(document, actions(document)["Copy"])


GUARDS = """#define TWO_STATEMENTS a[i] = 0; use(1)
struct check { check(int *); operator int() const { return 0; } };
struct queue {
  int n;
  mutable int reads;
  int first(int *p) const { if (!p) throw 1; return 0; }
  int counted() const { ++reads; return n; }
  int unseen() const;
  operator int() const { return n; }
};
struct two { int i, k; };
void use(int);
void f(int *a, int *len, queue &q, int k, two both) {
"""


@pytest.mark.parametrize(
    "loop",
    [
        "for (int i = len ? 0 : throw 1; i < *len; i++) a[i] = 0;",
        "for (int i = ({ if (!len) return; 0; }); i < *len; i++) a[i] = 0;",
        "for (int i = q.first(len); i < *len; i++) a[i] = 0;",
        "for (int i = check(len); i < *len; i++) a[i] = 0;",
        "for (int i = 0; (len ? void() : throw 1, i) < *len; i++) a[i] = 0;",
        "int i, *p = &k; use(*p); for (i = 0, k = 3; i < *p; i++) a[i] = 0;",
        "for (auto [i, k] = both; i < len[k]; i++) a[i] = 0;",
        "for (int i = 0; i < q.counted(); i++) use(i);",
        "for (int i = 0; i < q; i++) use(i);",
        "if (k) for (int i = 0; i < *len; i++) TWO_STATEMENTS;",
    ],
    ids=[
        *("throw", "return", "callee-throws", "constructor", "other-side", "set-by-alias"),
        *("binding", "side-effect", "conversion", "macro-ends-it"),
    ],
)
def test_no_read_moves_past_what_could_matter_to_it(opened, loop):
    assert "Copy" not in actions(opened(f"{GUARDS}{loop}\n}}\n", "cpp"))


def test_no_copy_stands_where_a_jump_into_the_loop_would_pass_it(opened):
    document = opened(
        "void f(int *a, int *len, int i) {\n"
        "  goto in;\n  for (; i < *len; i++) { in: a[i] = 0; }\n}\n"
    )
    assert "Copy" not in actions(document)


def test_a_copy_of_a_call_out_of_sight_says_what_it_assumes(opened):
    document = opened(f"{GUARDS}for (int i = 0; i < q.unseen(); i++) use(i);\n}}\n", "cpp")
    assert actions(document)["Copy"]["title"].endswith("and reading it has no side effects)")


@pytest.mark.parametrize(
    ("use", "offered"),
    [
        ("a[i] = i * 2 + 1", True),
        ("plain(i)", True),
        ("row[i] = (char)i", True),
        ("int twice = 2 * i", True),
        ("overloaded(i)", False),
        ("deduced(i)", False),
        ("print(0, i)", False),
        ("a[0] = sizeof i", False),
        ("auto copy = i", False),
        ("unsigned char pair[] = {i, 0}", False),
        ("decltype(i) other = 255", False),
        ("const unsigned char &same = i", False),
    ],
)
def test_a_counter_is_widened_only_where_its_type_picks_nothing(opened, use, offered):
    document = opened(
        "void plain(int), overloaded(int), overloaded(unsigned char), print(int, ...);\n"
        "template <class T> void deduced(T);\n"
        "struct Row { int &operator[](long); int operator[](long) const; };\n"
        "void f(int *a, int n, Row row) {\n"
        f"  for (unsigned char i = 0; i < n; i++) {{ {use}; }}\n}}\n",
        "cpp",
    )
    assert ("Widen" in actions(document)) == offered


def test_nothing_is_offered_elsewhere_or_for_other_kinds(opened):
    document = opened(ALIASED)
    assert actions(document, at="a[i]") == {}
    assert actions(document, only=["source"]) == {}
    assert set(actions(document, only=["quickfix"])) == {"Copy", "Declare"}


def test_trials_leave_the_document_as_it_was(opened):
    document = opened(ALIASED)
    before = document.loops()
    assert diagnostics(document) == []
    assert actions(document) == actions(document) != {}
    assert document.loops(bindings={"unused": "1"}) == document.loops() == before
    assert "remedies" not in before[0]


def test_no_copy_drops_the_runs_of_a_destructor(opened):
    text = """struct Trace { int n; ~Trace(); };
struct W { int n; int size() const { Trace t{n}; return t.n; } };
void f(W &w, int *a) {
  for (int i = 0; i < w.size(); i++) a[i] = 0;
}
"""
    assert "Copy" not in actions(opened(text, "cpp"))


@pytest.mark.parametrize(("capabilities", "gets"), [(MARKDOWN, True), (HOVER_ONLY, False)])
def test_an_editor_gets_fixes_only_if_it_takes_their_form(opened, capabilities, gets):
    line = {"start": {"line": 1, "character": 0}, "end": {"line": 1, "character": 9}}
    document = opened(ALIASED, capabilities=capabilities)
    actions = document.ask("textDocument/codeAction", range=line, context={"diagnostics": []})
    assert bool(actions) == gets
