"""What each feature costs on a small input and on a large one, through the CLI, the bot and a link, in ms of CPU.

python -m benchmarks.large [transcripts agents cards jobs host idle]
"""

import argparse
import json
import os
import resource
import subprocess
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from functools import partial

import pytest
import tomlkit

from benchmarks.backlog import Project
from benchmarks.cost import own_cpu_of
from benchmarks.farm import PANESITTER, Farm, farm
from tests.detectors.samples import capture, codex_screen
from tests.records.files import append, call, prompt, said, stamped
from tests.support.machines import Machine, install_ssh
from tests.support.waiting import until
from watcher.backlog import store as cards
from watcher.backlog.cards import CardState
from watcher.common import paths
from watcher.context import open_context
from watcher.jobs import store as jobs
from watcher.store import deliveries, prompts, statuses
from watcher.store.database import transaction

MB = 2**20
_PATIENCE = 90
_WORDS = "The parser now handles empty input, and a test covers the change.\n"


class Table:
    """A figure is the CPU time of our commands and of the processes in `serving`, such as the watcher."""

    def __init__(self):
        self.serving = []
        self._rows = defaultdict(list)

    def _used(self):
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) + sum(map(own_cpu_of, self.serving))

    def settle(self):
        """Until what came before costs no more."""

        def is_quiet():
            before = self._used()
            time.sleep(0.3)
            return self._used() - before < 0.003

        until(is_quiet, _PATIENCE)

    def add(self, name, seconds):
        self._rows[name].append(f"{seconds * 1000:,.{2 if seconds < 0.005 else 0}f}")

    @contextmanager
    def row(self, name, per=1):
        self.settle()
        before = self._used()
        yield
        self.add(name, (self._used() - before) / per)

    def idle(self, name, seconds):
        with self.row(name, per=seconds):
            time.sleep(seconds)

    def command(self, *arguments, name=None, **options):
        with self.row(name or f"`{' '.join(arguments)}`"):
            subprocess.run([PANESITTER, *arguments], stdout=subprocess.DEVNULL, check=True, **options)

    def ask(self, telegram, text, name=None):
        with self.row(name or f"`{text.split()[0]}`"):
            answer = telegram.answer_to(telegram.say(text), _PATIENCE)
            self.settle()  # more messages may follow
        return answer

    @contextmanager
    def watcher(self, panes, ready=lambda: True):
        with panes.watcher() as watcher:
            until(lambda: panes.telegram.commands and ready(), _PATIENCE)
            self.serving = [watcher.pid]
            time.sleep(2)  # a new agent is looked at again after a second
            self.settle()
            self.add("The watcher's start and first look", own_cpu_of(watcher.pid))
            yield watcher
            self.serving = []

    def show(self, *headings):
        print(f"| {' | '.join(headings)} |\n|" + "---|" * len(headings))
        for name, figures in self._rows.items():
            print(f"| {' | '.join([name, *figures])} |")
        print(flush=True)


def configure(**tables):
    file = paths.config_file()
    file.write_text(tomlkit.dumps(tomlkit.loads(file.read_text()).unwrap() | tables))


def agents_seen():
    with open_context() as context:
        return statuses.list_agents(context.db)


def draw(tty, screen):
    with os.fdopen(os.open(tty, os.O_WRONLY | os.O_NOCTTY), "w") as opened:
        opened.write("\x1b[H\x1b[2J" + screen.rstrip("\n"))


def fill(file, records, size):
    chunk = "".join(f"{json.dumps(record)}\n" for record in records)
    with file.open("a") as opened:
        opened.writelines([chunk] * max(size // len(chunk), 1))


def transcripts(table):
    """Each ends in a short answer. Long lines are a tool's results of 10 MB, of which one follows that answer."""
    for size, line in ((0, 2000), (100 * MB, 2000), (100 * MB, 10 * MB)):
        with farm(2) as panes:
            now, output = time.time() - 60, _WORDS * (line // len(_WORDS))
            result = prompt([{"type": "tool_result", "tool_use_id": "toolu_1", "content": output}], now + 2)
            work = [call("Bash", {"command": "pytest"}, at=now + 1), result]
            for records in panes.records.values():
                fill(records.transcript, work, size)
                records.holds(prompt("fix the parser", now + 3), said(_WORDS, at=now + 4, id="answer"))
            pane, records = [*panes.records.items()][1]
            records.holds(prompt("plan it", now + 5), result, call("ExitPlanMode", {"plan": _WORDS}, "plan", now + 9))
            records.is_("waiting", "permission prompt", now + 9)
            draw(panes.ttys[pane], capture("claude_plan_approval"))
            _codex(panes, output, size, now)
            with table.watcher(panes, lambda: len(agents_seen()) == 3):
                table.command("last", "agent0", name="`last`")
                table.command("last", "agent1", name="`last`, behind a tool's result")
                table.command("last", "codex", name="`last`, Codex")
                table.ask(panes.telegram, "/last agent0")
                table.ask(panes.telegram, "/plan agent1")
                table.command("quota")
                table.command("report")
    table.show("Transcripts", "4 KB", "100 MB", "100 MB, in lines of 10 MB")


def _codex(panes, output, size, now):
    def event(kind, after, **payload):
        return stamped(now + after, type="event_msg", payload={"type": kind, **payload})

    home = panes.lab.home
    file = home / f".codex/sessions/{time.strftime('%Y/%m/%d')}/rollout-1.jsonl"
    append(file, stamped(now, type="session_meta", payload=stamped(now, id="one", cwd=str(home), source="cli")))
    window = {"used_percent": 40.0, "window_minutes": 300, "resets_at": int(now) + 3600}
    counted = event("token_count", 2, rate_limits={"primary": window})
    result = {"type": "function_call_output", "call_id": "1", "output": output}
    fill(file, [stamped(now + 1, type="response_item", payload=result), counted], size)
    append(
        file, event("user_message", 3, message="fix the parser"), event("task_complete", 4, last_agent_message="Done")
    )
    (home / "codex").symlink_to("/bin/cat")
    tty = panes.lab.tmux("new-session", "-dP", "-F", "#{pane_tty}", "-s", "codex", "-c", home, home / "codex", "-")
    draw(tty.strip(), codex_screen("› fix the parser\n\n• Done"))


def agents(table):
    """Then 20 of them are given a full queue each, and at last all meet one limit."""
    for count in (5, 500):
        with farm(count) as panes, table.watcher(panes, lambda count=count: len(agents_seen()) == count):
            bot, ask = panes.telegram, partial(table.ask, panes.telegram)
            table.command("status")
            ask("/status")
            question = ask("/screen", "`/screen`, which asks which agent")
            with table.row("Its button"):
                bot.choose(question, "agent0")
            for pane in [*panes.ttys][:20]:
                panes.paint(pane, "working")
            until(lambda: sum(each.state == "working" for each in agents_seen()) == min(len(panes.ttys), 20))
            table.command("send", "agent1", "go on", name="`send`")
            ask("/send agent0 go on")
            _fill_queues(count * 2)
            table.command("queue", "list", name="`queue list`, two prompts for each agent")
            ask("/queue")
            with table.row("One limit for all, to the last alert"):
                for pane in panes.ttys:
                    panes.paint(pane, "limited")
                until(lambda: all(each.state == "limited" for each in agents_seen()) and _all_told(), _PATIENCE)
            question = bot.ask("/pause")
            with table.row("`/pause`, for all of them"):
                bot.press(question, [*question["buttons"]][-1])
                bot.answer_to(bot.say("/mute"), _PATIENCE)  # it waits its turn
    table.show("Agents", "5", "500")


def _fill_queues(count):
    working = [each for each in agents_seen() if each.state == "working"]
    with open_context() as context, transaction(context.db):
        for number in range(count):
            prompts.add(context.db, working[number % len(working)].id, _WORDS * 3, "cli", time.time())


def _all_told():
    with open_context() as context:
        return all(each.handled for each in deliveries.live(context.db, agents_seen()[0].socket))


def board(table):
    """Only the last 20 cards are left to do, in the same small repository."""
    for count in (20, 1000):
        with farm(1) as panes:
            (home := panes.lab.home / "project").mkdir()
            project = Project(home, count, files=count)
            options = {"cwd": project.folder, "env": os.environ | {"CLAUDE_COMMAND": str(home / "claude")}}
            run = partial(subprocess.run, [PANESITTER, "backlog", "run", "../tasks.md"], capture_output=True, **options)
            run(env=os.environ | {"CLAUDE_COMMAND": "false"})  # it stores the cards, and gives up
            _land_all_but(20)
            with table.row("`backlog run`, for each card", per=20):
                run(check=True)
            with table.row("`backlog run`, with all landed"):
                run(check=True)
            table.command("backlog", "list", **options)
            with table.watcher(panes):
                panes.telegram.ask("/backlog 1")  # its code is imported
                table.ask(panes.telegram, "/backlog")
    table.show("Cards", "20", "1,000")


def _land_all_but(count):
    with open_context() as context, transaction(context.db):
        for number, card in enumerate(reversed(cards.cards(context.db, 1))):
            for state in (CardState.FIXING, CardState.VERIFYING, CardState.LANDING, CardState.LANDED):
                card.become(state if number >= count else CardState.WAITING)
            cards.save_card(context.db, card)


def _jobs(count):
    when = ("every 6 hours", "every 3 days")
    return [{"name": f"job{number}", "when": when[number % 2], "prompt": _WORDS} for number in range(count)]


def schedules(table):
    """Each job has 50 runs, and there are 50 agents."""
    for count in (3, 300):
        with farm(50) as panes:
            configure(jobs=_jobs(count))
            with open_context() as context, transaction(context.db):
                for number in range(count * 50):
                    at = time.time() - (count * 50 - number) * 40
                    jobs.add_run(context.db, jobs.Run(f"job{number % count}", at, False, 0, jobs.RunStatus.OK, at, 900))
            with table.watcher(panes, lambda: len(agents_seen()) == 50):
                table.command("jobs", "list")
                table.command("jobs", "history")
                table.idle("The watcher, for each idle second", 20)
    table.show("Jobs", "3", "300")


@contextmanager
def linked(count):
    """A hub with one agent, and a host with that many."""
    with farm(1) as hub, ExitStack() as cleanup, pytest.MonkeyPatch.context() as patch:
        install_ssh(hub.lab.home, patch)
        host = Machine(hub.lab.home / "far", cleanup)
        with host.here():
            there = Farm(host, count, hub.telegram)
            paths.config_file().write_text("")
            output = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            watcher = cleanup.enter_context(subprocess.Popen([PANESITTER, "watch"], **output))
            cleanup.callback(watcher.terminate)
            until(lambda: len(agents_seen()) == count, _PATIENCE)
        configure(hosts=[host.entry])
        yield hub, host, there


def _mirrored(state="%"):
    with open_context() as context:
        return context.db.execute("SELECT count(*) FROM host_agents WHERE state LIKE ?", (state,)).fetchone()[0]


def host(table):
    """The figures take in the hub's watcher and the host's `panesitter link`."""
    for count in (5, 500):
        with linked(count) as (hub, far, there), table.watcher(hub, lambda count=count: _mirrored() == count):
            table.serving.append(link := far.link_processes()[-1].pid)
            table.add("The link's start and first listing", own_cpu_of(link))
            with table.row("One agent's change, to the hub's copy", per=5):
                for number, pane in enumerate([*there.ttys][:5], 1):
                    there.paint(pane, "working")
                    until(lambda number=number: _mirrored("working") == number)
            table.command("status")
            table.command("send", "far/agent1", "go on", name="`send`")
            table.ask(hub.telegram, "/screen far/agent1")
            table.ask(hub.telegram, "/queue")
            records = [*there.records.values()][-1]
            fill(records.transcript, [said(_WORDS, at=time.time(), stop_reason="tool_use")], 100 * MB * (count > 5))
            records.holds(prompt("fix the parser", time.time()), said(_WORDS, at=time.time(), id="answer"))
            table.command("last", f"far/{[*there.ttys][-1]}", name="`last`, with a transcript of 4 KB or 100 MB")
            table.idle("Each idle second", 20)
    table.show("Agents on a host", "5", "500")


def idle(table):
    """With 50 agents and Telegram. A minute takes in the bot's long poll and the watcher's sign of life."""
    with farm(50) as panes, table.watcher(panes, lambda: len(agents_seen()) == 50):
        table.idle("Each idle second", 60)
        (home := panes.lab.home / "project").mkdir()
        backlog = {"name": "app", "cwd": str(Project(home, 1, files=1).folder), "when": "every 3 days"}
        configure(jobs=_jobs(3), backlogs=[backlog], report={"daily_at": "00:00"})
        panes.telegram.ask("/mute 2h")
        panes.paint(next(iter(panes.ttys)), "limited")
        until(lambda: agents_seen()[0].state == "limited" and not _all_told())
        with subprocess.Popen([PANESITTER, "wait", "agent0"], stderr=subprocess.DEVNULL) as waiting:
            time.sleep(12)  # the schedules are planned
            before = own_cpu_of(waiting.pid)
            table.idle("The same with three jobs, a scheduled backlog, a daily report and a muted alert", 60)
            table.add("Each second of `wait`, through a limit", (own_cpu_of(waiting.pid) - before) / 60)
            assert waiting.poll() is None
            waiting.terminate()
    table.show("Agents", "50")


PARTS = {"transcripts": transcripts, "agents": agents, "cards": board, "jobs": schedules, "host": host, "idle": idle}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    for part in parser.parse_args().parts:
        PARTS[part](Table())
