"""A fake `claude`, and jobs that run in the test's own process."""

import json
import subprocess
import sys
import time
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import tomlkit

from watcher.common import paths
from watcher.config.live import LiveConfig
from watcher.jobs import overview, results, runner
from watcher.jobs.claim import RunResult, claim, lock_job
from watcher.jobs.holds import Holds
from watcher.jobs.scheduler import Scheduler
from watcher.jobs.store import RunStatus
from watcher.observe.processes import ProcessTable
from watcher.operations import jobs
from watcher.operations.calls import LocalClient
from watcher.store import deliveries
from watcher.wording import say

alive = ProcessTable.exists


def at(text, zone="UTC"):
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(zone)).timestamp()


def wall(moment, zone="UTC", form="%Y-%m-%d %H:%M"):
    return datetime.fromtimestamp(moment, ZoneInfo(zone)).strftime(form)


def git(folder, *arguments):
    command = ["git", "-c", "user.name=Dev", "-c", "user.email=dev@example.com", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout.strip()


def make_repository(folder, files):
    """With one commit on main, which a bare `origin` beside it has too. Returns that remote's folder."""
    remote = folder.with_name("remote.git")
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    git(folder, "init", "-q")
    git(folder, "symbolic-ref", "HEAD", "refs/heads/main")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Start")
    git(folder, "clone", "-q", "--bare", ".", remote)
    git(folder, "remote", "add", "origin", remote)
    return remote


def branches(folder):
    return git(folder, "for-each-ref", "--format=%(refname:short)", "refs/heads").split()


class FakeClaude:
    """Always named by its full `path`, so that no test can reach a real one. See fake_claude.py for steps."""

    def __init__(self, folder):
        folder.mkdir()
        self.folder, self.path = folder, str(folder / "claude")
        source = Path(__file__).with_name("fake_claude.py").read_text()
        Path(self.path).write_text(f"#!{sys.executable} -IS\n{source}")
        Path(self.path).chmod(0o755)
        self.script({})

    def script(self, *steps):
        self.script_by_words({"": steps})

    def script_by_words(self, scripts):
        (self.folder / "steps").write_text(json.dumps(scripts))
        (self.folder / "calls").write_text("")

    @property
    def calls(self):
        return [json.loads(line) for line in (self.folder / "calls").read_text().split("\n")[:-1]]


def worded(record, *fields):
    return replace(record, **{field: say(getattr(record, field)) for field in fields})


class Bench:
    """Runs, statuses and alerts come back in English."""

    def __init__(self, context, claude, home):
        self.context, self.claude, self.home = context, claude, home
        self.restart()

    def configure(self, *listed, **tables):
        """Each job is laid over one that is called "job"."""
        plain = {"name": "job", "when": "every day at 9am", "prompt": "Look around."}
        complete = [{key: value for key, value in (plain | job).items() if value is not None} for job in listed]
        config = {"watch": {"command": self.claude.path}, **tables, "jobs": complete}
        paths.config_file().parent.mkdir(parents=True, exist_ok=True)
        paths.config_file().write_text(tomlkit.dumps(config))
        self.context.live_config.adopt(LiveConfig())

    async def ask(self, call):
        return await LocalClient(self.context).run(call)

    def restart(self):
        self.scheduler = Scheduler(self.context)

    async def run(self, **job):
        """Configure one job, and run it as the watcher would, but now."""
        self.configure(job)
        return await self.run_again()

    async def run_again(self, name="job"):
        job = overview.find(self.context, name)
        claimed = claim(self.context, job, lock_job(name), time.time())
        await runner.execute(claimed)
        [run] = await self.ask(jobs.list_runs(name, 1))
        return worded(run, "detail")

    def simulate(self, start, end, play=lambda claim: RunResult(RunStatus.OK)):
        """The claims made while the clock goes from `start` to `end`. Runs take no time, and end as `play` says."""
        now, claims = start, []
        while now is not None and now < end:
            due = list(self.scheduler.claim_due(now))
            for claimed in due:
                results.finish(claimed, play(claimed), now)
                claimed.lock.release()
            claims += due
            now = now if due else self.scheduler.next_start
        return claims

    def starts(self, start, end, play=lambda claim: RunResult(RunStatus.OK)):
        return [claim.run.started_at for claim in self.simulate(start, end, play)]

    def status(self, now, name="job"):
        return worded(
            overview.job_status(self.context, overview.find(self.context, name), Holds(self.context, now)), "note"
        )

    def alerts(self):
        """Those since the last call."""
        return [worded(alert, "headline", "detail", "quote") for alert in deliveries.collect(self.context.db)]
