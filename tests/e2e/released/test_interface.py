"""What release de3aa42 offered still works. The two JSON files here describe it, and never change.

Its baseline format is held by tests/e2e/audit/test_baseline.py.
"""

import json
import re
import subprocess
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from tests.e2e.released.surface import surface_of
from tests.support import BIN, ROOT
from tests.support.client import RpcError

RELEASED = json.loads(Path(__file__).with_name("interface.json").read_text())
SCHEMA = json.loads(Path(__file__).with_name("protocol.schema.json").read_text())
TODAY = json.loads((ROOT / "docs/protocol.schema.json").read_text())
EXAMPLES = ROOT / "docs/examples"


def opened(shape):
    """The shape, with room for fields that were added since."""
    if isinstance(shape, list):
        return [opened(it) for it in shape]
    if not isinstance(shape, dict):
        return shape
    closing = ("additionalProperties", "unevaluatedProperties")
    return {key: opened(it) for key, it in shape.items() if not (key in closing and it is False)}


@pytest.mark.parametrize(("command", "flags"), RELEASED["flags"].items())
def test_each_flag_is_still_taken(command, flags):
    program, *words = command.split()
    text = subprocess.check_output([BIN / program, *words, "--help"], text=True)
    for flag in flags.split():
        assert flag == "--value" or re.search(rf"(^|[\s,]){flag}\b(?!-)", text), flag


def test_the_flag_that_help_leaves_out_is_still_taken(scev):
    result = scev.json("cost", EXAMPLES / "loops.ll", "--function", "clear", "--value", "%at")
    assert [it["name"] for it in result["expansions"]] == ["%at"]


def test_each_request_is_still_known(shared_client):
    for method in set(RELEASED["requests"]) - {"initialize", "shutdown", "scev/stop", "scev/stats"}:
        with pytest.raises(RpcError) as refused:
            shared_client.request(method, {})
        assert refused.value.code == -32602, method


def test_no_field_is_gone_and_no_parameter_has_become_required():
    for name, old in SCHEMA["$defs"].items():
        new = TODAY["$defs"][name]
        assert set(old.get("properties", ())) <= set(new.get("properties", ())), name
        assert set(old.get("enum", ())) <= set(new.get("enum", ())), name
        if name.endswith("Params"):
            assert set(new.get("required", ())) <= set(old.get("required", ())), name


@pytest.mark.parametrize(
    ("method", "file", "params"),
    [
        *(
            (method, file, {})
            for method in ("scev/loops", "scev/exitValues", "scev/expansionCost", "scev/symbols")
            for file in ("loops.ll", "samples.c", "readings.cpp")
        ),
        ("scev/value", "samples.c", {"name": "k"}),
        ("scev/instructionCost", "loops.ll", {"name": "%at", "function": "clear"}),
    ],
)
def test_answers_fit_the_released_schema(shared_client, method, file, params):
    result = shared_client.file(EXAMPLES / file).ask(method, **params)
    assert "range" in json.dumps(result)
    stats = shared_client.request("scev/stats")
    Draft202012Validator(opened(SCHEMA)).validate(
        {method: {"result": result}, "scev/stats": {"result": stats}}
    )


def test_each_python_call_still_takes_its_arguments(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "clients/python")
    today = surface_of(__import__("scevd"))
    for name, parameters in RELEASED["python"].items():
        old, new = (parameters or "").split(), (today[name] or "").split()
        positional = next((at for at, word in enumerate(old) if word[0] == "*"), len(old))
        assert new[:positional] == old[:positional], name
        assert set(old) <= set(new), name
        assert all(word[0] == "*" or word[-1] == "=" for word in set(new) - set(old)), name


def test_each_setting_and_command_of_the_extension_remains():
    parts = json.loads((ROOT / "clients/vscode/package.json").read_text())["contributes"]
    names = {*parts["configuration"]["properties"], *(it["command"] for it in parts["commands"])}
    assert set(RELEASED["vscode"]) <= names
