"""What can be told of a shell command in the config without running it."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from detectors import Detector

_PREFIXES = {"exec", "env", "command"}
_SHELL_WORDS = {"cd", "source", ".", "export", "eval", "set", "ulimit", "umask", "if", "for", "while", "until", "("}
_SEPARATORS = {";", "&&", "||", "|", "|&", "&", ")"}
_SHELL_WITH_SCRIPT = re.compile(r"(?:\b(?:ba|da|z|k|fi)?sh|SHELL') (?:-\S+ )*-\w*c ")


def words_of(command: str) -> list[str]:
    """Empty if the quotes do not match."""
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        return list(lexer)
    except ValueError:
        return []


def missing_program(command: str, cwd: Path | None, search_path: str | None = None) -> str | None:
    """None too if only a shell could tell what the command runs."""
    words = words_of(command)
    program = _program_in(words)
    if not program or program in _SHELL_WORDS or re.search(r"^-|[$`{]", program):
        return None
    if any(word.startswith("PATH=") for word in words):
        return None
    return None if _file_of(program, cwd, search_path) else program


def deaf_script(command: str, cwd: Path | None) -> str | None:
    """The shell script that it ends with, if that never passes its arguments on."""
    file = _file_of(_program_in(_steps(command)[-1]), cwd)
    with suppress(OSError), Path(file or os.devnull).open("rb") as script:
        text = script.read(100_000)
        return file if re.match(rb"#!.*\b(?:ba|da|z|k)?sh\b", text) and not re.search(rb"\$\{?[@*]", text) else None
    return None


def _program_in(words: list[str]) -> str:
    return next((word for word in words if word not in _PREFIXES and not re.match(r"\w+=", word)), "")


def _file_of(program: str, cwd: Path | None, search_path: str | None = None) -> str | None:
    place = str((cwd or Path()).absolute() / os.path.expanduser(program)) if "/" in program else program  # noqa: PTH111
    return shutil.which(place, path=search_path)


def detector_for(command: str, detectors: Mapping[str, Detector]) -> Detector:
    """A guess, until the process itself is seen."""
    return agent_in(command, detectors) or detectors["claude"]


def agent_in(command: str, detectors: Mapping[str, Detector]) -> Detector | None:
    """None if a wrapper hides it."""
    return next((detectors[step[0]] for step in _from_agent_on(command, detectors)), None)


def reopens(command: str, detectors: Mapping[str, Detector]) -> bool:
    """Whether it goes on with an earlier conversation."""
    # Behind a wrapper, a short option may be the wrapper's own.
    long_options = [word for word in words_of(command) if word.startswith("--")]
    arguments = next(_from_agent_on(command, detectors), long_options)
    return detector_for(command, detectors).launch.reopens(arguments)


def takes_arguments(command: str, detectors: Mapping[str, Detector]) -> bool:
    """Whether words added to its end reach the agent. A wrapper is trusted to pass them on."""
    last = shlex.join(_steps(command)[-1])
    if _SHELL_WITH_SCRIPT.search(last) and "$@" not in last:
        return False
    return bool(last) and agent_in(last, detectors) == agent_in(command, detectors)


def takes_options(command: str, detectors: Mapping[str, Detector]) -> bool:
    """Whether an option added to its end reaches the agent as one: not in a comment, after `--`, or as `$0`."""
    unquoted = re.sub(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*\"""", "_", command, flags=re.DOTALL)
    last = _steps(command)[-1]
    if re.search(r"\s#|\n", unquoted) or (last and "$@" in last[-1]):
        return False
    return takes_arguments(command, detectors) and "--" not in next(_from_agent_on(command, detectors), [])


def _steps(command: str) -> list[list[str]]:
    """Its simple commands."""
    steps: list[list[str]] = [[]]
    for word in words_of(command):
        if word in _SEPARATORS:
            steps.append([])
        else:
            steps[-1].append(word)
    return steps


def _from_agent_on(command: str, detectors: Mapping[str, Detector]) -> Iterator[list[str]]:
    """Each agent that it names, with that one's arguments."""
    for step in _steps(command):
        for index, (before, word) in enumerate(pairwise(["", *step])):
            if Path(word).name in detectors and before != "cd" and "=" not in word:
                yield [Path(word).name, *step[index + 1 :]]
            elif " " in word:  # it may be a script for another shell
                yield from _from_agent_on(word, detectors)
