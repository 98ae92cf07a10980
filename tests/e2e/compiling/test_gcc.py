"""Source that GCC and Clang both accept, and read in different ways."""

import pytest

from tests.e2e.compiling.runs import assert_blames
from tests.support.project import counts, loop

DIFFERENCES = [
    ('struct __attribute__((scalar_storage_order("big-endian"))) H { short n; };', "storage_order"),
    ("#pragma scalar_storage_order big-endian", "storage_order"),
    ("char a[3] __attribute__((aligned(16))); char b[3] __attribute__((unused, copy(a)));", "copy"),
    ("enum __attribute__((aligned(8))) E { Q };", "aligned"),
    ("struct rgb { char r, g, b; }; _Atomic struct rgb pixel;", "_Atomic"),
    ("#define AL 1\n#pragma pack(push, AL)\n#pragma pack(pop)", "#pragma pack"),
    ('#pragma GCC target("avx2")\n#ifdef __AVX2__\n#endif', "#pragma GCC target"),
    ('#pragma GCC target("bmi2")\n#if __BMI2__ + 0\n#endif', "#pragma GCC target"),
    ("#pragma ms_struct on", "#pragma about layout"),
    ("#pragma options align=packed", "#pragma about layout"),
    ('#pragma GCC optimize("short-enums")', "#pragma about layout"),
    ("#pragma pack(push, 2)\nstruct s { char c; int : 0; char d; };\n#pragma pack(pop)", "pack"),
    ("typedef int v __attribute__((ext_vector_type(4)));", "ext_vector_type"),
    ("int size(void) { return sizeof(__PRETTY_FUNCTION__); }", "__PRETTY_FUNCTION__"),
    ("void h(void); enum { N = __alignof__(h) };", "GCC and Clang may differ"),
    ("enum __attribute__((mode(QI))) E { A = 1 };", "mode"),
    ("struct s { char c;\n#pragma pack(1)\nint i; };\n#pragma pack()", "#pragma about layout"),
]

ALIGNED = "typedef int wide __attribute__((aligned(16)));"
UNUSUAL_TYPES = [
    ("c", "struct __attribute__((packed)) s; struct s { char c; int i; };", "sizeof(struct s)"),
    ("c", "union __attribute__((ms_struct)) u { char c; int b : 3; };", "_Alignof(union u)"),
    ("c", "struct s { char c; _Atomic struct { char a[8]; } z[2]; };", "sizeof(struct s)"),
    ("c", f"{ALIGNED} struct s {{ char c; wide x : 3, y : 3; }};", "sizeof(struct s)"),
    ("c", f"{ALIGNED} wide x;", "__alignof__(__typeof__(x + 0))"),
    ("c", "struct s { char c; int *__attribute__((aligned(16))) *p; };", "sizeof(struct s)"),
    ("c", "void h(void);", "__alignof__(h)"),
    ("c", "enum e { A };", "__builtin_classify_type((enum e)0)"),
    ("c", "const int h(void);", "__builtin_types_compatible_p(__typeof__(&h), int (*)(void))"),
    ("cpp", "struct a { int x; char c; a() = default; }; struct b : a { char d; };", "sizeof(b)"),
    ("cpp", "struct s { char c; long l : 130; };", "sizeof(s)"),
    ("cpp", "template <class T> constexpr int n() { return sizeof __FUNCTION__; }", "n<int>()"),
]  # fmt: skip


@pytest.mark.parametrize(("language", "text", "question"), UNUSUAL_TYPES)
def test_an_unusual_type_matters_only_if_the_file_asks_about_it(project, language, text, question):
    name = f"a.{language}"
    project.write(name, f"{text}\nenum {{ N = {question} }};\n{loop('N')}")
    assert_blames(project.ask(name)["loops"][0], "GCC and Clang may differ")
    project.write(name, f"{text}\n{loop(3)}")
    assert counts(project.ask(name)) == [3]


@pytest.mark.parametrize(("text", "culprit"), DIFFERENCES)
def test_a_difference_leaves_the_file_unknown_under_gcc_alone(project, text, culprit):
    project.write("a.h", text + "\n")
    project.database({"a.c": "gcc", "b.c": "clang"})
    for trips in (3, 4, 5):  # From the second edit on, the header is precompiled.
        project.write("a.c", '#include "a.h"\n' + loop(trips))
        assert_blames(project.ask("a.c")["loops"][0], culprit)
    project.write("b.c", '#include "a.h"\n' + loop(3))
    assert counts(project.ask("b.c")) == [3]


@pytest.mark.parametrize(
    "text",
    [
        "void copy(int); void g(int *copy) __attribute__((nonnull));",
        "struct pair { char r, g; }; _Atomic struct pair both;",
        "#pragma pack(push, 1)\nstruct s { char c; int bits : 3; };\n#pragma pack(pop)",
        '#pragma GCC target("popcnt")\n#ifdef DEBUG\n#endif',
        "struct __attribute__((packed)) s { char c; int i; }; char a[sizeof(struct s)];",
        "struct s { char c;\n#pragma pack(push, 1)\nstruct t { int i; } t;\n#pragma pack(pop)\n};",
        "int size(void) { return sizeof __func__; }",
        '#ifdef __AVX2__\n#endif\n#pragma GCC target("popcnt")',
    ],
)
def test_what_only_looks_like_a_difference_is_harmless(project, text):
    project.write("a.c", f"{text}\n{loop(3)}")
    project.database({"a.c": "gcc"})
    assert counts(project.ask("a.c")) == [3]


@pytest.mark.parametrize(
    ("body", "culprit"),
    [
        ("struct { unsigned long v : 40; } s = {0}; for (int i = 0; i < (s.v - 1) >> 38; i++);",
         "bit-field"),
        ("for (int k = 0; k < 5; k++) for (int i = 0; ({ if (i == 2) break; 1; }); i++);", "break"),
        ("enum { NONE, TOP = 1u << 31 }; for (int i = -3; i < NONE; i++);", "enumerator"),
        ("enum { LO = -1, HI = 1u << 31 }; for (int i = 0; i < sizeof LO; i++);", "enumerator"),
        ("struct { long a : 3; } s; for (int i = 0; i < sizeof((0, s.a)); i++);", "bit-field"),
        ("const int k = 3; for (int i = 0; i < __builtin_constant_p(k); i++);", "constant_p"),
        ("_Complex int a = 7, b = 2; for (int i = 0; i < __real__(a / b); i++);", "complex"),
        ("struct p { int a, n; } p = {5, 4}; struct { struct p p; } t = {.p = p, .p.n = 2};"
         "for (int i = 0; i < t.p.a; i++);", "designator"),
    ],
)  # fmt: skip
def test_a_difference_in_code_leaves_only_its_function_unknown(project, body, culprit):
    project.write("a.c", loop(3) + f"void g(void) {{ {body} }}\n")
    project.database({"a.c": "gcc"})
    answer = project.ask("a.c")
    assert counts(answer)[0] == 3
    assert_blames(answer["loops"][1], culprit)


@pytest.mark.parametrize(
    ("flag", "text"),
    [
        ("-fpack-struct", "struct s { char c; alignas(8) int i; };"),
        ("-fpack-struct", "#pragma pack(4)\nstruct s { char c; int i; };"),
        ("-fconcepts", "#ifdef __cpp_concepts\n#endif"),
    ],
)
def test_a_flag_matters_only_where_the_text_meets_it(project, flag, text):
    project.database({"a.cpp": f"g++ -std=c++17 {flag}"})
    project.write("a.cpp", f"#include <cstddef>\n{text}\n{loop(3)}")
    assert_blames(project.ask("a.cpp")["loops"][0], flag)
    project.write("a.cpp", f"#include <cstddef>\n{loop(3)}")
    assert counts(project.ask("a.cpp")) == [3]


def test_flags_from_a_wide_enum_are_harmless(project):
    bound = "(3 & (A | B)) && (unsigned)i < TOP"
    project.write("a.c", "enum { A = 1, B = 2, TOP = 1u << 31 };\n" + loop(bound))
    project.database({"a.c": "gcc"})
    assert counts(project.ask("a.c")) == [3]


def test_a_signature_has_no_known_length(project):
    project.write("a.c", "void f(void) { for (const char *p = __PRETTY_FUNCTION__; *p; p++); }\n")
    project.database({"a.c": "gcc"})
    (found,) = project.ask("a.c")["loops"]
    assert (found["tripCount"]["max"] or {}).get("constant") is None


@pytest.mark.parametrize(
    ("command", "name", "header"),
    [
        ("gcc", "src/a.c", "src/a.h"),
        ("gcc -fmacro-prefix-map=src/=", "a.c", "a.h"),
    ],
)
def test_a_files_name_is_spelt_as_in_the_build(project, command, name, header):
    project.write("src/a.h", "enum { HEADER = sizeof __FILE__ };\n")
    project.write(
        "src/a.c",
        '#include "a.h"\n'
        + loop("sizeof __FILE__")
        + loop("sizeof __BASE_FILE__", "g")
        + loop("HEADER", "h"),
    )
    project.database({"src/a.c": command})
    assert counts(project.ask("src/a.c")) == [len(name) + 1, len(name) + 1, len(header) + 1]
