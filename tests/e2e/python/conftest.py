import os

import pytest
import scevd

from tests.support import BIN
from tests.support.remote import RemoteDaemon


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path, socket_path):
    """Tests run in an empty folder, with a socket of their own and `scevd` on PATH."""
    for name in ("SERVER", "TOKEN", "CA_FILE", "PROGRAM"):
        monkeypatch.delenv(f"SCEVD_{name}", raising=False)
    monkeypatch.setenv("SCEVD_SOCKET", str(socket_path))
    monkeypatch.setenv("PATH", f"{BIN}:{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def local(shared_daemon):
    with scevd.connect(socket=shared_daemon.socket) as connected:
        yield connected


@pytest.fixture(scope="session", params=["tcp", "tls"])
def server(request, tmp_path_factory):
    """A daemon without a root."""
    with RemoteDaemon(tmp_path_factory.mktemp("server"), tls=request.param == "tls") as started:
        yield started


@pytest.fixture
def remote(server):
    with scevd.connect(server.address, token=server.token, ca_file=server.ca_file) as connected:
        yield connected
