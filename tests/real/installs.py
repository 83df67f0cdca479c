"""The agents that tests/real/run installs, and what each needs to start offline without asking anything."""

import json
import time
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import tomlkit

from tests.real.chat_api import ChatApi
from tests.real.claude_api import ClaudeApi
from tests.real.codex_api import CodexApi
from tests.real.gemini_api import GeminiApi


@dataclass(frozen=True)
class Install:
    program: str
    version: str
    api: type
    configure: Callable
    """(home, work folder, API URL, settings): writes the agent's files, and returns its variables."""
    ready: str
    """A regex for a screen on which the agent takes a prompt."""
    arguments: tuple[str, ...] = ()

    def __str__(self):
        return f"{self.program}-{self.version}"


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    # In one step, since an agent that is already running may be reading it.
    draft = path.with_suffix(".draft")
    draft.write_text(text)
    draft.replace(path)


@contextmanager
def _claude_lock(path):
    """Claude Code's own lock on a file. Without it, one that is starting up writes over our change."""
    lock = path.with_name(f"{path.name}.lock")
    deadline = time.monotonic() + 20
    while True:
        with suppress(FileExistsError):
            lock.mkdir()
            break
        assert time.monotonic() < deadline, f"{lock} is still held"
        time.sleep(0.05)
    try:
        yield
    finally:
        lock.rmdir()


def _configure_claude(home, folder, url, settings):
    first_run_done = {
        "hasCompletedOnboarding": True,
        "theme": "dark",
        "customApiKeyResponses": {"approved": ["dummy"], "rejected": []},
    }
    state_file = home / ".claude.json"
    with _claude_lock(state_file):
        state = json.loads(state_file.read_text()) if state_file.exists() else first_run_done
        state.setdefault("projects", {})[str(folder)] = {"hasTrustDialogAccepted": True}
        _write(state_file, json.dumps(state))
    if settings:
        _write(home / ".claude/settings.json", json.dumps(settings))
    return {
        "ANTHROPIC_BASE_URL": url,
        "CLAUDE_CODE_OAUTH_TOKEN": "dummy",
        "CLAUDE_CODE_TMPDIR": str(home / "tmp"),
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
        "DISABLE_AUTOUPDATER": "1",
    }


def _configure_codex(home, folder, url, settings):
    config = {
        "model_provider": "mock",
        "check_for_update_on_startup": False,
        "approval_policy": "on-request",
        "sandbox_mode": "read-only",
        "cli_auth_credentials_store": "file",
        "analytics": {"enabled": False},
        "feedback": {"enabled": False},
        "model_providers": {
            "mock": {"name": "mock", "base_url": f"{url}/v1", "env_key": "DUMMY_KEY", "wire_api": "responses"}
        },
        "projects": {str(folder): {"trust_level": "trusted"}},
    }
    own_home = home / f".codex-{folder.name}"
    _write(own_home / "config.toml", tomlkit.dumps(config | settings))
    return {"CODEX_HOME": str(own_home), "DUMMY_KEY": "dummy"}


def _configure_gemini(home, folder, url, settings):
    config = {
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    }
    own_home = home / f".gemini-{folder.name}"
    _write(own_home / ".gemini/settings.json", json.dumps(config | settings))
    _write(own_home / ".gemini/trustedFolders.json", json.dumps({str(folder): "TRUST_FOLDER"}))
    return {
        "GEMINI_CLI_HOME": str(own_home),
        "GEMINI_API_KEY": "dummy",
        "GEMINI_FORCE_FILE_STORAGE": "true",
        "GOOGLE_GEMINI_BASE_URL": url,
        "METADATA_SERVER_DETECTION": "none",
    }


def _configure_copilot(home, folder, url, settings):
    own_home = home / f".copilot-{folder.name}"
    _write(own_home / "config.json", json.dumps({"trustedFolders": [str(folder)]}))
    _write(own_home / "settings.json", json.dumps(settings))
    return {
        "COPILOT_HOME": str(own_home),
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
        "COPILOT_PROVIDER_API_KEY": "dummy",
        "COPILOT_MODEL": "gpt-4.1",
    }


def _configure_opencode(home, folder, url, settings):
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1", "apiKey": "dummy"},
        "models": {"mock-model": {"name": "Mock Model"}},
    }
    config = {"model": "mock/mock-model", "permission": {"bash": "ask"}, "provider": {"mock": provider}}
    switched_off = ("MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
    path = home / f".opencode-{folder.name}.json"
    _write(path, json.dumps(config | settings))
    return {"OPENCODE_CONFIG": str(path)} | {f"OPENCODE_DISABLE_{name}": "1" for name in switched_off}


CLAUDE = Install("claude", "2.1.358", ClaudeApi, _configure_claude, r"^❯\xa0")
OLD_CLAUDE = Install("claude", "2.1.240", ClaudeApi, _configure_claude, r"^❯\xa0")
# By default Codex starts a background server, which would outlive the test.
CODEX = Install("codex", "0.177.4", CodexApi, _configure_codex, r"default · ", ("--no-daemon",))
GEMINI = Install("gemini", "0.72.0", GeminiApi, _configure_gemini, r"Type your message")
COPILOT = Install("copilot", "1.0.102", ChatApi, _configure_copilot, r"open sidebar · Interactive")
OPENCODE = Install("opencode", "1.19.5", ChatApi, _configure_opencode, r"Build · Mock Model")
INSTALLS = (CLAUDE, OLD_CLAUDE, CODEX, GEMINI)
