import pytest

from tests.harness import repository
from tests.workspaces.projects import Project, scratch_daemon


@pytest.fixture
def root(tmp_path):
    return repository(tmp_path.resolve() / "shop")


@pytest.fixture(scope="session")
def keyword_daemon():
    """One daemon with no model, for tests that keep to a project of their own."""
    with scratch_daemon() as daemon:
        yield daemon


@pytest.fixture
def project(keyword_daemon, root):
    return Project(keyword_daemon.connect(), root=str(root))
