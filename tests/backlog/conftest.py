import pytest

from tests.backlog.support import Project
from watcher.context import open_context


@pytest.fixture
def project(home, blank_state):
    with open_context() as context:
        context.db.execute("PRAGMA synchronous = OFF")
        yield Project(context, home)
