import pytest

from watcher.common import paths, privacy
from watcher.config.load import load_config

TOKEN = "1234567890:AAtest-token_0123456789abcdefghijklm"


@pytest.fixture
def load(monkeypatch):
    """Saves text or bytes as the config, and loads it."""
    monkeypatch.setattr(privacy, "_secrets", set())

    def save_and_load(content):
        paths.config_file().parent.mkdir(parents=True, exist_ok=True)
        paths.config_file().write_bytes(content.encode() if isinstance(content, str) else content)
        return load_config()

    return save_and_load
