import gc
import os
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.telegram_mock import TelegramMock
from tests.support.world import World
from watcher.common import paths
from watcher.config.load import VARIABLES
from watcher.context import open_context
from watcher.store import agents
from watcher.store.opening import open_database
from watcher.wording.language import ENGLISH, speak

# tests/real/run names its folder, which overrides this.
collect_ignore = ["real", "screens"]


def pytest_addoption(parser):
    parser.addoption("--kills", type=int, default=20, help="how often the kill trial on real agents kills the watcher")
    parser.addoption("--cuts", type=int, default=6, help="how often the cut trial cuts the link to a host")


def pytest_configure():
    # The default, 700, has the collector walk the imported modules and the collected tests again and again.
    gc.set_threshold(100_000)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(autouse=True)
def home(monkeypatch):
    """No test sees the user's files, variables, proxy or tmux server."""
    proxies = [name for name in os.environ if name.lower().endswith("_proxy")]
    for name in (*VARIABLES, *proxies, "TMUX", "TMUX_PANE", "CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        monkeypatch.delenv(name, raising=False)
    # Hundreds of processes start, and none should compile the source again.
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    # Not tmp_path: a socket's path must be short.
    with tempfile.TemporaryDirectory(prefix="ps", dir="/tmp", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch).resolve()
        monkeypatch.setenv("HOME", str(folder))
        monkeypatch.setenv("TMUX_TMPDIR", str(folder))
        monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
        monkeypatch.setenv("XDG_STATE_HOME", str(folder / "state"))
        # No test speaks TLS, and loading the certificates for every client is slow.
        monkeypatch.delenv("SSL_CERT_FILE", raising=False)
        monkeypatch.setenv("SSL_CERT_DIR", str(folder))
        monkeypatch.setenv("GIT_TEST_FSYNC", "0")
        monkeypatch.setenv("SHELL", "/bin/sh")
        monkeypatch.setenv("TZ", "UTC")
        time.tzset()
        yield folder
    speak(ENGLISH)


@pytest.fixture(scope="session")
def blank_state_bytes(tmp_path_factory):
    file = tmp_path_factory.mktemp("blank") / "state.db"
    open_database(file).close()
    return file.read_bytes()


@pytest.fixture
def blank_state(home, blank_state_bytes):
    """A new state, copied into place: its migrations cost more than most tests do."""
    if not (file := paths.state_file()).exists():
        paths.private_folder(file.parent)
        file.touch(0o600)
        file.write_bytes(blank_state_bytes)


@pytest.fixture
def telegram():
    with TelegramMock() as mock:
        yield mock


@pytest.fixture
def world(home):
    with ExitStack() as cleanup:
        yield World(home, cleanup)


@pytest.fixture
def stored_agent(home):
    """Puts an agent into the state, with no pane and no watcher."""

    def store(session="work", pane="%1"):
        agent = agents.Agent(str(home / "no-server"), "1/1", pane, session, "claude")
        with open_context() as context:
            agents.save(context.db, agent)
        return agent

    return store
