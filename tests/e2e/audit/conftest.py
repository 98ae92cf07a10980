import pytest

from tests.e2e.audit.checkout import Checkout
from tests.support.daemon import Scev


@pytest.fixture
def checkout(shared_daemon, tmp_path):
    root = tmp_path / "my prøject"
    root.mkdir()
    return Checkout(Scev(shared_daemon.socket), root)
