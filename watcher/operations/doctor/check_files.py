"""Checks of the config, the state, and what the state says of the watcher."""

import os
import shlex
import shutil
import tomllib
from collections.abc import Iterator

from notifiers.registry import secrets_in
from watcher.common import paths
from watcher.config.live import LiveConfig
from watcher.config.load import VARIABLES, environment_has, read_text
from watcher.context import open_context
from watcher.operations.findings import Finding, fault, ok, warning
from watcher.operations.health import of_watchers
from watcher.store.database import DamagedStateError

_LITTLE_ROOM = 20_000_000


def config(live_config: LiveConfig) -> Iterator[Finding]:
    path = paths.config_file()
    mode, mend = path.stat().st_mode if path.exists() else 0, f"run `chmod 600 {shlex.quote(str(path))}`"
    if mode & 0o044 and _holds_secrets(read_text(path)):
        yield warning(f"{path} holds secrets, and others can read it; {mend}")
    elif mode & 0o002:
        yield warning(f"others can write to {path}, and so run commands as you; {mend}")
    live_config.check()
    variables = ", ".join(filter(environment_has, VARIABLES))
    source = str(path) if path.exists() else f"the defaults, since there is no {path}"
    yield ok(f"{source}, with {variables} from the environment" if variables else source)


def _holds_secrets(text: str) -> bool:
    """Judged from the file alone: the environment's token is not in it."""
    try:
        data = tomllib.loads(text)
        in_urls = any(secrets_in(entry["url"]) for entry in data.get("notify", ()))
        return bool(in_urls or data.get("telegram", {}).get("token") or data.get("watch", {}).get("dead_man_url"))
    except (tomllib.TOMLDecodeError, AttributeError, KeyError, TypeError):
        return False  # loading it reports what is wrong


def state() -> Iterator[Finding]:
    path = paths.state_file()
    with open_context() as context:
        if (verdict := context.db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise DamagedStateError(verdict)
    if not os.access(path, os.W_OK) or not os.access(path.parent, os.W_OK):
        yield fault(f"cannot write to {path}; make it and its folder yours")
    elif (free := shutil.disk_usage(path.parent).free) < _LITTLE_ROOM:
        yield fault(f"the disk of {path} has {free // 1_000_000} MB left, and a full one stops resumes; free some")
    else:
        yield ok(str(path))
    if path.parent.stat().st_mode & 0o077:
        yield warning(f"others can look into {path.parent}; run `chmod 700 {shlex.quote(str(path.parent))}`")
    for aside in sorted(path.parent.glob(f"{path.name}.damaged-*[0-9]")):
        yield warning(f"a damaged state was set aside as {aside}; delete it if you do not need it")


def watcher(socket: str | None) -> Iterator[Finding]:
    with open_context(socket=socket) as context:
        found = of_watchers(context)
    yield from found.warnings or [ok("running")]
