"""The commands' replies hold no English beside the language chosen."""

import re
import subprocess

import pytest


@pytest.mark.slow
def test_jobs_backlog_and_history_in_chinese(world):
    world.configure(ui={"language": "zh"})
    for command in ("init -q", "-c user.name=x -c user.email=x@example.com commit -q --allow-empty -m x"):
        subprocess.run(["git", *command.split()], cwd=world.home, check=True)
    replies = [
        world.run("jobs", "add", "j", "--when", "0 9 * * *", "--timezone", "UTC", "--prompt", "问"),
        world.run("backlog", "add", "修"),
        *(world.run(*command.split()) for command in ("jobs list", "jobs history", "jobs disable j", "history")),
        *(world.run("backlog", *command.split()) for command in ("list", "show 1", "drop 1", "retry 1", "stop")),
    ]
    assert [each.stderr for each in replies if each.returncode] == []
    text = "".join(each.stdout for each in replies).replace(str(world.home), "").replace(world.home.name, "")
    assert set(re.findall("[A-Za-z]{2,}", re.sub("`.*?`|panesitter/backlog", "", text))) == {"UTC"}
