"""Jobs with the real `claude -p`, whose exit codes and JSON do not mean what they seem to."""

import json
import shutil
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
import tomlkit

from tests.jobs.support import alive, branches, git, make_repository
from tests.real.installs import CLAUDE, CODEX, GEMINI, OLD_CLAUDE
from tests.support.waiting import until
from watcher.config.live import LiveConfig
from watcher.context import Context
from watcher.jobs import usage
from watcher.store.opening import open_database

pytestmark = [pytest.mark.real, pytest.mark.parametrize("install", [CLAUDE, OLD_CLAUDE], ids=str)]

PANESITTER = [sys.executable, "-m", "watcher"]


def configure(agent, **settings):
    job = {"name": "job", "when": "@yearly", "prompt": "Review the parser."} | settings
    if "session" not in job:
        job["cwd"] = str(agent.folder)
    file = agent.lab.home / ".config/panesitter/config.toml"
    file.parent.mkdir(parents=True)
    file.write_text(tomlkit.dumps({"resume": {"margin": "0s"}, "jobs": [job]}))


def panesitter(agent, *arguments):
    return subprocess.run([*PANESITTER, *arguments], env=agent.env, capture_output=True, text=True, timeout=80)


def history(agent):
    return json.loads(panesitter(agent, "jobs", "history", "--json").stdout)[::-1]


def test_a_success(lab, install):
    agent, prompt = lab.prepare(install), "--version is a flag; what does the café's parser do with it?"
    window = {"status": "allowed", "representative-claim": "five_hour", "reset": int(time.time() + 7200)}
    agent.api.script({"text": "It prints it.\nNothing else.", "unified": window})
    configure(agent, prompt=prompt, model="haiku")

    done = panesitter(agent, "jobs", "run", "job")

    assert (done.returncode, done.stdout, done.stderr) == (0, "It prints it.\nNothing else.\n", "")
    [request], [run] = agent.api.requests, history(agent)
    assert request.text == prompt and "haiku" in request.body["model"]
    assert (run["status"], run["tokens"]) == ("ok", 1240)
    state = open_database(lab.home / ".local/state/panesitter/state.db")
    with closing(state):
        seen = usage.window_open_at(Context(state, LiveConfig()), None, time.time())
    assert (seen.end, seen.estimated) == (window["reset"], False)


def test_a_turn_that_is_cut_off_counts_the_tokens_that_it_had_used(lab, install):
    agent = lab.prepare(install, settings={"permissions": {"allow": ["Bash"]}})
    agent.api.script({"command": "sleep 60"})
    configure(agent)

    running = lab.spawn(*PANESITTER, "jobs", "run", "job", env=agent.env)
    until(lambda: (runs := history(agent)) and runs[0]["tokens"], timeout=60)
    running.terminate()
    running.wait(30)

    [run] = history(agent)
    assert run["status"] == "interrupted" and 1000 < run["tokens"] <= 1240


def test_a_denial(lab, install):
    agent = lab.prepare(install)
    agent.api.script({"command": "touch made"}, {"text": "I could not."})
    configure(agent)

    done = panesitter(agent, "jobs", "run", "job")

    assert (done.returncode, done.stdout) == (1, "I could not.\n")
    assert "denied permission for Bash(touch made)" in done.stderr
    assert not (agent.folder / "made").exists()


def test_an_error(lab, install):
    agent = lab.prepare(install)
    agent.api.script({"status": 400, "type": "invalid_request_error", "message": "Malformed"})
    configure(agent)

    done = panesitter(agent, "jobs", "run", "job")

    assert done.returncode == 1 and "Malformed" in done.stderr
    assert [run["status"] for run in history(agent)] == ["error"]


def test_a_timeout_ends_the_command_that_claude_runs(lab, install):
    agent = lab.prepare(install, settings={"permissions": {"allow": ["Bash"]}})
    agent.api.script({"command": "sh -c 'echo $$ > pid; exec tail -f /dev/null'"})
    configure(agent, timeout="8s")

    done = panesitter(agent, "jobs", "run", "job")

    assert done.returncode == 1 and "timeout of 8s" in done.stderr
    until(lambda: not alive(int((agent.folder / "pid").read_text())))


def test_a_job_in_a_session(lab, install):
    agent = lab.start(install)
    agent.api.script({"text": "ALL_CLEAR"})
    configure(agent, when="in 1 second", session=agent.session, all_clear="ALL_CLEAR")

    watcher = lab.spawn(*PANESITTER, "watch", "-S", lab.socket, env=agent.env)
    until(lambda: "a job has ended" in watcher.log.read_text(), 40)

    assert [run["status"] for run in history(agent)] == ["all_clear"]
    assert [request.text.strip() for request in agent.api.requests] == ["Review the parser."]


@pytest.mark.parametrize("midway", [False, True], ids=["at once", "midway"])
def test_a_limit_and_then_the_deferred_run(lab, install, midway):
    agent, reset = lab.prepare(install), int(time.time() + 15)
    agent.api.script(*[{"command": "echo first-half"}] * midway, {"limit": reset}, {"text": "Reviewed."})
    configure(agent, when="in 1 second")

    watcher = lab.spawn(*PANESITTER, "watch", "-S", lab.socket, env=agent.env)
    until(lambda: "resumed after the limit" in watcher.log.read_text(), 60)

    assert [(run["status"], run["answer"]) for run in history(agent)] == [("limit", ""), ("ok", "Reviewed.")]
    *_, refused, deferred = agent.api.requests
    assert len(agent.api.requests) == 2 + midway and refused.time < reset <= deferred.time
    assert deferred.text.endswith("Review the parser.")
    assert ("first-half" in json.dumps(deferred.body["messages"])) == midway


def test_a_gated_job_goes_red_then_green_and_lands_on_a_remote(lab, install):
    agent = lab.prepare(install, settings={"permissions": {"allow": ["Bash"]}})
    remote = make_repository(agent.folder, {"total.py": "TOTAL = 1 + 1\n"})
    base = git(agent.folder, "rev-parse", "HEAD")
    agent.api.script(
        {"command": "echo 'TOTAL = 3' > total.py"},
        {"text": "Folded the constant."},
        {"command": "echo 'TOTAL = 2' > total.py"},
        {"text": "Corrected it."},
    )
    gate = f"""{sys.executable} -c 'from total import TOTAL; assert TOTAL == 2, f"got {{TOTAL}}"'"""
    configure(agent, worktree=True, remote="origin", verify=[gate])

    done = panesitter(agent, "jobs", "run", "job")

    assert done.returncode == 0, done.stderr
    assert "Folded the constant." in json.dumps(agent.api.wait_for("AssertionError: got 3").body["messages"])
    [branch] = set(branches(remote)) - {"main"}
    assert (git(remote, "ls-tree", "--name-only", branch), git(remote, "show", f"{branch}:total.py")) == (
        "total.py",
        "TOTAL = 2",
    )
    assert git(remote, "rev-parse", "main", f"{branch}^").split() == [base, base]
    assert (git(agent.folder, "status", "--short"), git(agent.folder, "worktree", "list").count("\n")) == ("", 0)


def test_an_ignored_report_is_kept_and_unpushed_work_stays_private(lab, install):
    agent = lab.prepare(install, settings={"permissions": {"allow": ["Bash"]}})
    remote = make_repository(agent.folder, {".gitignore": "out/\n"})
    git(agent.folder, "commit", "--allow-empty", "-m", "Not ready")
    answer = f"Reviewed {git(agent.folder, 'rev-parse', 'HEAD')}."
    agent.api.script({"command": "mkdir out; echo Findings > out/report.md; touch NEWS"}, {"text": answer})
    configure(agent, worktree=True, remote="origin")

    done = panesitter(agent, "jobs", "run", "job")

    shown = panesitter(agent, "jobs", "show", "job").stdout
    print(done.stderr, shown)
    assert (done.returncode, done.stdout, branches(remote)) == (1, f"{answer}\n", ["main"])
    assert "1 commit that the job did not make" in done.stderr
    folder = done.stderr.rpartition("are kept in ")[2].strip()
    assert Path(folder, "out/report.md").read_text() == "Findings\n" and folder in shown


@pytest.mark.parametrize("other", [CODEX, GEMINI], ids=str)
def test_claude_runs_the_job_when_a_wrapper_of_another_agent_is_watched(lab, install, other):
    agent, watched = lab.prepare(install), lab.prepare(other, session="other")
    wrapper = lab.home / "agent"
    wrapper.write_text(f'#!/bin/sh\nexec {shutil.which(other.program, path=watched.env["PATH"])} "$@"\n')
    wrapper.chmod(0o755)
    agent.env["CLAUDE_COMMAND"] = str(wrapper)
    agent.api.script({"text": "Reviewed."})
    configure(agent)

    assert panesitter(agent, "jobs", "run", "job").stdout == "Reviewed.\n"


def test_a_limit_on_fable_holds_only_its_own_jobs(lab, install):
    agent = lab.prepare(install)
    agent.api.script({"limit": time.time() + 5 * 86400, "kind": "seven_day_overage_included"})
    configure(agent, model="fable")
    for model in ("claude-fable-5", "haiku"):
        panesitter(agent, "jobs", "add", model, "--when", "hourly", "--prompt", "Look.", "--model", model)

    assert "Fable" in panesitter(agent, "jobs", "run", "job").stderr

    listed = json.loads(panesitter(agent, "jobs", "list", "--json").stdout)
    assert [job["name"] for job in listed if "limit" in job["note"]] == ["job", "claude-fable-5"]
