"""Definitions that may be replaced, or that nothing calls by name. See also cases/definitions.c."""

import pytest

from tests.support.project import Project, loop

CALLS_LIMIT = "int limit(void) { return 4; }\n" + loop("limit()")
INLINE_LIMIT = "inline " + CALLS_LIMIT
LONG_LIMIT = "int limit(void) { for (volatile int j = 0; j < 9;) j++; return 4; }\n"
HEADERS = "#include <stdlib.h>\n#include <string.h>\n"
ALLOCATES = "extern int made; void f() { made = 0; for (int i = 0; i + made < 10; i++) %s; }\n"


@pytest.fixture
def count(shared_client, tmp_path):
    def of_last_loop(files, *flags):
        """In the first file. Several files are a program."""
        project = Project(shared_client, tmp_path)
        uris = [project.write(name, text).as_uri() for name, text in files.items()]
        scope = {"scope": "program", "program": uris} if len(uris) > 1 else {"scope": "file"}
        answer = project.ask(next(iter(files)), flags=list(flags), **scope)
        assert answer["problems"] == []
        return answer["loops"][-1]["tripCount"]

    return of_last_loop


def bound_and_trust(count):
    most = int(count["constantMax"] or 2**64)
    codes = {it["code"] for it in count["assumptions"]} & {"library", "no-interposition"}
    return most if most < 2**30 else None, codes


@pytest.mark.parametrize(
    ("text", "flags", "trust"),
    [
        (CALLS_LIMIT, [], set()),
        (CALLS_LIMIT, ["-fPIC"], {"no-interposition"}),
        (CALLS_LIMIT, ["-fPIC", "-fsemantic-interposition"], {"no-interposition"}),
        (CALLS_LIMIT, ["-fPIC", "-fvisibility=hidden"], set()),
        ("static " + CALLS_LIMIT, ["-fPIC"], set()),
        (
            "const int limits[2] = {4, 4};\n" + loop("limits[i & 1]"),
            ["-fPIC"],
            {"no-interposition"},
        ),
        (
            "extern inline __attribute__((gnu_inline)) " + CALLS_LIMIT,
            ["-xc++"],
            {"no-interposition"},
        ),
        (LONG_LIMIT + loop("limit()"), ["-fPIC"], {"no-interposition"}),
        (CALLS_LIMIT + "void g(void) { for (int i = 0; i < 4; i++) limit(); }", ["-fPIC"], set()),
    ],
)
def test_a_shared_library_s_own_function_is_trusted_aloud(count, text, flags, trust):
    assert bound_and_trust(count({"a.c": text}, *flags)) == (4, trust)


def test_what_an_exported_function_stores_is_trusted_aloud(count):
    text = "void set(int *n) { *n = 4; }\nvoid f(void) { int n; set(&n); while (n > 0) n--; }"
    assert bound_and_trust(count({"a.c": text}, "-fPIC")) == (4, {"no-interposition"})


@pytest.mark.parametrize(
    ("text", "flags", "other", "expected"),
    [
        (INLINE_LIMIT, [], "int limit(void) { return 100; }", (None, set())),
        (INLINE_LIMIT, [], "extern inline int limit(void) { return 100; }", (None, set())),
        (
            INLINE_LIMIT,
            [],
            "extern inline int limit(void) { return 4; }",
            (4, {"no-interposition"}),
        ),
        (CALLS_LIMIT, ["-fPIC"], "int limit(void) { return 100; }", (None, set())),
    ],
)
def test_another_body_in_sight_ends_the_trust(count, text, flags, other, expected):
    assert bound_and_trust(count({"a.c": text, "b.c": other}, *flags)) == expected


@pytest.mark.parametrize(
    ("call", "other"),
    [
        ("(void)new int", "void *operator new(size_t n) { made++; return malloc(n); }"),
        ("(void)new int[2]", "void *operator new(size_t n) { made++; return malloc(n); }"),
        ("(void)new int", "#include <new>\nvoid g() { std::set_new_handler([] { made++; }); }"),
        (
            "(void)!calloc(1, 1)",
            'extern "C" { void *mine(size_t) { made++; return 0; }\n'
            '__attribute__((alias("mine"))) void *malloc(size_t) noexcept; }',
        ),
        ("(void)!calloc(1, 1)", 'extern "C" void *malloc(size_t) noexcept { made++; return 0; }'),
    ],
)
def test_an_allocator_in_sight_ends_the_trust(count, call, other):
    text = HEADERS + ALLOCATES % call
    assert bound_and_trust(count({"alone.cpp": text})) == (10, {"library"})
    for files in (
        {"one.cpp": f"{HEADERS}extern int made;\n{other}\n{ALLOCATES % call}"},
        {"a.cpp": text, "b.cpp": f"{HEADERS}int made;\n{other}\n"},
    ):
        assert count(files)["exact"] is None


def test_a_callee_s_library_call_is_trusted_aloud(count):
    helper = "static void slow(void) { for (volatile int j = 0; j < 9;) j++; (void)!malloc(1); }\n"
    text = HEADERS + helper + ALLOCATES % "slow()"
    assert bound_and_trust(count({"a.c": text})) == (10, {"library"})
    own = "int made; void *malloc(unsigned long n) { made++; return 0; }"
    assert count({"b.c": text, "c.c": own})["exact"] is None


def test_a_function_is_not_the_library_s_by_its_name_alone(count):
    own = "unsigned long strlen(const char *s) { int n = 0; while (s[n] != 59) n++; return n; }\n"
    walk = (
        "int f(char *s) { int n = 0; for (unsigned long i = 0; i < strlen(s); i++) n++; return n; }"
    )
    assert count({"a.c": "static " + own + walk})["exact"] is None
    assert count({"b.c": HEADERS + walk, "c.c": own})["exact"] is None


def test_a_weak_alias_takes_the_strong_definition(count):
    weak = 'const int few = 4; extern const int limit __attribute__((weak, alias("few")));\n'
    files = {"a.c": weak + loop("limit"), "b.c": "const int limit = 100;"}
    assert bound_and_trust(count(files)) == (100, set())


def test_a_virtual_function_is_an_entry(count):
    task = "struct Task { virtual void run(int n); };\n"
    runs = "void Task::run(int n) { for (int i = 0; i < n; i++) {} }\n"
    files = {
        "a.cpp": task + runs + "void direct(Task &t) { t.Task::run(3); }",
        "b.cpp": task
        + "void direct(Task &); int main() { Task t, *p = &t; direct(t); p->run(99); }",
    }
    assert bound_and_trust(count(files)) == (None, set())


@pytest.mark.parametrize("attribute", ["constructor", "used"])
def test_a_method_that_nothing_calls_may_run(count, attribute):
    method = f"struct A {{ __attribute__(({attribute})) static void go() {{ limit = 99; }} }};\n"
    assert (
        bound_and_trust(count({"a.cpp": "static int limit = 3;\n" + method + loop("limit")}))[0]
        == 99
    )


def test_another_module_s_function_may_throw(count):
    text = "void hook() {}\nvoid f() { for (;;) try { hook(); } catch (...) { break; } }"
    assert count({"a.cpp": text})["kind"] == "endless"
    assert count({"b.cpp": text}, "-fPIC")["kind"] == "unknown"


@pytest.mark.parametrize(("more", "is_exact"), [("", True), ("made++;", False)])
def test_a_program_s_own_memset_may_do_more(count, more, is_exact):
    body = f"{more} while (n) ((char *)to)[--n] = c; return to;"
    own = f"void *memset(void *to, int c, size_t n) {{ {body} }}\n"
    text = "char area[99]; size_t size;\n" + ALLOCATES % "memset(area, 0, size)"
    for files in (
        {"one.c": f"{HEADERS}extern int made;\n{own}{text}"},
        {"a.c": HEADERS + text, "b.c": f"{HEADERS}int made;\n{own}"},
    ):
        assert (count(files)["exact"] is not None) == is_exact


def test_a_header_s_promise_does_not_bind_a_replacement(count):
    own = "int made; unsigned long strlen(const char *s) { return made++; }"
    text = HEADERS + "char *text;\n" + ALLOCATES % "(void)!strlen(text)"
    assert count({"a.c": text, "b.c": own})["exact"] is None


def test_assembly_can_make_a_definition_weak(count):
    text = '__asm__(".weak other, limit");\n' + CALLS_LIMIT
    assert bound_and_trust(count({"a.c": text})) == (None, set())


def test_a_store_outlives_a_call_that_only_reads_on_trust_alone(count):
    text = "unsigned long strlen(const char *); int n, k;\n"
    text += "void f(char *s) { n = 2; k = strlen(s); for (int i = 0; i < n; i++); }"
    own = "extern int n; unsigned long strlen(const char *s) { n = 9; return 1; }"
    alone = count({"a.c": text})
    assert [it["appliesTo"] for it in alone["assumptions"]] == [["exact", "max", "constantMax"]]
    assert int(count({"a.c": text, "b.c": own})["constantMax"]) >= 9


@pytest.mark.parametrize(
    "flags", ["-Wl,--wrap=limit", "-Wl,-s,--wrap,limit", "-Xlinker --defsym -Xlinker limit=other"]
)
def test_a_function_that_the_linker_replaces_is_not_trusted(count, flags):
    assert bound_and_trust(count({"a.c": CALLS_LIMIT}, *flags.split())) == (None, set())
    other = flags.replace("limit", "more").split()
    assert bound_and_trust(count({"a.c": CALLS_LIMIT}, *other)) == (4, set())
