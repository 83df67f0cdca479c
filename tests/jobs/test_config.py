"""`[[jobs]]` tables, and the examples."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.jobs.support import at
from watcher.common import paths
from watcher.common.errors import UserError
from watcher.common.times import DAY
from watcher.config.live import LiveConfig

EXAMPLES = Path(__file__).parents[2] / "examples/jobs"


@pytest.mark.parametrize(
    ("job", "words"),
    [
        ({"when": "now and then"}, "when: cannot read 'now and then' as a time; write it like \"every weekday"),
        ({"when": None}, "when: this is missing"),
        ({"promt": "x"}, "did you mean prompt?"),
        ({"name": "a\nb"}, "on one line"),
        ({"prompt": None}, "exactly one of"),
        ({"prompt_file": "x"}, "exactly one of"),
        ({"topics": ["x"]}, "topics need templates"),
        ({"prompt": None, "templates": ["a {topic}"]}, "{topic} in every template"),
        ({"prompt": None, "templates": ["a {topic}"] * 101, "topics": ["b"] * 100}, "over 10,000"),
        ({"timezone": "../etc"}, "not a time zone"),
        ({"blackout": "9-5"}, "not a range of hours"),
        ({"blackout": "08:00-18:00", "active_hours": "09:00-17:00"}, "no time of day"),
        ({"random_offset": "5m"}, "each usage window"),
        ({"session": "work", "model": "opus"}, "model is for headless jobs"),
        ({"model": "--dangerously-skip-permissions"}, "read as an option"),
        ({"command": "claude 'x"}, "closing quotation"),
        ({"verify": "pytest"}, "verify needs worktree = true"),
        ({"worktree": True}, "worktree needs cwd"),
        ({"worktree": True, "cwd": "x", "verify": ["pytest", "-q"]}, "write each one whole"),
        ({"worktree": True, "cwd": "x", "remote": "--mirror"}, "read as an option"),
        ({"worktree": True, "cwd": "x", "branch_prefix": "a..b"}, "branch name"),
    ],
)
def test_a_job_that_cannot_be_understood_is_an_error_of_one_line(bench, job, words):
    with pytest.raises(UserError, match=r"\[\[jobs\]\] number 1") as error:
        bench.configure(job)
    assert words in str(error.value) and "\n" not in str(error.value)


@pytest.mark.slow
def test_the_examples_load_together_and_run_through_a_week(bench):
    paths.config_file().parent.mkdir(parents=True)
    paths.config_file().write_text("\n".join(example.read_text() for example in EXAMPLES.glob("*.toml")))
    bench.context.live_config.adopt(LiveConfig())
    names = [claim.job.name for claim in bench.simulate(at("2027-01-04"), at("2027-01-04") + 7 * DAY)]
    assert {name: names.count(name) for name in set(names)} == {
        "morning-review": 5,
        "heartbeat": 7 * 30,
        "window-starter": 7 * 4,
        "daily-lesson": 7,
        "nightly-cleanup": 7,
    }


def test_a_user_with_no_jobs_loads_none_of_this():
    script = """import sys, watcher.frontends.cli.app, watcher.loop.run, watcher.config.load as load
load.load_config()
theirs = ("cronsim", "watcher.jobs", "watcher.work", "watcher.config.when")
print([name for name in sys.modules if name.startswith(theirs)])
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
