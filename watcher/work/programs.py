"""The program of headless work, which is always Claude Code: no other agent takes its flags or prints its events.

`command` is always the one that a job or a backlog has of its own, if any.
"""

import os
import re
import shlex
import shutil
from itertools import pairwise, takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from watcher.common.phrases import phrase
from watcher.context import Context
from watcher.policy.quota import Account
from watcher.store import usage_feed
from watcher.wording import WordedError

if TYPE_CHECKING:
    from watcher.work.children import OnStart

AGENT = "claude"
_CLAUDE = re.compile(r"claude(?:-code)?(?:@.+)?")
_NO_PROGRAM_FOLLOWS = ("cd", "--model")
_HELP_TIMEOUT = 30


async def find_program(context: Context, command: str | None, folder: Path, on_start: "OnStart | None") -> list[str]:
    """A wrapper whose name does not tell what it runs is asked for its help, which starts with the agent's name."""
    from watcher.work.children import run_child

    agent = _named_agent(context, command)
    if agent is None and not command:
        ended = await run_child([*_choose(context, command, None), "--help"], folder, _HELP_TIMEOUT, on_start=on_start)
        agent = _first_agent_in(context, ended.out) if ended.code == 0 else None
    return _choose(context, command, agent)


def _choose(context: Context, command: str | None, agent: str | None) -> list[str]:
    """`agent` is the one that the command, or else the watched one, is known to run. Raises UserError."""
    if agent in (None, AGENT):
        words, missing = program(command, context.config.watch.command), "claude"
    elif command:
        raise WordedError(phrase("program.other_agent", agent=agent))
    else:
        words, missing = [AGENT], "other_agent_watched"
    if not shutil.which(words[0]):
        raise WordedError(phrase(f"program_missing.{missing}", program=words[0]))
    return words


def check_agent(context: Context, command: str | None) -> None:
    """Raises UserError if the command is another agent's, and Claude Code cannot take its place."""
    if (agent := _named_agent(context, command)) not in (None, AGENT):
        _choose(context, command, agent)


def check_program(context: Context, command: str | None) -> None:
    """Raises UserError if there is none to run, as far as can be told without running one."""
    _choose(context, command, _named_agent(context, command))


def _named_agent(context: Context, command: str | None) -> str | None:
    """The agent that the command names, behind any launcher or shell. None if it names none, or leaves a doubt."""
    # Split inside quotes too, which may hold a shell's script.
    words = re.findall(r"""[^\s"';&|()]+""", command or context.config.watch.command)
    named = [
        _agent_called(context, word)
        for before, word in pairwise(["", *words])
        if "=" not in word and not word.startswith("-") and before not in _NO_PROGRAM_FOLLOWS
    ]
    if named and named[0]:
        return named[0]
    found = set(filter(None, named))
    return found.pop() if len(found) == 1 else None


def _agent_called(context: Context, word: str) -> str | None:
    detectors = context.live_config.registry.detectors.values()
    exact = next((detector.name for detector in detectors if detector.runs_as([word], word)), None)
    name = Path(word).name
    return exact or (AGENT if AGENT in name else _first_agent_in(context, name))


def _first_agent_in(context: Context, text: str) -> str | None:
    names = {name.lower(): name for name in context.live_config.registry.detectors}
    found = re.search(rf"(?<![a-z])(?:{'|'.join(map(re.escape, names))})(?![a-z])", text.lower())
    return names[found[0]] if found else None


def program(command: str | None, watch_command: str) -> list[str]:
    """The command, or else the watched one without its flags, which were meant for a session."""
    try:
        words = [_expanded(word) for word in shlex.split(command or watch_command)]
    except ValueError as error:
        raise WordedError(phrase("program.unreadable", error=str(error).lower())) from None
    if not command:
        words = _without_flags(words)
    if not words or {"&&", "||", "|", ";"} & set(words):
        raise WordedError(phrase("program.needs_shell"))
    return ["env", *words] if re.match(r"\w+=", words[0]) else words


def account_of(context: Context, command: str | None) -> Account:
    """A wrapper that the command names may use any account, so it is kept apart."""
    try:
        words = [_expanded(word) for word in shlex.split(command or context.config.watch.command)]
    except ValueError:
        words = []
    given = dict(word.split("=", 1) for word in words if word.startswith(("CLAUDE_CONFIG_DIR=", "HOME=")))
    if command and words and not given and not any(_CLAUDE.fullmatch(Path(word).name) for word in words):
        return Account(AGENT, next((word for word in words if "=" not in word and word != "env"), ""))
    return Account(AGENT, usage_feed.account_of({**os.environ, **given}))


def _without_flags(words: list[str]) -> list[str]:
    """Those before Claude's name belong to a launcher, such as `env` or `npx`, and stay."""
    for number, word in enumerate(words):
        name = Path(word).name
        if "=" not in word and (_CLAUDE.fullmatch(name) or (number == 0 and name.startswith("claude"))):
            return words[: number + 1]
    kept = list(takewhile(lambda word: not word.startswith("-"), words))
    if any(re.search(r"\bclaude\s", word) for word in words[len(kept) :]):
        raise WordedError(phrase("program.inside_shell"))
    return kept


def _expanded(word: str) -> str:
    return os.path.expandvars(os.path.expanduser(word))  # noqa: PTH111 (a word need not be a path)
