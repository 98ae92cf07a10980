"""What a client with the token may and may not have the daemon do."""

from types import SimpleNamespace

import pytest

from tests.support import source
from tests.support.client import Client
from tests.support.daemon import private_socket
from tests.support.document import Document
from tests.support.errors import INVALID_PARAMS, REQUEST_FAILED, refusal
from tests.support.ir import module, trips
from tests.support.remote import FORBIDDEN, RemoteDaemon, dial


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A daemon with a local client, whose root is named through a link and has a neighbour."""
    top = tmp_path_factory.mktemp("site").resolve()
    root, outside = top / "my röot", top / "my röot2"
    (root / "sub").mkdir(parents=True)
    outside.mkdir()
    (root / "a.ll").write_text(module(f=5))
    (outside / "secret.ll").write_text(module(secret=42))
    links = {
        top / "alias": root,
        root / "sub" / "near.ll": "../a.ll",
        root / "absolute.ll": root / "a.ll",
        root / "file.ll": outside / "secret.ll",
        root / "chain.ll": "file.ll",
        root / "dangling.ll": outside / "missing.ll",
        root / "loop.ll": "loop.ll",
        root / "door": outside,
        root / "sub" / "up": "..",
    }
    for link, target in links.items():
        link.symlink_to(target)
    options = ["--deadline", "20", "--compile-deadline", "50"]
    with (
        private_socket() as path,
        RemoteDaemon(top, "--socket", path, *options, root=top / "alias") as daemon,
        Client.connect(path) as local,
    ):
        local.initialize()
        yield SimpleNamespace(daemon=daemon, local=local, root=root, outside=outside)


@pytest.fixture
def remote(site):
    with site.daemon.connect() as client:
        yield client


def under_root(site, client, path):
    return Document(client, f"{site.root.as_uri()}/{path}")


def test_initialize_tells_the_real_root(site):
    client = site.daemon.connect(initialize=False)
    result = client.initialize(initializationOptions={"token": site.daemon.token})
    assert result["root"] == site.root.as_uri()


@pytest.mark.parametrize(
    "path", ["a.ll", "sub/.././/a.ll", "sub/near.ll", "absolute.ll", "../my%20r%C3%B6ot/a.ll"]
)
def test_a_file_under_the_root_is_read(site, remote, path):
    assert trips(under_root(site, remote, path).loops()) == {"f": 5}


def test_a_missing_file_under_the_root_is_only_missing(site, remote):
    assert refusal(under_root(site, remote, "none.ll").send("scev/loops")).code == REQUEST_FAILED


@pytest.mark.parametrize(
    "path",
    [
        "../my röot2/secret.ll",
        "../my röot2/missing.ll",
        "%2e%2e%2Fmy röot2/secret.ll",
        "sub/up/../my röot2/secret.ll",
        "file.ll",
        "chain.ll",
        "dangling.ll",
        "loop.ll",
        "door/secret.ll",
        "door/missing.ll",
        "..",
        # Were these followed, the answer would tell which folder exists.
        "../my röot2/../my röot/a.ll",
        "../missing/../my röot/a.ll",
    ],
)
def test_each_way_out_gets_the_same_refusal(site, remote, path):
    under_root(site, site.local, path).send("scev/loops").exception()  # Fills the shared caches.
    for method in ("scev/loops", "scev/symbols", "textDocument/codeLens"):
        error = refusal(under_root(site, remote, path).send(method))
        assert error.code == FORBIDDEN
        assert error.message.endswith(": it is outside the daemon's root")


def test_a_link_that_is_turned_outward_is_refused_from_then_on(site, remote):
    link = site.root / "turned.ll"
    link.symlink_to("a.ll")
    assert trips(remote.file(link).loops()) == {"f": 5}
    link.unlink()
    link.symlink_to(site.outside / "secret.ll")
    assert refusal(remote.file(link).send("scev/loops")).code == FORBIDDEN


def test_text_may_be_sent_under_any_name_and_closing_it_reveals_nothing(site, remote):
    document = remote.open(module(mine=3), (site.outside / "secret.ll").as_uri())
    assert trips(document.loops()) == {"mine": 3}
    document.close()
    assert refusal(document.send("scev/loops")).code == FORBIDDEN


def test_without_a_root_only_text_is_taken(site, tmp_path):
    with RemoteDaemon(tmp_path) as daemon:
        client = daemon.connect(rootUri=site.root.as_uri())
        error = refusal(client.file(site.root / "a.ll").send("scev/loops"))
        assert error.code == FORBIDDEN
        assert "no --root" in error.message
        assert trips(client.open(module(f=3)).loops()) == {"f": 3}


def test_local_and_remote_clients_share_no_compilation(site, remote):
    (site.outside / "n.h").write_text("#define N 4242\n")
    file = site.root / "reaches_out.c"
    file.write_text(f'#include "{site.outside}/n.h"\n' + source.counted("f", "N"))
    for _ in range(2):
        assert source.counts(site.local.file(file).loops()) == ["4242"]
        answer = remote.file(file).ask("scev/loops")
        assert answer["problems"]
        assert "4242" not in source.counts(answer["loops"])


def test_a_changed_header_under_the_root_is_noticed(site, remote):
    file = site.root / "follows.c"
    file.write_text('#include "follows.h"\n' + source.counted("f", "N"))
    for bound in ("6", "60"):
        file.with_suffix(".h").write_text(f"#define N {bound}\n")
        assert source.counts(remote.file(file).loops()) == [bound]


def test_unsaved_text_stays_with_its_client(site, remote):
    header, file = site.root / "n.h", site.root / "shared.c"
    header.write_text("#define N 6\n")
    file.write_text('#include "n.h"\n' + source.counted("f", "N"))
    with site.daemon.connect() as other:
        other.open("#define N 77\n", header.as_uri(), "c")
        other.open(module(f=88), (site.root / "a.ll").as_uri())
        other.open(module(f=99), "untitled:1")
        for _ in range(2):
            assert source.counts(other.file(file).loops()) == ["77"]
            assert source.counts(remote.file(file).loops()) == ["6"]
        assert trips(remote.file(site.root / "a.ll").loops()) == {"f": 5}
        assert refusal(Document(remote, "untitled:1").send("scev/loops")).code == INVALID_PARAMS


def test_it_cannot_stop_the_daemon(site, remote):
    assert refusal(remote.send("scev/stop")).code == FORBIDDEN
    remote.request("shutdown")
    remote.notify("exit")
    assert remote.wait_until_closed()
    assert site.daemon.connect().stats()["pid"] == site.daemon.process.pid


@pytest.mark.parametrize(
    ("name", "more", "less"),
    [("deadline", 21, 20), ("compileDeadline", 51, 30), ("allowedCompilers", ["/no/cc"], [])],
)
def test_it_cannot_ask_for_more_than_the_daemon_allows(site, remote, name, more, less):
    document = remote.open(module(f=3))
    error = refusal(document.send("scev/loops", **{name: more}))
    assert error.code == FORBIDDEN
    assert name in error.message
    assert trips(document.loops(**{name: less})) == {"f": 3}
    assert trips(site.local.open(module(f=3)).loops(**{name: more})) == {"f": 3}

    settings = {"scevd": {name: more, "codeLens": False}}
    remote.notify("workspace/didChangeConfiguration", {"settings": settings})
    warning = remote.take(lambda message: message.get("method") == "window/showMessage")
    assert name in warning["params"]["message"]
    assert document.ask("textDocument/codeLens")


def test_stats_name_no_path_of_the_host(tmp_path):
    log = tmp_path / "log"
    with private_socket() as path:
        token = tmp_path / "token"
        token.write_text("sesame")
        options = ["--socket", path, "--log-file", log, "--listen", "0", "--token-file", token]
        with Client.stdio(*options) as local:
            local.initialize()
            stats = local.stats()
            assert (stats["socket"], stats["logFile"]) == (str(path), str(log))
            with Client.over(dial(stats["listening"][0])) as client:
                client.initialize(initializationOptions={"token": "sesame"})
                assert "/" not in str(client.stats())
