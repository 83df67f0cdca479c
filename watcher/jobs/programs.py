"""The program of a headless job, which is always Claude Code: no other agent takes its flags or prints its events."""

import os
import re
import shlex
import shutil
from itertools import pairwise, takewhile
from pathlib import Path

from detectors.claude import ClaudeDetector
from watcher.common.errors import UserError
from watcher.config.jobs import JobConfig
from watcher.context import Context

_CLAUDE = re.compile(r"claude(?:-code)?(?:@.+)?")
_FIX = "set command in the job to Claude Code's full path"
_OR_A_SESSION = "to use another agent, give the job a session"
_NO_PROGRAM_FOLLOWS = ("cd", "--model")


def choose(context: Context, job: JobConfig, agent: str | None) -> list[str]:
    """`agent` is the one that the job's command, or else the watched one, is known to run. Raises UserError."""
    if agent in (None, ClaudeDetector.name):
        words, fix = program(job, context.config.watch.command), _FIX
    elif job.command:
        raise UserError(f"the job's command runs {agent}, and a headless job needs Claude Code; {_OR_A_SESSION}")
    else:
        words, fix = [ClaudeDetector.name], f"{_FIX}; {_OR_A_SESSION}"
    if not shutil.which(words[0]):
        raise UserError(f"the program {words[0]} was not found; install Claude Code, or {fix}")
    return words


def check_agent(context: Context, job: JobConfig) -> None:
    """Raises UserError if the command is another agent's, and Claude Code cannot take its place."""
    if (agent := named_agent(context, job)) not in (None, ClaudeDetector.name):
        choose(context, job, agent)


def named_agent(context: Context, job: JobConfig) -> str | None:
    """The agent that the command names, behind any launcher or shell. None if it names none, or leaves a doubt."""
    # Split inside quotes too, which may hold a shell's script.
    words = re.findall(r"""[^\s"';&|()]+""", job.command or context.config.watch.command)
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
    return exact or (ClaudeDetector.name if ClaudeDetector.name in name else first_agent_in(context, name))


def first_agent_in(context: Context, text: str) -> str | None:
    names = {name.lower(): name for name in context.live_config.registry.detectors}
    found = re.search(rf"(?<![a-z])(?:{'|'.join(map(re.escape, names))})(?![a-z])", text.lower())
    return names[found[0]] if found else None


def program(job: JobConfig, watch_command: str) -> list[str]:
    """The job's own command, or else the watched one without its flags, which were meant for a session."""
    try:
        words = [_expanded(word) for word in shlex.split(job.command or watch_command)]
    except ValueError as error:
        raise UserError(f"cannot read the watched command: {str(error).lower()}; {_FIX}") from None
    if not job.command:
        words = _without_flags(words)
    if not words or {"&&", "||", "|", ";"} & set(words):
        raise UserError(f"the command is run without a shell, so it must be one program; {_FIX}")
    return ["env", *words] if re.match(r"\w+=", words[0]) else words


def _without_flags(words: list[str]) -> list[str]:
    """Those before Claude's name belong to a launcher, such as `env` or `npx`, and stay."""
    for number, word in enumerate(words):
        name = Path(word).name
        if "=" not in word and (_CLAUDE.fullmatch(name) or (number == 0 and name.startswith("claude"))):
            return words[: number + 1]
    kept = list(takewhile(lambda word: not word.startswith("-"), words))
    if any(re.search(r"\bclaude\s", word) for word in words[len(kept) :]):
        raise UserError(f"the watched command starts Claude through a shell; {_FIX}")
    return kept


def _expanded(word: str) -> str:
    return os.path.expandvars(os.path.expanduser(word))  # noqa: PTH111 (a word need not be a path)
