"""How scopes are chosen, cached and given up. tests/cases/scopes_*.c show what they find."""

import os
import signal

import pytest

from tests.support.client import RpcError
from tests.support.daemon import Daemon, wait_for
from tests.support.editor import REFRESH, REFRESHING, diagnostics, hints, received
from tests.support.ir import counted
from tests.support.project import Project, counts, problem
from tests.support.remote import FORBIDDEN, RemoteDaemon

WORK = "void use(int);\nvoid work(int n) { for (int i = 0; i < n; i++) use(i); }\n"
CALLED = WORK.replace("void work", "static void work") + "void f(void) { work(8); work(12); }\n"
CALLED_IR = counted("work", "%n", parameters="i32 %n").replace("define", "define internal") + (
    "define void @f() {\n  call i32 @work(i32 8)\n  call i32 @work(i32 12)\n  ret void\n}\n"
)
MAIN = "void work(int);\nint main(void) { work(8); work(12); }\n"


@pytest.fixture
def project(shared_client, tmp_path):
    return Project(shared_client, tmp_path)


def bound(answer):
    """The last loop's bound, unless it is only that of its type."""
    most = answer["loops"][-1]["tripCount"]["constantMax"]
    return int(most) if most is not None and int(most) < 2**30 else None


def assumed(answer):
    return [entry["code"] for entry in answer["loops"][-1]["tripCount"]["assumptions"]]


def ask_program(project, files):
    """Asks about the first file."""
    uris = [project.write(name, text).as_uri() for name, text in files.items()]
    return project.ask(next(iter(files)), scope="program", program=uris)


@pytest.mark.parametrize(("name", "text"), [("a.c", CALLED), ("a.ll", CALLED_IR)], ids=["c", "ir"])
def test_callers_count_at_file_scope_only(project, name, text):
    project.write(name, text)
    narrow, wide = (project.ask(name, scope=scope) for scope in ("function", "file"))
    assert (narrow["scope"], bound(narrow)) == ("function", None)
    assert (wide["scope"], bound(wide)) == ("file", 12)
    assert wide["loops"][0]["llvm"] == narrow["loops"][0]["llvm"]
    assert "whole-program" not in assumed(wide)
    assert project.ask(name) == narrow


@pytest.mark.parametrize(("value", "trips"), [(9, 9), (500, 500), (-3, 0)])
def test_a_binding_may_leave_the_range(project, value, trips):
    project.write("a.c", CALLED)
    answer = project.ask("a.c", scope="file", bindings={"n": value})
    assert (counts(answer), bound(answer)) == ([trips], trips)


def test_bindings_may_break_a_relation(project):
    project.write(
        "a.c",
        "void use(int);\n"
        "static void span(int from, int to) { for (int i = from; i < to; i++) use(i); }\n"
        "void f(int x) { span(x, x + 8); }\n",
    )
    assert bound(project.ask("a.c", scope="file")) == 8
    answer = project.ask("a.c", scope="file", bindings={"from": 0, "to": 500})
    assert (counts(answer), bound(answer)) == ([500], 500)


HEAP = """#include <stdlib.h>
void use(int);
static void work(const int *n) { for (int i = 0; i < *n; i++) use(i); }
void f(void) { int *n = malloc(sizeof *n); *n = 8; work(n); }
"""


def test_the_heap_rests_on_the_library(project):
    project.write("a.c", HEAP)
    answer = project.ask("a.c", scope="file")
    assert bound(answer) == 8
    assert "library" in assumed(answer)


def test_an_allocator_of_the_program_may_share_its_memory(project):
    pool = (
        "static int cell;\nvoid *malloc(unsigned long size) { return &cell; }\n"
        "void use(int i) { cell = 500; }\nvoid f(void);\nint main(void) { f(); }\n"
    )
    assert bound(ask_program(project, {"a.c": HEAP, "pool.c": pool})) in (None, 500)


def test_an_edit_of_a_caller_moves_the_bound(project):
    for document in (project.open("a.c", CALLED), project.client.open(CALLED_IR)):
        assert bound(document.ask("scev/loops", scope="file")) == 12
        document.replace("12)", "40)")
        assert bound(document.ask("scev/loops", scope="file")) == 40


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.c", CALLED + "void g(void) { work(missing); }\n"),
        ("a.ll", CALLED_IR + "define void @g() {\n  call i32 @work(i32 %missing)\n}\n"),
    ],
)
def test_an_error_may_hide_a_caller(project, name, text):
    project.write(name, text)
    answer = project.ask(name, scope="file")
    assert (answer["scope"], bound(answer)) == ("function", None)


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("!7 = !DILocation(line: 1, fieldOfLaterLlvm: 2)\n", 12),
        ("!7 = !{}\ndefin void @g() {\n  call i32 @work(i32 99)\n}\n", None),
        ("", None),
        ("!7 = !{}\n@x = global i32 0, !type !8\n", None),
    ],
    ids=["unread debug info", "a caller among the metadata", "cut short", "a missing node"],
)
def test_ir_is_judged_without_its_debug_info(project, ending, expected):
    project.write("a.ll", CALLED_IR.replace("(i32 8)", "(i32 8), !dbg !7") + ending)
    answer = project.ask("a.ll", scope="file")
    assert (bound(answer), bool(answer["problems"])) == (expected, expected is None)


def test_a_module_may_let_its_definitions_be_replaced(project):
    text = "define i32 @size() {\n  ret i32 9\n}\n" + counted("work", "%n", parameters="")
    text = text.replace("entry:\n", "entry:\n  %n = call i32 @size()\n")
    flags = '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"SemanticInterposition", i32 1}\n'
    project.write("fixed.ll", text)
    project.write("open.ll", text + flags)
    assert [bound(project.ask(it, scope="file")) for it in ("fixed.ll", "open.ll")] == [9, None]


def test_a_header_does_not_know_its_callers(project):
    project.write("a.h", CALLED)
    assert bound(project.ask("a.h", scope="file")) is None


def test_a_store_in_an_included_file_is_seen(project):
    project.write("size.h", "static int size = 8;\nvoid enlarge(void) { size = 500; }\n")
    text = '#include "size.h"\nvoid f(int *a) { for (int i = 0; i < size; i++) a[i]++; }\n'
    document = project.open("a.c", text)
    for _ in range(3):  # Later compiles take the header from the preamble.
        assert bound(document.ask("scev/loops", scope="file")) == 500
        document.replace("a[i]", " a[i]")


def test_a_program_knows_the_callers_in_other_files(project):
    answer = ask_program(project, {"work.c": WORK, "main.c": MAIN})
    assert (answer["scope"], answer["problems"], bound(answer)) == ("program", [], 12)
    assert "whole-program" in assumed(answer)
    assert bound(ask_program(project, {"work.c": WORK, "main.c": MAIN.replace("12", "400")})) == 400


def test_a_totals_number_lists_the_program_that_it_rests_on(project):
    nest = (
        "void f(unsigned n) { for (unsigned i = 0; i < n; i++) for (unsigned j = 0; j < n; j++); }"
    )
    main = "void f(unsigned); int main() { f(3); f(5); }"
    total = ask_program(project, {"nest.c": nest, "main.c": main})["loops"][1]["total"]
    assert total["constantMax"] == "25"
    assert [(it["code"], it["appliesTo"]) for it in total["assumptions"]] == [
        ("whole-program", ["constantMax"])
    ]


def test_what_the_file_proves_needs_no_program(project):
    answer = ask_program(project, {"work.c": CALLED, "main.c": "void f(void); int main() { f(); }"})
    assert (answer["scope"], bound(answer)) == ("program", 12)
    assert "whole-program" not in assumed(answer)


def test_static_namesakes_stay_apart(project):
    other = CALLED.replace("12", "99").replace("void f(", "void g(")
    assert bound(ask_program(project, {"a.c": CALLED, "b.c": other})) == 12
    assert bound(ask_program(project, {"b.c": other, "a.c": CALLED})) == 99


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ("", 20),
        ("void SysTick_Handler(void) { size = 500; }", 500),
        ("static void task(void) { size = 500; }\nvoid (*tasks[])(void) = {task};", 500),
        ("__attribute__((constructor)) static void early(void) { size = 500; }", 500),
        ("void (*callback)(int) = set_size;", None),
        ("void take(int *);\nvoid leak(void) { take(&size); }", None),
    ],
)
def test_every_entry_of_a_program_counts(project, more, expected):
    reader = "extern int size;\nvoid work(int *a) { for (int i = size; i > 0; i--) a[i]++; }\n"
    main = f"""int size = 8, data[600];
void work(int *);
void set_size(int n) {{ size = n; }}
int main(void) {{ set_size(20); work(data); }}
{more}
"""
    assert bound(ask_program(project, {"work.c": reader, "main.c": main})) == expected


@pytest.mark.parametrize(
    ("start", "kind"), [("work()", "exact"), ("spawn(work); size = 9", "bounded")]
)
def test_main_goes_on_while_a_task_waits(project, start, kind):
    text = f"""int size;
void pause(void), spawn(void (*)(void));
void work(void) {{ for (int i = 0; i < size; i++) pause(); }}
int main(void) {{ size = 5; {start}; }}
"""
    assert ask_program(project, {"a.c": text})["loops"][0]["tripCount"]["kind"] == kind


@pytest.mark.parametrize(
    ("main", "cause"), [(MAIN + "int broken = ;", "main.c does not compile"), (WORK, "'work'")]
)
def test_a_program_that_does_not_build_gives_file_scope(project, main, cause):
    answer = ask_program(project, {"work.c": WORK, "main.c": main})
    assert (answer["scope"], bound(answer)) == ("file", None)
    assert cause in problem(answer, "narrower-scope")["text"]


def test_a_file_that_passes_the_deadline_gives_function_scope(client):
    document = client.open(CALLED_IR + "".join(counted(f"f{i}", i) for i in range(20_000)))
    answer = document.ask("scev/loops", scope="file", function="work", deadline=0.001)
    assert answer["scope"] == "function"
    assert "narrower-scope" in [found["code"] for found in answer["problems"]]


def test_a_fault_that_no_function_sees_is_named(client):
    flags = '!llvm.module.flags = !{!0}\n!0 = !{i32 99, !"wchar_size", i32 4}\n'
    answer = client.open(CALLED_IR + flags).ask("scev/loops", scope="file")
    assert (answer["scope"], bound(answer)) == ("function", None)
    assert "module flag" in problem(answer, "narrower-scope")["text"]


def many_callees(count):
    """Each function's bound is its number, and only its caller says so."""
    callees = (counted(f"g{i}", "%n", parameters="i32 %n") for i in range(1, count + 1))
    calls = "".join(f"  call i32 @g{i}(i32 {i})\n" for i in range(1, count + 1))
    return "".join(callees).replace("define", "define internal") + (
        f"define void @caller() {{\n{calls}  ret void\n}}\n"
    )


def bounds(answer):
    return [bound({"loops": [loop]}) for loop in answer["loops"]]


def test_a_function_that_is_asked_early_waits_for_its_facts(socket_path):
    with Daemon(socket_path, "--workers", "2") as daemon:
        answer = daemon.connect().open(many_callees(500)).ask("scev/loops", scope="file")
    assert bounds(answer) == list(range(1, 501))


def test_early_answers_are_dropped_if_the_file_is_not_finished(socket_path):
    with Daemon(socket_path, "--workers", "2") as daemon:
        client = daemon.connect()
        reply = client.open(many_callees(2000)).send("scev/loops", scope="file", deadline=1)
        wait_for(lambda: client.stats()["misses"] > 0)
        with_module = max(client.stats()["workers"], key=lambda it: it["memoryBytes"])
        os.kill(with_module["pid"], signal.SIGSTOP)
        answer = reply.result()
    if answer["scope"] == "file":
        pytest.skip("the worker was done before it could be stopped")
    assert bounds(answer) == [None] * 2000
    assert "deadline" in problem(answer, "narrower-scope")["text"]


def test_a_range_from_callers_never_loosens_a_bound(project):
    text = """unsigned char extra[4096];
static void send(unsigned n) {
  if (n > 2048) return;
  while (n) { unsigned k = 512 + extra[n]; n -= n > k ? k : n; }
}
void f(void) { send(16); send(512); }
"""
    project.write("a.c", text)
    assert bound(project.ask("a.c", scope="file")) <= 4


def test_a_remote_program_stays_under_the_root(tmp_path):
    inside = Project(None, tmp_path / "root").write("work.c", WORK)
    outside = Project(None, tmp_path).write("main.c", MAIN)
    with RemoteDaemon(tmp_path, root=inside.parent) as daemon, pytest.raises(RpcError) as refusal:
        daemon.connect().file(inside).ask("scev/loops", scope="program", program=[outside.as_uri()])
    assert refusal.value.code == FORBIDDEN


def test_an_editor_is_refreshed_with_the_wider_answer(editor):
    client = editor(REFRESHING)
    document = client.open(CALLED_IR)
    assert "12" not in hints(document)[0]["tooltip"]["value"]
    wait_for(lambda: len(received(client, REFRESH)) >= 2)  # The first follows any hints.
    assert "12" in hints(document)[0]["tooltip"]["value"]


def test_a_setting_keeps_an_editor_at_function_scope(editor):
    narrow = editor(REFRESHING, scope="function").open(CALLED_IR)
    diagnostics(narrow)
    wide = editor(REFRESHING).open(CALLED_IR)
    wait_for(lambda: "12" in hints(wide)[0]["tooltip"]["value"])
    assert "12" not in hints(narrow)[0]["tooltip"]["value"]
