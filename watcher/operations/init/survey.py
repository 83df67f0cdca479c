"""What `init` finds on this machine."""

import asyncio
import shutil

from watcher.common import paths
from watcher.common.errors import UserError
from watcher.config.live import LiveConfig
from watcher.config.load import read_text, variables_in_effect
from watcher.context import open_context
from watcher.operations.panes import read_panes
from watcher.store import watchers


def agents_on_path(live_config: LiveConfig) -> list[str]:
    return [name for name in live_config.registry.detectors if shutil.which(name)]


def agents_in_tmux(live_config: LiveConfig, socket: str) -> list[tuple[str, str]]:
    """Each one's session and kind."""
    return [(each.pane.session, each.agent) for each in asyncio.run(read_panes(live_config, socket)) if each.agent]


def telegram_overrides() -> list[str]:
    """The variables in this shell that win over the file's Telegram settings."""
    return [name for name in variables_in_effect(read_text(paths.config_file())) if name.startswith("TELEGRAM")]


def is_watched(socket: str) -> bool:
    try:
        with open_context() as context:
            return watchers.is_watched(context.db, socket)
    except UserError:
        return False
