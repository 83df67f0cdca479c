"""Checks of the commands and folders of the sessions, projects, jobs and backlogs. None of them is run."""

import asyncio
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from watcher.common.phrases import Text, joined
from watcher.common.text import count
from watcher.config import personas
from watcher.config.commands import agent_in, missing_program, reopens, takes_arguments, words_of
from watcher.config.live import LiveConfig
from watcher.config.model import Config, Project, Session
from watcher.operations.client import open_client
from watcher.operations.findings import Finding, fault, ok, warning
from watcher.operations.jobs import doubts
from watcher.wording import WordedError

_SHELLS = re.compile(r"(?:ba|da|z|k|fi)?sh")


def sessions(live_config: LiveConfig) -> Iterator[Finding]:
    config = live_config.config
    findings = [finding for who, place in startable(config).items() for finding in _check(live_config, who, place)]
    findings += [finding for project in config.projects for finding in _check_project(live_config, project)]
    yield from findings
    if not config.sessions:
        yield from _check_permission_flags(live_config, "[watch] command", config.watch.command)
        yield ok("none is named, so every agent pane is watched")
    listed = {"session": len(config.sessions), "project": len(config.projects)}
    if not findings and any(listed.values()):
        yield ok(f"{' and '.join(count(n, noun) for noun, n in listed.items() if n)}, with nothing missing")


def jobs(live_config: LiveConfig) -> Iterator[Finding]:
    if any(job.enabled for job in live_config.config.jobs):
        with open_client(live_config) as client:
            by_job = asyncio.run(client.run(doubts()))
        yield from _doubted("job", by_job)


def backlogs(live_config: LiveConfig) -> Iterator[Finding]:
    if any(table.enabled for table in live_config.config.backlogs):
        from watcher.operations import backlog_schedules

        yield from _doubted("backlog", asyncio.run(backlog_schedules.doubts(live_config)))


def _doubted(noun: str, by_name: dict[str, list[Text]]) -> list[Finding]:
    found = [warning(joined(": ", f"{noun} {name!r}", doubt)) for name, own in by_name.items() for doubt in own]
    return found or [ok(f"{count(len(by_name), noun)}, with nothing missing")]


def startable(config: Config) -> dict[str, Session | Project]:
    """By what a finding calls it."""
    named = {f"session {session.name!r}": session for session in config.sessions}
    return {**named, **{f"project {project.name!r}": project for project in config.projects}}


def _check(live_config: LiveConfig, who: str, place: Session | Project) -> Iterator[Finding]:
    command = live_config.config.command_of(place)
    # A session that is never started by us can do without either.
    problem = fault if isinstance(place, Project) or live_config.config.watch.start_if_missing else warning
    if place.cwd and not place.cwd.is_dir():
        yield problem(f"the folder of {who}, {place.cwd}, does not exist; create it or change cwd")
    if not words_of(command):
        yield problem(f"the command of {who} has a quote that is never closed; mend it")
    elif program := missing_program(command, place.cwd):
        yield problem(f"{who} runs {program}, which is not found; install it, or give its full path in command")
    yield from _check_permission_flags(live_config, who, command)
    if place.persona:
        yield from _check_persona(live_config, who, place, command)


def _check_persona(live_config: LiveConfig, who: str, place: Session | Project, command: str) -> Iterator[Finding]:
    detectors = live_config.registry.detectors
    if isinstance(place, Session) and not live_config.config.watch.start_if_missing:
        yield warning(f"{who} gets its persona only when panesitter starts it; set [watch] start_if_missing = true")
    try:
        personas.added_to(command, place, detectors)
    except WordedError as error:
        yield fault(joined(": ", who, error.text))
    else:
        if not agent_in(command, detectors):
            yield warning(f"{who} runs a wrapper; for its persona, see that it passes its arguments to Claude Code")


def _check_project(live_config: LiveConfig, project: Project) -> Iterator[Finding]:
    config, who = live_config.config, f"project {project.name!r}"
    if config.only_watched and project.session_name not in config.only_watched:
        yield warning(f"{who} cannot be started, as only named sessions are watched; set [watch] only_named = false")
    command, detectors = config.command_of(project), live_config.registry.detectors
    if reopens(command, detectors):
        yield warning(f"{who} reopens an older conversation, so `new` refuses it; give it a command of its own")
    if words_of(command) and not takes_arguments(command, detectors):
        yield warning(f"`restart` cannot add arguments for {who}; end its command with the agent, outside any `sh -c`")


def _check_permission_flags(live_config: LiveConfig, who: str, command: str) -> Iterator[Finding]:
    words = words_of(command)
    if any(_SHELLS.fullmatch(Path(word).name) for word in words):
        scripts = [script for flag, script in pairwise(words) if re.fullmatch(r"-[a-z]*c", flag)]
        words += [word for script in scripts for word in words_of(script)]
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
