"""Flags that change types, values or what is undefined: followed, blamed or refused."""

import pytest

from tests.e2e.compiling.runs import PRELUDE, assert_blames, assert_totals_hold, run
from tests.support.project import counts, loop, problem

FIELDS = """
typedef int plain;
typedef signed int explicit_;
struct s { int a : 4, b : 4; plain c : 4; explicit_ d : 4; signed e : 4; const char f : 4; };
"""


@pytest.mark.parametrize(
    ("name", "flag", "before", "bound"),
    [
        *(
            (
                name,
                "-funsigned-bitfields",
                f"{FIELDS}const struct s v = {{-4,-4,-4,-4,-4,-4}};",
                bound,
            )
            for name in ("a.c", "a.cpp")
            for bound in ("v.a + v.b + v.c + v.f", "v.d + v.e + 9")
        ),
        (
            "a.cpp",
            "-funsigned-bitfields",
            "template <int N> struct s { int a : N; constexpr int wrap() { return a += 5; } };"
            "enum { B = s<4>{7}.wrap() };",
            "B",
        ),
        (
            "a.cpp",
            "-funsigned-bitfields",
            "struct s { int a : 4; constexpr int wrap() { a += 5; return a; } };"
            "enum { B = s{7}.wrap() };",
            "B",
        ),
        ("a.c", "-mms-bitfields", "struct s { char a : 1; int b : 1; };", "sizeof(struct s)"),
        ("a.c", "--short-enums", "enum e { A };", "sizeof(enum e)"),
        ("a.c", "--machine-long-double-64", "", "sizeof(long double)"),
        ("a.c", "-fsignaling-nans", "", "__SUPPORT_SNAN__"),
        ("a.c", "-fno-trapping-math", "", "__NO_TRAPPING_MATH__"),
        ("a.c", "-funsafe-math-optimizations", "", "__ASSOCIATIVE_MATH__ + __NO_SIGNED_ZEROS__"),
        ("a.c", "-mlong-double-64", "", "sizeof(long double)"),
        ("a.c", "-fstack-protector-strong", "", "__SSP_STRONG__"),
        ("a.c", "-ftrivial-auto-var-init=zero", "int get(void) { int n; return n; }", "get() + 2"),
    ],
)
def test_a_flag_gives_the_count_of_a_run(project, name, flag, before, bound):
    text = f"{before}\nint main(void) {{ for (int i = 0; i < (int)({bound}); i++) T(0); }}"
    path = project.write(name, PRELUDE + text)
    assert counts(project.ask(name, flags=[flag])) == run(path, [flag])[:1]


def test_bit_fields_are_unsigned_in_a_preamble_and_not_for_clang(project):
    project.write("a.h", "struct s { int n : 4; };\n")
    text = '#include "a.h"\nvoid f(struct s *p) { for (int i = 0; i < p->n; i++); }\n'
    for edit, (compiler, most) in enumerate([("gcc", "15")] * 3 + [("clang", "7")] * 3):
        project.write("a.c", text + "\n" * edit)
        project.database({"a.c": f"{compiler} -funsigned-bitfields"})
        assert project.ask("a.c")["loops"][0]["tripCount"]["constantMax"] == most


@pytest.mark.parametrize(
    ("name", "compiler", "flag", "text"),
    [
        (
            "a.cpp",
            "clang-22",
            "-fno-strict-return",
            "static int note(int i) { if (i < 4) return 1; }\n"
            "void g(int n) { note(n); for (int i = 0; i < n; i++) T(0); }\nint main() { g(100); }",
        ),
        (
            "a.c",
            "gcc",
            "-ftrivial-auto-var-init=pattern",
            "int main(void) { unsigned char n; for (int i = 0; i < n; i++) T(0); }",
        ),
    ],
)
def test_what_a_flag_defines_is_not_taken_as_undefined(project, name, compiler, flag, text):
    path = project.write(name, PRELUDE + text)
    project.database({name: f"{compiler} {flag}"})
    assert_totals_hold(project.ask(name), run(path, [flag], compiler))


@pytest.mark.parametrize(
    ("command", "bound", "count"),
    [
        ("gcc -fsanitize=address,undefined", "__SANITIZE_ADDRESS__", 1),
        ("clang -fsanitize=thread", "__has_feature(thread_sanitizer)", 1),
        ("clang -fsanitize=address -fno-sanitize=all", "__has_feature(address_sanitizer)", 0),
        ("clang -std=c99 -pedantic-errors", "__has_extension(c_static_assert)", 0),
        ("gcc -O2 -fno-inline", "__NO_INLINE__", 1),
        ("clang -O2 -fno-inline-functions", "__NO_INLINE__", 1),
        ("clang -Xclang -fwchar-type=short", "sizeof(L'a')", 2),
        ("clang -fpascal-strings", '"\\pabc"[0]', 3),
        ("clang-cl /Zp2", "sizeof(struct { char c; int i; })", 6),
        ("clang-cl /clang:-funsigned-char", "(char)200", 200),
        ("avr-gcc -mdouble=64", "sizeof(double)", 8),
    ],
)
def test_a_flag_applies(project, command, bound, count):
    project.write("a.c", f"enum {{ B = {bound} }};\n" + loop("B"))
    project.database({"a.c": command})
    assert counts(project.ask("a.c")) == [count]


def test_pedantic_errors_refuse_no_extension(project):
    project.write("a.c", "int none[0];\n" + loop("({ 3; })"))
    answer = project.ask("a.c", flags=["-std=c99", "-pedantic-errors"])
    assert (counts(answer), answer["problems"]) == ([3], [])


def test_a_later_ftrapv_overrides_fwrapv(project):
    project.write("a.c", "void f(void) { for (int i = 1; i > 0; i++); }")
    assert counts(project.ask("a.c", flags=["-fwrapv"])) == [2**31 - 1]
    assert counts(project.ask("a.c", flags=["-fwrapv", "-ftrapv"])) == counts(project.ask("a.c"))


def test_a_trap_may_reach_a_handler(project):
    text = "void g(int *p) { try { for (int i = 0; i < 9; i++) p[i] = 0; } catch (...) {} }\n"
    project.write("a.cpp", text + loop(3))
    answer = project.ask("a.cpp", flags=["-fnon-call-exceptions"])
    assert_blames(answer["loops"][0], "-fnon-call-exceptions")
    assert counts(answer)[1] == 3


@pytest.mark.parametrize(
    ("flag", "literal"),
    [("-finput-charset=latin1", '"café"'), ("-fwide-exec-charset=UTF-16BE", 'L"cafe"')],
)
def test_another_encoding_matters_only_with_such_a_literal(project, flag, literal):
    project.write("a.c", "// café\n" + loop('sizeof "cafe"'))
    assert counts(project.ask("a.c", flags=[flag])) == [5]
    project.write("a.c", loop(f"sizeof {literal}"))
    assert_blames(project.ask("a.c", flags=[flag])["loops"][0], flag)


@pytest.mark.parametrize(
    "flags",
    [
        "-fshort-double",
        "-mstructure-size-boundary=32",
        "-mfp16-format=alternative",
        "-fsso-struct=big-endian",
        "-fno-for-scope",
        "-fabi-version=8",
        "-fplan9-extensions",
        "-fno-new-ttp-matching",
        "-fstrong-eval-order=none",
        "-traditional-cpp",
        "-fexec-charset=IBM1047x",
        "--target=x86_64-linux-gnu -mdouble=32",
        "-Xclang -foverride-record-layout=layout.txt",
    ],
)
def test_a_flag_that_could_change_anything_is_refused(project, flags):
    project.write("a.c", loop(3))
    answer = project.ask("a.c", flags=flags.split())
    assert flags.split()[-1].split("=")[0] in problem(answer, "bad-flags")["text"]


def test_an_ordinary_build_loses_no_answers(project):
    text = "void g(void) { for (float x = 0; x < 1; x += 0.001f); }\n"
    project.write("a.c", text + "static int five(void) { return 5; }\n" + loop("five()"))
    flags = (
        "-O2 -g -Wall -fPIC -fstack-protector-strong -fcf-protection -fvisibility=hidden -mavx2 "
        "-fsanitize=address,undefined -fno-plt -ffunction-sections -fno-trapping-math -flto "
        "-pedantic-errors -fabi-version=0 --specs=nano.specs --coverage "
        "-fexcess-precision=standard -finput-charset=UTF-8 -fsigned-bitfields -fopenmp"
    )
    project.database({"a.c": f"gcc {flags}"})
    assert counts(project.ask("a.c")) == [1001, 5]
