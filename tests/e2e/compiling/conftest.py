import pytest

from tests.support.project import Project


@pytest.fixture
def project(shared_client, tmp_path):
    return Project(shared_client, tmp_path / "mon café")
