"""Checks of the commands and folders of the sessions and jobs that the watcher starts. Nothing is run."""

import asyncio
import os
import re
import shlex
import shutil
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from watcher.common.phrases import joined
from watcher.common.text import count
from watcher.config.live import LiveConfig
from watcher.config.model import Config, Session
from watcher.operations.calls import open_client
from watcher.operations.findings import Finding, fault, ok, warning
from watcher.operations.jobs import doubts

_SHELLS = re.compile(r"(?:ba|da|z|k|fi)?sh")
_PREFIXES = {"exec", "env", "command"}
_SHELL_WORDS = {"cd", "source", ".", "export", "eval", "set", "ulimit", "umask", "if", "for", "while", "until", "("}


def sessions(live_config: LiveConfig) -> Iterator[Finding]:
    config = live_config.config
    findings = [finding for session in config.sessions for finding in _check(live_config, session)]
    if not config.sessions:
        yield from _check_permission_flags(live_config, "[watch] command", config.watch.command)
        yield ok("none is named, so every agent pane is watched")
    else:
        yield from findings or [ok(f"{count(len(config.sessions), 'session')}, with nothing missing")]


def jobs(live_config: LiveConfig) -> Iterator[Finding]:
    if configured := [job for job in live_config.config.jobs if job.enabled]:
        with open_client(live_config) as client:
            by_job = asyncio.run(client.run(doubts()))
        found = [warning(joined(": ", f"job {name!r}", doubt)) for name, own in by_job.items() for doubt in own]
        yield from found or [ok(f"{count(len(configured), 'job')}, with nothing missing")]


def command_of(config: Config, session: Session) -> str:
    return session.command or config.watch.command


def missing_program(config: Config, session: Session, search_path: str | None = None) -> str | None:
    """None too if only a shell could tell what the command runs."""
    words = _words(command_of(config, session))
    program = next((word for word in words if word not in _PREFIXES and not re.match(r"\w+=", word)), "")
    if not program or program in _SHELL_WORDS or re.search(r"^-|[$`{]", program):
        return None
    if any(word.startswith("PATH=") for word in words):
        return None
    place = str((session.cwd or Path()).absolute() / os.path.expanduser(program)) if "/" in program else program  # noqa: PTH111
    return None if shutil.which(place, path=search_path) else program


def _check(live_config: LiveConfig, session: Session) -> Iterator[Finding]:
    who, command = f"session {session.name!r}", command_of(live_config.config, session)
    # A session that is never started by us can do without either.
    problem = fault if live_config.config.watch.start_if_missing else warning
    if session.cwd and not session.cwd.is_dir():
        yield problem(f"the folder of {who}, {session.cwd}, does not exist; create it or change cwd")
    if not _words(command):
        yield problem(f"the command of {who} has a quote that is never closed; mend it")
    elif program := missing_program(live_config.config, session):
        yield problem(f"{who} runs {program}, which is not found; install it, or give its full path in command")
    yield from _check_permission_flags(live_config, who, command)


def _check_permission_flags(live_config: LiveConfig, who: str, command: str) -> Iterator[Finding]:
    words = _words(command)
    if any(_SHELLS.fullmatch(Path(word).name) for word in words):
        scripts = [script for flag, script in pairwise(words) if re.fullmatch(r"-[a-z]*c", flag)]
        words += [word for script in scripts for word in _words(script)]
    detectors = live_config.registry.detectors
    starts = {index: detectors[Path(word).name] for index, word in enumerate(words) if Path(word).name in detectors}
    # What comes before the agent is not its own, as in `npx -y`. A wrapper may hide any agent.
    arguments = words[min(starts, default=0) + 1 :]
    arguments += [f"{option}={value}" for option, value in pairwise(arguments)]
    flags = [flag for detector in (starts or detectors).values() for flag in detector.launch.skips_permissions]
    if found := next((flag for flag in flags if flag in arguments and (starts or flag.startswith("--"))), None):
        yield warning(
            f"{who} skips permissions ({found}), so a resumed agent acts unasked while you are away; "
            "remove that unless it runs in a sandbox"
        )


def _words(command: str) -> list[str]:
    """Empty if the quotes do not match."""
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        return list(lexer)
    except ValueError:
        return []
