"""Real requests and replies, held against docs/protocol.schema.json."""

import copy
import json
import re
import subprocess

import pytest
from jsonschema import Draft202012Validator

from tests.e2e.optimiser.test_remarks import LOOPS
from tests.support import CASES, ROOT
from tests.support.errors import refusal
from tests.support.hard_ir import endless
from tests.support.remote import RemoteDaemon
from tests.support.source import write_database

SCHEMA = json.loads((ROOT / "docs/protocol.schema.json").read_text())
VALIDATOR = Draft202012Validator(SCHEMA)
IR, C = ROOT / "docs/examples/loops.ll", ROOT / "docs/examples/samples.c"
TEMPLATE = """template <class T> void fill(T *a) { for (int i = 0; i < 4; i++) a[i] = 0; }
void both(int *a, char *b) { fill(a); fill(b); }
"""
WORK = """#include <string.h>
struct node { struct node *next; };
void unseen(void);
void count(int n) { for (int i = 0; i < n; i++) unseen(); }
void root(int n) { for (long i = 0; i * i < n; i++); }
void calls(int n) { for (int i = 0; i < n; i++) count(i); }
void scan(const char *s) { for (size_t i = 0; i < strlen(s); i++); }
void walk(struct node *p) { while (p) p = p->next; }
int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
int collatz(unsigned n) { return n == 1 ? 0 : 1 + collatz(n % 2 ? 3 * n + 1 : n / 2); }
"""


def checked(client, method, params=None):
    result = client.request(method, params)
    VALIDATOR.validate({method: {"params": params, "result": result}})
    return result


def ask(document, method, **params):
    return checked(document.client, method, {"textDocument": {"uri": document.uri}, **params})


def test_the_schema_is_one_and_has_every_documented_method_and_error():
    Draft202012Validator.check_schema(SCHEMA)
    page = (ROOT / "docs/protocol.md").read_text()
    methods = set(re.findall(r"`(scev/\w+)`", page))
    assert set(SCHEMA["properties"]) == methods | {"initialize", "error"}
    codes = set(map(int, re.findall(r"^\| (-32\d+) ", page, re.MULTILINE)))
    assert codes <= set(SCHEMA["$defs"]["Error"]["properties"]["code"]["enum"])


def test_audit(shared_client, tmp_path):
    (tmp_path / "a.c").write_text("// scevd: bound 3\nvoid f(int n) { while (n--) {} }\n// scevd:")
    files = [it.as_uri() for it in (C, IR, tmp_path / "a.c", tmp_path / "b.S")]
    result = checked(shared_client, "scev/audit", {"files": files, "max": 10, "exclude": ["x"]})
    assert (len(result["files"]), len(result["skipped"])) == (3, 1)


def test_a_projects_files(shared_client, tmp_path):
    source, header, other = (tmp_path / it for it in ("a.c", "a.h", "b.S"))
    source.write_text('#include "a.h"\n')
    header.write_text("void f(int n) { while (n--) {} }")
    write_database(tmp_path, [source, other])
    files = checked(shared_client, "scev/files", {"database": str(tmp_path)})
    assert files == {"sources": [source.as_uri()], "others": [other.as_uri()]}
    assert ask(shared_client.file(source), "scev/includes") == [header.as_uri()]
    (loop,) = ask(shared_client.file(source), "scev/loops", included=True)["loops"]
    assert loop["uri"] == header.as_uri()


@pytest.mark.parametrize("name", ["shapes.ll", "nests.c", "counts.cpp"])
@pytest.mark.parametrize(
    ("method", "member"),
    [
        ("loops", "loops"),
        ("exitValues", "exitValues"),
        ("expansionCost", "expansions"),
        ("work", "functions"),
    ],
)
def test_whole_files(shared_client, name, method, member):
    assert ask(shared_client.file(CASES / name), f"scev/{method}")[member]


@pytest.mark.parametrize(
    ("path", "method", "params"),
    [
        (C, "loops", {"function": "smooth", "bindings": {"n": 3}, "scope": "file", "deadline": 9}),
        (C, "loops", {"flags": ["-O2"], "directory": ".", "compileDeadline": 30}),
        (C, "work", {"function": "smooth", "bindings": {"n": 3}, "included": True}),
        (C, "value", {"name": "i", "iteration": "3"}),
        (IR, "loops", {"limits": {"scalar-evolution-max-iterations": 200}}),
        (IR, "value", {"name": "at", "iteration": 3}),
        (IR, "expansionCost", {"budget": 2, "target": "aarch64-linux-gnu", "cpu": "cortex-a53"}),
        (IR, "instructionCost", {"name": "%at", "function": "clear", "operands": {"1": "4"}}),
        (IR, "instructionCost", {"position": {"line": 11, "character": 3}, "kind": "latency"}),
    ],
)
def test_params(shared_client, path, method, params):
    assert ask(shared_client.file(path), f"scev/{method}", **params)["problems"] == []


def test_templates_and_problems(shared_client):
    assert ask(shared_client.open(TEMPLATE, "file:///unsaved/a.cpp"), "scev/loops")["instances"]
    for text, name in [("int f() { return x; }", "b.c"), ("define void @f() {\n x\n}\n", "b.ll")]:
        assert ask(shared_client.open(text, f"file:///unsaved/{name}"), "scev/loops")["problems"]


def test_remarks(shared_client):
    remarks = ask(shared_client.open(LOOPS, "file:///unsaved/loops.c"), "scev/remarks")["remarks"]
    for member in ("vectorized", "unrolled", "removed", "missed", "reloads", "copies"):
        assert any(it[member] for it in remarks), member


def test_work_in_every_shape(shared_client):
    functions = ask(shared_client.open(WORK, "file:///unsaved/work.c"), "scev/work")["functions"]
    shapes = list(objects_in(functions))
    kinds = {"exact", "bounded", "unknown", "loop", "call", "routine"}
    assert {it["kind"] for it in shapes if "kind" in it} == kinds
    assert {it.get("code") for it in shapes} >= {"unseen-calls", "recursion", "quadratic-work"}
    assert {it["work"]["degree"] for it in functions} == {0.5, 1, 2, None}
    for member in ("likely", "unseen", "warnings", "callee", "each"):
        assert any(it.get(member) for it in shapes), member


def test_bitcode_with_debug_info(shared_client, tmp_path):
    bitcode = tmp_path / "samples.bc"
    subprocess.run(["clang-22", "-O1", "-g", "-c", "-emit-llvm", C, "-o", bitcode], check=True)
    loop = ask(shared_client.file(bitcode), "scev/loops")["loops"][0]
    assert (loop["range"], bool(loop["source"])) == (None, True)


@pytest.mark.parametrize("tree", [False, True])
def test_a_whole_session(daemon, tree):
    client = daemon.connect(initialize=False)
    support = {"documentSymbol": {"hierarchicalDocumentSymbolSupport": tree}}
    checked(client, "initialize", {"rootUri": None, "capabilities": {"textDocument": support}})
    assert ("children" in ask(client.file(C), "scev/symbols")[0]) == tree
    assert checked(client, "scev/stats")["workers"]
    checked(client, "scev/stop")


def test_errors(client, tmp_path):
    cancelled = client.open(endless()).send("scev/loops")
    client.notify("$/cancelRequest", {"id": cancelled.id})
    missing = {"textDocument": {"uri": (tmp_path / "missing.ll").as_uri()}}
    requests = [("nothing", {}), ("scev/loops", {}), ("scev/loops", missing), ("initialize", {})]
    errors = [refusal(reply) for reply in [cancelled, *(client.send(*each) for each in requests)]]
    assert len({error.code for error in errors}) == len(errors)
    for error in errors:
        VALIDATOR.validate({"error": vars(error)})


def test_a_remote_session(tmp_path):
    with RemoteDaemon(tmp_path, root=tmp_path) as remote:
        stranger, client = remote.connect(initialize=False), remote.connect(initialize=False)
        params = {"capabilities": {}, "initializationOptions": {"token": remote.token}}
        assert checked(client, "initialize", params)["root"]
        checked(client, "scev/stats")
        for reply in (stranger.send("initialize", {"capabilities": {}}), client.send("scev/stop")):
            VALIDATOR.validate({"error": vars(refusal(reply))})


def objects_in(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from objects_in(member)


@pytest.mark.parametrize("method", ["scev/loops", "scev/work"])
def test_any_member_added_dropped_or_of_another_type_fails(shared_client, method):
    result = ask(shared_client.file(IR), method, function="narrow")

    def is_valid():
        return VALIDATOR.is_valid({method: {"result": result}})

    for shape in list(objects_in(result)):
        original = copy.copy(shape)
        for name in [*original, "undocumented"]:
            shape[name] = -0.5
            assert not is_valid(), name
            del shape[name]
            assert is_valid() == (name not in original), name
            shape.update(original)


@pytest.mark.parametrize(
    "wrong",
    [
        {"scev/loops": {"params": {}}},
        {"scev/loops": {"params": {"textDocument": {"uri": "a"}, "budget": 1}}},
        {"scev/value": {"params": {"textDocument": {"uri": "a"}, "iteration": "1.5"}}},
        {"scev/stop": {"result": {}}},
        {"error": {"code": 1, "message": "undocumented"}},
    ],
)
def test_wrong_messages_fail(wrong):
    assert not VALIDATOR.is_valid(wrong)
