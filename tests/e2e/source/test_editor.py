"""What an editor shows in C and C++, where clangd runs too."""

import pytest

from tests.support import errors
from tests.support.client import RpcError
from tests.support.editor import (
    PUBLISH,
    REFRESH,
    REFRESHING,
    TIMES,
    configure,
    diagnostics,
    hints,
    hover,
    hover_text,
    labels,
    send_hints,
    span,
    try_hover,
)
from tests.support.source import SLOW_FLAGS, SLOW_TO_COMPILE, TEMPLATE, counted
from tests.support.workers import busy_workers

INFORMATION = 3


@pytest.fixture
def opened(editor, tmp_path):
    client = editor(REFRESHING)
    return lambda text, name="a.cpp": client.open(text, (tmp_path / name).as_uri(), "cpp")


def test_a_hint_stands_at_the_end_of_the_head(opened):
    document = opened(counted("f", 100))
    [hint] = hints(document)
    assert (hint["label"], hint["position"]) == (f"{TIMES} 100", span(document, "i++)")["end"])


def test_hover_is_on_the_keyword_and_the_variables_alone(opened):
    document = opened(counted("f", 100))
    on_keyword = hover(document, "for")
    assert on_keyword["range"] == span(document, "for")
    assert on_keyword["contents"]["value"].startswith("**Runs 100 times")
    assert hover_text(document, "i < 100").startswith("**`i` starts at 0")
    for elsewhere in ("void", "f(", "int i", "100", "}"):
        assert try_hover(document, elsewhere) is None


def test_costs_and_flags_are_shown_once_they_are_turned_on(opened):
    document = opened("void f(int *a, int n) { for (int i = 0; i < n; i++) a[i] = 0; }")
    extras = ("Expansion cost", "Compiled with the default flags")
    assert [it in hover_text(document, "for") for it in extras] == [False, False]
    configure(document.client, hover={"costs": True, "flags": True})
    assert [it in hover_text(document, "for") for it in extras] == [True, True]


LOGGED = """#include <vector>
void log_value(int);
void f(const std::vector<int> &v) {
  for (int k = 0; k < 3; k++)
    for (std::size_t i = 0; i < v.size(); i++)
      log_value(v[i]);
}
"""


def test_a_likely_count_has_its_own_mark_and_says_what_would_make_it_wrong(opened):
    document = opened(LOGGED, "logged.cpp")
    assert labels(document) == [f"{TIMES} 3", "~ v.size() · total ~ 3 * v.size()"]
    assert hover_text(document, "for (std").startswith(
        "**Likely runs `v.size()` times, unless `log_value` changes `v`.**"
    )
    configure(document.client, hints={"totals": False})
    assert labels(document) == [f"{TIMES} 3", "~ v.size()"]
    configure(document.client, hints={"likely": False})
    assert labels(document) == [f"{TIMES} 3"]


def test_a_condition_near_the_limit_of_64_bits_is_no_mark_and_no_warning(opened):
    loop = "void f(float *a, {0} n) {{ for ({0} i = 0; i + 4 <= n; i += 4) a[i] = 0; }}\n"
    document = opened(loop.format("unsigned long") + loop.format("unsigned").replace("f(", "g("))
    assert [" if " in it for it in labels(document)] == [False, True]
    assert [it["range"]["start"]["line"] for it in diagnostics(document)] == [1]


@pytest.mark.parametrize("indent", ["", "  "], ids=["functions", "methods"])
def test_an_unclosed_brace_leaves_the_hints_below_it(opened, indent):
    lines = ["int first(int n) {", "  for (int j = 0; j < 4; j++) {", "  return n;", "}"]
    lines.append("void last(int *a) { for (int i = 0; i < 9; ++i) a[i] = 0; }")
    text = "".join(f"{indent}{line}\n" for line in lines)
    document = opened(f"struct S {{\n{text}}};\n" if indent else text, "typing.cpp")
    assert labels(document) == [f"{TIMES} 9"]


def test_instances_that_differ_are_each_shown(opened):
    document = opened(TEMPLATE)
    configure(document.client, hints={"totals": False})
    assert labels(document) == [f"{TIMES} 3", f"{TIMES} 4 | {TIMES} 8"]
    text = hover_text(document, "for (int j")
    places = [text.index(part) for part in ("fill<4>", "Runs 4", "fill<8>", "Runs 8")]
    assert places == sorted(places)
    assert len(document.ask("textDocument/codeLens")) == 1


def test_the_outline_is_left_to_clangd(opened):
    document = opened(counted("f", 100))
    assert document.ask("textDocument/documentSymbol") == []
    assert document.ask("scev/symbols")[1]["name"].endswith(f"i++) {TIMES} 100")


def test_errors_give_one_quiet_notice(opened):
    document = opened(counted("f", "one") + counted("g", "two") + counted("sound", 3))
    [notice] = diagnostics(document)
    assert (notice["severity"], notice["code"]) == (INFORMATION, "compile-error")
    assert "line 2" in notice["message"]
    assert labels(document) == [f"{TIMES} 3"]
    document.rewrite(counted("f", 3))
    assert diagnostics(document) == []
    assert not [m for m in document.client.inbox if m["method"] == "window/showMessage"]


@pytest.mark.parametrize(
    "way", ["buffer", "textDocument/didSave", "workspace/didChangeWatchedFiles", "unreported"]
)
def test_a_changed_header_is_shown_unasked(opened, tmp_path, way):
    header = tmp_path / "n.h"
    header.write_text("#define N 4\n")
    document = opened('#include "n.h"\n' + counted("f", "N"))
    client = document.client
    assert diagnostics(document) == []
    client.inbox.clear()
    if way == "buffer":
        opened("#define N missing\n", "n.h")
    else:
        header.write_text("#define N missing\n")
    if "/" in way:
        client.notify(way, {"textDocument": {"uri": header.as_uri()}, "changes": []})
    client.take(lambda m: m["method"] == PUBLISH and m["params"]["diagnostics"])
    client.take(lambda message: message["method"] == REFRESH)
    assert labels(document) == []


def test_a_header_s_hover_names_the_file_that_includes_it(opened, tmp_path):
    (tmp_path / "fill.cpp").write_text('#define N 9\n#include "fill.h"\n')
    document = opened(counted("f", "N"), "fill.h")
    configure(document.client, hover={"flags": True})
    text = hover_text(document, "for")
    assert text.startswith("**Runs 9 times")
    assert "as part of `fill.cpp`" in text


def test_flags_are_a_setting(opened):
    document = opened(counted("f", "N"))
    for bound in (4, 5):
        configure(document.client, flags=[f"-DN={bound}"])
        assert labels(document) == [f"{TIMES} {bound}"]


def test_an_edit_abandons_a_slow_compile(daemon, tmp_path):
    client = daemon.connect({**REFRESHING, "window": {"workDoneProgress": True}})
    configure(client, flags=SLOW_FLAGS)
    document = client.open(SLOW_TO_COMPILE, (tmp_path / "a.cpp").as_uri(), "cpp")
    outdated = send_hints(document)
    client.take(lambda message: message["method"] == "$/progress")
    busy_workers(daemon)
    document.rewrite(counted("f", 3))
    with pytest.raises(RpcError) as error:
        outdated.result()
    assert error.value.code == errors.CONTENT_MODIFIED
    client.take(lambda message: message["method"] == REFRESH)
    assert labels(document) == [f"{TIMES} 3"]


def test_typing_kills_no_worker(daemon, tmp_path):
    client = daemon.connect(REFRESHING)
    document = client.open(counted("f", 100), (tmp_path / "a.cpp").as_uri(), "cpp")
    for bound in range(101, 120):
        send_hints(document)
        document.replace(str(bound - 1), str(bound))
    assert labels(document) == [f"{TIMES} 119"]
    assert client.stats()["restarts"] == 0
