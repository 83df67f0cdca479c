"""Lessons and personas in `init`, `jobs` and `doctor`."""

import pytest

from tests.cli.conftest import add_program, write_config
from watcher.config.load import load_config

NOTIFIED = '[[notify]]\nurl = "json://127.0.0.1:9/"\n'


@pytest.fixture(autouse=True)
def claude(programs):
    add_program(programs, "claude")


def test_init_says_nothing_of_lessons_unless_it_is_asked_to(cli):
    write_config(NOTIFIED)
    done = cli("init", "--no-telegram", terminal=True, stdin="y\ny\n")
    assert (done.status, "lesson" in done.output, len(load_config().jobs)) == (0, False, 0)


def test_init_adds_no_doubles(cli):
    assert "uses some of your quota" in cli("init", "--lessons").output
    assert "there already" in cli("init", "--lessons", "--no-telegram").output
    assert [job.lesson for job in load_config().jobs] == ["tech", "history", "psychology"]


def test_jobs_add_and_show(cli):
    added = cli("jobs", "add", "law", "--when", "@daily", "--lesson", "legal", "--persona", "p.md")
    assert added.status == 0 and "no persona file" in added.output
    assert "so far: 0 of 150" in cli("jobs", "show", "law").output


def test_doctor_names_a_missing_persona(cli):
    write_config('[[sessions]]\nname = "work"\npersona = "p.md"\n')
    done = cli("doctor")
    assert done.status == 1 and "no persona file" in " ".join(done.output.split())
