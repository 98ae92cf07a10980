import contextlib

import pytest

from tests.support.daemon import Daemon, Scev, private_socket


@pytest.fixture
def socket_path():
    """Where a private daemon may listen. None does yet."""
    with private_socket() as path:
        yield path


@pytest.fixture
def daemon(socket_path):
    """A fresh daemon."""
    with Daemon(socket_path) as started:
        yield started


@pytest.fixture
def client(daemon):
    """An initialized connection to a fresh daemon."""
    return daemon.connect()


@pytest.fixture(scope="session")
def shared_daemon():
    """One daemon for the tests that only ask questions."""
    with private_socket() as path, Daemon(path) as started:
        yield started


@pytest.fixture
def shared_client(shared_daemon):
    with shared_daemon.connect() as connected:
        yield connected


@pytest.fixture
def scev(socket_path):
    """The command line. It uses `daemon` if the test has one, and else starts its own."""
    return Scev(socket_path)


@pytest.fixture
def editor(shared_daemon):
    """Connects with an editor's capabilities and settings."""
    with contextlib.ExitStack() as clients:

        def connect(capabilities=None, **settings):
            connected = clients.enter_context(shared_daemon.connect(initialize=False))
            connected.initialize(capabilities, initializationOptions=settings)
            return connected

        yield connect
