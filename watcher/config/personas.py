"""Hands a persona file to an agent. What would start it without the persona is refused, with a WordedError."""

import shlex
from collections.abc import Mapping
from pathlib import Path

from detectors import Detector
from watcher.common.phrases import phrase
from watcher.config import commands
from watcher.config.model import Project, Session
from watcher.config.text_files import UnfitFileError, read_text_file
from watcher.wording import WordedError

_MOST_BYTES = 100_000


def argument(persona: Path, command: str, detector: Detector) -> str:
    """The one to add to the command. It names the file, so that the text is in no list of processes."""
    launch = detector.launch
    if not launch.persona_file:
        raise WordedError(phrase("persona.other_agent", agent=detector.name))
    options = {part.partition("=")[0] for word in commands.words_of(command) for part in word.split()}
    if rival := next((flag for flag in (launch.persona_file, *launch.persona_rivals) if flag in options), None):
        raise WordedError(phrase("persona.flag_taken", flag=rival))
    try:
        read_text_file(persona, _MOST_BYTES)
    except UnfitFileError as unfit:
        raise WordedError(phrase(f"persona_file.{unfit.problem}", file=str(persona), error=unfit.reason)) from None
    return f"{launch.persona_file}={persona}"


def added_to(command: str, place: Session | Project | None, detectors: Mapping[str, Detector]) -> str:
    """The shell command, with the persona of its session or project, if there is one."""
    if not (place and place.persona):
        return command
    added = argument(place.persona, command, commands.detector_for(command, detectors))
    if not commands.takes_options(command, detectors):
        raise WordedError(phrase("persona.no_arguments"))
    if script := commands.deaf_script(command, place.cwd):
        raise WordedError(phrase("persona.deaf_script", script=script))
    return f"{command} {shlex.quote(added)}"
