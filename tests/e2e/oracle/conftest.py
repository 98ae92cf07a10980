import pytest

from tests.oracle.running import Runner


@pytest.fixture(scope="session")
def runner(tmp_path_factory):
    return Runner(tmp_path_factory.mktemp("oracle"))
