import pytest
import tzlocal

from tests.jobs.support import Bench, FakeClaude
from watcher.context import open_context


@pytest.fixture
def claude(home):
    return FakeClaude(home / "fake")


@pytest.fixture
def bench(home, claude, blank_state):
    tzlocal.reload_localzone()
    with open_context() as context:
        # A simulated year makes thousands of commits, none of which must survive a power cut.
        context.db.execute("PRAGMA synchronous = OFF")
        yield Bench(context, claude, home)
