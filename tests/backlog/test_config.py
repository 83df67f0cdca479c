"""`[[backlogs]]` tables: their errors, `doctor`, the examples, and what they cost a user who has none."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import tomlkit

from tests.support.waiting import until
from watcher.backlog import checklist, judges, store
from watcher.common.errors import UserError
from watcher.config.backlogs import BUILT_IN_JUDGES, BacklogConfig
from watcher.config.load import parse_config
from watcher.operations.doctor import check_sessions
from watcher.wording import say

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"worker": 2}, "worker: no such setting; did you mean workers?"),
        ({"when": "tonight"}, "when: cannot read 'tonight'"),
        ({"random_offset": "5m"}, "each usage window"),
        ({"judges": "taste"}, "judges: the judge 'taste' needs a prompt; only correctness, tests"),
        ({"judges": [3]}, 'judges: write each judge like "tests"'),
        ({"judges": [{"prompt": "Look."}]}, "judges name: this is missing"),
        ({"judges": [{"name": "api", "promt": "Look."}]}, "judges promt: no such setting; did you mean prompt?"),
        ({"judges": ["tests", {"name": "tests", "prompt": "Look."}]}, "two judges are called 'tests'; give each"),
        ({"judges": [{"name": "tests", "url": "localhost:80"}]}, "judges url: give an address that starts with http"),
    ],
)
def test_an_error_names_the_place_and_the_fix(home, settings, words):
    with pytest.raises(UserError, match=r"\[\[backlogs\]\] number 1") as error:
        parse_config(tomlkit.dumps({"backlogs": [{"name": "app", "cwd": "app"} | settings]}))
    assert words in str(error.value)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({}, ["1 backlog, with nothing missing"]),
        ({"enabled": False, "cwd": "gone"}, []),
        ({"cwd": "gone"}, ["gone"]),
        ({"base": "nowhere"}, ["nowhere"]),
        ({"branch": "main", "file": "no.md", "command": "no-claude"}, ["protected", "no.md", "no-claude"]),
    ],
)
def test_doctor_checks_a_table_without_running_it(project, settings, words):
    project.plan("- One")
    project.configure(**{"file": str(project.file)} | settings)
    found = [say(finding.text) for finding in check_sessions.backlogs(project.context.live_config)]
    assert all(word in text for word, text in zip(words, found, strict=True)), found
    assert (project.claude.calls, store.boards(project.context.db), project.worktrees()) == ([], [], [])


def test_the_examples_load():
    [table] = parse_config((ROOT / "examples/backlog/panel.toml").read_text()).backlogs
    assert table.is_scheduled and [judge.name for judge in table.judges if not judge.prompt] == ["correctness", "tests"]
    assert tuple(judges.BUILT_IN) == BUILT_IN_JUDGES
    listed = checklist.read(ROOT / "examples/backlog/checklist.md")
    assert ([task.ticked for task in listed.tasks], listed.notes) == ([False, False, True, False, False], [])


def test_the_manual_lists_every_key():
    settings = (ROOT / "docs/backlog.md").read_text().partition("## Settings")[2]
    keys = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\| ([^|]+)", settings, re.MULTILINE)))
    assert sorted(keys) == sorted(BacklogConfig.__struct_fields__)


@pytest.mark.slow
@pytest.mark.parametrize("command", ["--help", "status", "watch"])
def test_a_user_with_no_scheduled_backlog_imports_none_of_this(world, command):
    world.configure(backlogs=[{"name": "app", "cwd": "app"}])
    log = world.home / "imports"
    with log.open("w") as file:
        started = subprocess.Popen([sys.executable, "-v", "-m", "watcher", command], stdout=file, stderr=file)
    try:
        until(lambda: started.poll() is not None or "attach=" in log.read_text(), 60)
    finally:
        started.terminate()
        started.wait()
    imported = re.findall(r"^import '(watcher\.[\w.]+)'", log.read_text(), re.MULTILINE)
    assert "watcher.frontends.cli.app" in imported
    assert [name for name in imported if name.startswith("watcher.backlog")] == []
