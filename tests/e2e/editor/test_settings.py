"""Settings, by each way that they arrive."""

import pytest

from tests.support.daemon import wait_for
from tests.support.editor import (
    EVERY_KIND,
    REFRESH,
    REFRESHING,
    SYMBOLIC,
    TIMES,
    configure,
    hover_text,
    labels,
    one_loop,
)
from tests.support.ir import X86_64, module

EXACT, BOUNDED, ENDLESS = f"{TIMES} 100", "≤ 64", "∞"

# LLVM counts this one by running it, for 20 iterations.
TRIPLING = one_loop(
    "f",
    "",
    f"""%x = phi i64 [ 1, %entry ], [ %next, %loop ]
  %next = mul i64 %x, 3
  %more = icmp ne i64 %next, {3**20}
  br i1 %more, label %loop, label %exit""",
)


@pytest.mark.parametrize(
    ("hints", "expected"),
    [
        ({}, [EXACT, BOUNDED, ENDLESS]),
        ({"exact": False}, [BOUNDED, ENDLESS]),
        ({"bounded": False}, [EXACT, ENDLESS]),
        ({"endless": False}, [EXACT, BOUNDED]),
        ({"unknown": True}, [EXACT, BOUNDED, ENDLESS, "?"]),
    ],
)
def test_each_kind_of_hint_has_a_switch(editor, hints, expected):
    assert labels(editor(hints=hints).open(EVERY_KIND)) == expected


def test_a_change_applies_at_once_and_to_its_own_connection(editor):
    client = editor(REFRESHING)
    document, other = client.open(module(f=100)), editor().open(module(f=100))
    configure(client, hints={"exact": False}, codeLens=False)
    client.take(lambda message: message.get("method") == REFRESH)
    assert labels(document) == []
    assert document.ask("textDocument/codeLens") == []
    assert labels(other) == [EXACT]


def test_settings_are_pulled_from_a_client_that_offers_them(shared_daemon):
    with shared_daemon.connect(initialize=False) as client:
        client.results["workspace/configuration"] = [{"hints": {"exact": False}}]
        client.initialize({"workspace": {"configuration": True}})
        document = client.open(module(f=100))
        wait_for(lambda: labels(document) == [])
        asked = client.take(lambda message: message.get("method") == "workspace/configuration")
        assert asked["params"]["items"] == [{"section": "scevd"}]
        client.results["workspace/configuration"] = [{"hints": {"exact": True}}]
        client.notify("workspace/didChangeConfiguration", {"settings": None})
        wait_for(lambda: labels(document) == [EXACT])


@pytest.mark.parametrize("settings", [None, {}, {"clangd": {"hints": 1}}])
def test_a_configuration_without_ours_keeps_the_initialization_options(editor, settings):
    client = editor(hints={"exact": False})
    client.notify("workspace/didChangeConfiguration", {"settings": settings})
    assert labels(client.open(module(f=100))) == []


def test_limits_reach_llvm(editor):
    client = editor()
    document = client.open(TRIPLING)
    assert labels(document) == [f"{TIMES} 20"]
    configure(client, limits={"scalar-evolution-max-iterations": 5})
    assert labels(document) == []


def test_budget_and_target_reach_the_hover(editor):
    client = editor()
    document = client.open(X86_64 + SYMBOLIC)
    configure(client, budget=77, target="aarch64-linux-gnu", cpu="cortex-a53")
    assert "77" in hover_text(document, "loop:")
    assert "cortex-a53" in hover_text(document, "%next =")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"budget": "plenty"}, "budget"),
        ({"budget": -1}, "budget"),
        ({"deadline": 0}, "deadline"),
        ({"hints": {"exact": "yes"}}, "exact"),
        ({"limits": {"no-such-limit": 1}}, "no-such-limit"),
        ({"target": "no-such-target"}, "no-such-target"),
    ],
)
def test_a_bad_setting_is_named_and_counts_are_still_shown(editor, settings, cause):
    client = editor(**settings)
    document = client.open(module(f=100))
    assert labels(document) == [EXACT]
    assert hover_text(document, "loop:").startswith("Runs 100 times.")
    told = client.take(lambda message: message.get("method") == "window/showMessage")
    assert cause in told["params"]["message"]
