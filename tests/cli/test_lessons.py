"""Lessons and personas in `init`, `jobs` and `doctor`."""

import pytest

from tests.cli.conftest import add_program, write_config
from watcher.config.load import load_config

NOTIFIED = '[[notify]]\nurl = "json://127.0.0.1:9/"\n'


@pytest.fixture(autouse=True)
def claude(programs):
    add_program(programs, "claude")


@pytest.mark.parametrize(
    ("flags", "terminal", "answers", "added"),
    [((), False, "y\ny\n", 0), (("--yes",), True, "y\ny\n", 0), ((), True, "\n\n", 0), ((), True, "\ny\n", 3)],
)
def test_init_adds_lessons_only_when_they_are_chosen(cli, flags, terminal, answers, added):
    write_config(NOTIFIED)
    done = cli("init", "--no-telegram", *flags, terminal=terminal, stdin=answers)
    assert done.status == 0 and "uses some of your quota" in done.output
    assert len(load_config().jobs) == added


def test_init_adds_no_doubles(cli):
    assert "uses some of your quota" in cli("init", "--lessons").output
    assert "there already" in cli("init", "--lessons", "--no-telegram").output
    assert [job.lesson for job in load_config().jobs] == ["tech", "history", "psychology"]


def test_jobs_add_and_show(cli):
    added = cli("jobs", "add", "law", "--when", "@daily", "--lesson", "legal", "--persona", "p.md")
    assert added.status == 0 and "no persona file" in added.output
    assert "0 of the pool's 150 prompts" in cli("jobs", "show", "law").output


def test_doctor_names_a_missing_persona(cli):
    write_config('[[sessions]]\nname = "work"\npersona = "p.md"\n')
    done = cli("doctor")
    assert done.status == 1 and "no persona file" in " ".join(done.output.split())
