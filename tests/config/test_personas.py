"""A persona reaches Claude Code, or the start is refused."""

import shlex

import pytest

from watcher.common.errors import UserError
from watcher.config.live import detectors_for
from watcher.config.model import Config, Session
from watcher.config.personas import added_to


@pytest.fixture
def add(home):
    for name, script in {"passes": 'exec claude "$@"', "drops": "exec claude"}.items():
        (home / name).write_text(f"#!/bin/sh\n{script}\n")
        (home / name).chmod(0o755)

    def add(command="claude", content=b"\xef\xbb\xbfBe brief.\r\n", name="p.md"):
        if content is not None:
            (home / name).write_bytes(content)
        return added_to(
            command, Session.read({"name": "work", "cwd": home, "persona": name}), detectors_for(Config()).detectors
        )

    return add


@pytest.mark.parametrize(
    "command",
    ["claude", "cd x && exec claude -c", "claude --system-prompt 'a\n #b'", "./passes", "sh -c 'claude \"$@\"' sh"],
)
def test_the_path_is_one_last_word(add, home, command):
    name = "it's $(a) #b; --continue.md"
    assert shlex.split(add(command, name=name)) == [*shlex.split(command), f"--append-system-prompt-file={home / name}"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "no persona file"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (b"x" * 100_001, "over 100 kB"),
        ("café".encode("latin-1"), "not UTF-8"),
        ("cafe".encode("utf-16-le"), "not UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unfit_file_is_refused(add, content, words):
    with pytest.raises(UserError, match=words):
        add(content=content)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("codex", "runs codex"),
        ("claude --append-system-prompt=x", "has --append-system-prompt already"),
        ("claude --append-system-prompt-file x", "has --append-system-prompt-file already"),
        ("./drops", "would drop the persona"),
        *(
            (command, "cannot be added")
            for command in ("claude; sh", "claude\nsh", "claude # mine", "claude -- hi", "sh -c claude", "claude &")
        ),
        ("sh -c 'claude \"$@\"'", "cannot be added"),
    ],
)
def test_a_command_that_would_lose_it_is_refused(add, command, words):
    with pytest.raises(UserError, match=words):
        add(command)
