"""IR as compilers write it, and files as users save them."""

import codecs

import pytest

from tests.support.compilers import assemble, run
from tests.support.ir import constant, counted, module, trips

C_SOURCE = """\
struct point { int x, y; };
void visit(struct point *, int);

void fixed(struct point *points) {
#pragma clang loop unroll(disable)
  for (int i = 0; i < 100; i++) visit(&points[i], i);
}

void up_to(struct point *points, int n) {
#pragma clang loop unroll(disable)
  for (int j = 0; j < n; j++) visit(points, j);
}
"""

RUST_SOURCE = """\
extern "C" { fn visit(i: u32); }

#[no_mangle]
pub unsafe fn fixed() {
    for i in 0..1000 { visit(i) }
}

pub unsafe fn up_to(n: u32) {
    for j in 0..n { visit(j) }
}
"""

forms = pytest.mark.parametrize("form", ["ll", "bc"])
debug_info = pytest.mark.parametrize("debug", [[], ["-g"]], ids=["plain", "debug"])


def line_of(needle, text):
    return text[: text.index(needle)].count("\n") + 1


def count_at(document, loop, value):
    """The loop's trip count when its one variable has `value`."""
    (variable,) = loop["tripCount"]["exact"]["variables"]
    (bound,) = document.loops(function=loop["function"], bindings={variable["name"]: str(value)})
    return constant(bound["tripCount"]["exact"])


@forms
@debug_info
@pytest.mark.parametrize("clang", ["clang-14", "clang-19", "clang-22"])
def test_clang(shared_client, tmp_path, clang, debug, form):
    (tmp_path / "points.c").write_text(C_SOURCE)
    stage = "-S" if form == "ll" else "-c"
    run(clang, "-O1", *debug, stage, "-emit-llvm", "points.c", cwd=tmp_path)
    document = shared_client.file(tmp_path / f"points.{form}")

    fixed, up_to = document.loops()
    assert trips([fixed, up_to]) == {"fixed": 100, "up_to": None}
    assert count_at(document, up_to, 12) == 12
    assert (fixed["range"] is None) == (form == "bc")
    if debug:
        assert up_to["source"]["file"].endswith("points.c")
        assert up_to["source"]["line"] == line_of("int j", C_SOURCE)
        assert up_to["tripCount"]["exact"]["variables"][0]["sourceName"] == "n"
    else:
        assert up_to["source"] is None


@forms
@debug_info
def test_rustc(shared_client, tmp_path, debug, form):
    (tmp_path / "ranges.rs").write_text(RUST_SOURCE)
    emit = "--emit=llvm-ir" if form == "ll" else "--emit=llvm-bc"
    options = ["-O", "-Cpanic=abort", "-Clink-dead-code", "--crate-type=lib"]
    run("rustc", *options, *debug, emit, "ranges.rs", cwd=tmp_path)
    document = shared_client.file(tmp_path / f"ranges.{form}")

    loops = {loop["displayName"].split("::h")[0]: loop for loop in document.loops()}
    assert loops.keys() == {"fixed", "ranges::up_to"}
    assert constant(loops["fixed"]["tripCount"]["exact"]) == 1000
    assert count_at(document, loops["ranges::up_to"], 12) == 12


def test_unoptimised_ir_lists_its_loops_and_says_why_little_is_known(shared_client):
    text = run("clang-22", "-S", "-emit-llvm", "-xc", "-", "-o", "-", data=C_SOURCE.encode())
    loops = shared_client.open(text.decode()).loops()
    assert trips(loops) == {"fixed": None, "up_to": None}
    assert all(loop["tripCount"]["reasons"] for loop in loops)


def test_bitcode_is_known_by_its_content(shared_client, tmp_path):
    path = tmp_path / "module.o"
    path.write_bytes(assemble(module(f=3)))
    assert trips(shared_client.file(path).loops()) == {"f": 3}


def test_a_module_without_loops_has_none(shared_client):
    text = "declare void @g()\ndefine void @f() {\n  ret void\n}\n"
    assert shared_client.open(text).loops() == []


CLEAN = "; café\n" + module(f=3) + counted("g", "%n", parameters="i32 %n", setup="; déjà vu")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        pytest.param("module.ll", CLEAN.replace("\n", "\r\n").encode(), id="CRLF"),
        pytest.param("module.ll", codecs.BOM_UTF8 + CLEAN.encode(), id="BOM"),
        pytest.param("module.ll", CLEAN.encode("latin-1"), id="Latin-1"),
        pytest.param("module.ll", CLEAN.rstrip().encode(), id="no last newline"),
        pytest.param("mes données #1 (100%)?.ll", CLEAN.encode(), id="odd path"),
        pytest.param("MODULE.LL", CLEAN.encode(), id="capitals"),
    ],
)
def test_a_file_as_users_save_it_reads_like_a_clean_one(shared_client, tmp_path, name, data):
    path = tmp_path / name
    path.write_bytes(data)
    loops = shared_client.file(path).loops()
    assert trips(loops) == {"f": 3, "g": None}
    assert loops == shared_client.open(CLEAN, path.as_uri()).loops()
