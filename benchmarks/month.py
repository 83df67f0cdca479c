"""A month's state, as schema 5 held it, so that opening it also tries the migration.

Each agent finishes 50 turns a day, and begins a new conversation every 10 days. One turn in 10 was queued. One
in 25 meets a limit and one in 25 a dialog, with their alerts. For every 10 agents there is a job with 200 runs.
A board has 1,000 cards.
"""

import os
import sqlite3
import time
from contextlib import closing

from detectors import State
from watcher import __version__
from watcher.backlog import store as boards
from watcher.backlog.cards import Card, CardState, Task
from watcher.common import paths
from watcher.common.phrases import phrase
from watcher.common.times import DAY
from watcher.jobs import store as jobs
from watcher.policy.actions import Alert, Event
from watcher.policy.memory import Memory
from watcher.store import agents, deliveries, migration_3, watchers
from watcher.store.records import to_json
from watcher.store.schema import MIGRATIONS

TURNS = 30 * 50
_APART = DAY / 50
_FINISHED = phrase("history.finished", prompt="Tidy the billing code " * 2, answer="It is done. " * 5)
_LINES = (
    # One turn in so many has it, and how long after its start. Then the kind, the detail and the seconds.
    (10, 0, "keys", 'submit "Tidy the billing code": a prompt from cli', None),
    (1, 0, "state", "working", None),
    (25, 20, "limit", "You've hit your 5-hour limit", None),
    (25, 20, "state", "limited", None),
    (25, 620, "resumed", "after the reset", 600),
    (25, 620, "state", "working", None),
    (25, 700, "input", "asks for permission", None),
    (25, 700, "state", "waiting", None),
    (25, 800, "state", "working", None),
    (1, 900, "state", "idle", None),
    (1, 902, "finished", _FINISHED, 900),
    (TURNS // 3, 1000, "state", "gone", None),
)


def _fill_history(db, count, start):
    db.execute("CREATE TEMP TABLE turns (turn, agent, id, at)")
    db.executemany(
        "INSERT INTO turns VALUES (?, ?, ?, ?)",
        (
            (turn + 1, agent, agent * 3 + turn * 3 // TURNS, start + turn * _APART + agent * 0.37)
            for turn in range(TURNS)
            for agent in range(count)
        ),
    )
    db.execute("CREATE TEMP TABLE lines (every, after, kind, detail, phrase, seconds)")
    for every, after, kind, detail, seconds in _LINES:
        words = (detail, None) if isinstance(detail, str) else ("", to_json(detail))
        db.execute("INSERT INTO lines VALUES (?, ?, ?, ?, ?, ?)", (every, after, kind, *words, seconds))
    db.execute(
        f"""INSERT INTO events (at, agent_id, session, name, agent, kind, detail, phrase, seconds)
        SELECT at + after, id, 'agent' || agent, 'agent' || agent, 'claude', kind, detail, phrase, seconds
        FROM turns CROSS JOIN lines WHERE CASE detail WHEN 'gone' THEN turn % every = 0 AND turn < {TURNS}
        ELSE (turn + agent) % every = 0 END"""
    )
    db.execute(
        """INSERT INTO prompts SELECT NULL, id, 'Tidy the billing code', 'cli', at, 0, 0, NULL, 'finished', ?, 0
        FROM turns WHERE (turn + agent) % 10 = 0""",
        ("It is done. " * 20,),
    )
    alert = Alert(Event.LIMIT, "hit a usage limit", "You've hit your 5-hour limit", name="agent", at=start)
    db.execute(
        """INSERT INTO deliveries SELECT 'd' || rowid, 'socket', 'telegram', at, 0, rowid, ?
        FROM turns WHERE (turn + agent) % 25 < 3""",
        (to_json(deliveries.Delivery("telegram", alert, handled=True)),),
    )


def _fill_work(db, count, start):
    config = ""
    for job in range(count // 10):
        config += (
            f'\n[[jobs]]\nname = "job{job}"\nwhen = "every day at 9am"\nprompt = "Look around."\nenabled = false\n'
        )
        for at in range(int(start), int(start + 30 * DAY), 30 * DAY // jobs.RUNS_PER_JOB):
            run = jobs.Run(f"job{job}", at, status=jobs.RunStatus.OK, ended_at=at + 60, tokens=9000)
            jobs.add_run(db, run)
            jobs.save_run(db, run, "Nothing is amiss. " * 50)
    paths.config_file().parent.mkdir(parents=True, exist_ok=True)
    with paths.config_file().open("a") as file:
        file.write(config)
    board = boards.add_board(db, boards.Board("/repository", "work", "repository"))
    for number in range(1000):
        state = CardState.PARKED if number % 50 == 0 else CardState.LANDED if number < 700 else CardState.WAITING
        task = Task(f"Tidy part {number} of the billing code", "Tidy it. " * 30)
        changed_at = start + number * 30 * DAY / 1000
        boards.add_card(db, Card(board.id, str(number), task, state=state, changed_at=changed_at))


def build(count):
    """The agents count as watched for as long as this process runs."""
    now = time.time()
    paths.private_folder(paths.state_folder())
    with closing(sqlite3.connect(paths.state_file(), isolation_level=None)) as db:
        migration_3.add_functions(db)
        db.executescript(f"PRAGMA journal_mode = OFF; {';'.join(MIGRATIONS[:5])}; PRAGMA user_version = 5; BEGIN")
        _fill_history(db, count, now - 30 * DAY)
        _fill_work(db, count, now - 30 * DAY)
        for number in range(count):
            memory = Memory(state=State.IDLE, since=now - 4000)
            place = "socket", f"{os.getpid()}/{int(now)}", f"%{number}", f"agent{number}"
            agents.save(db, agents.Agent(*place, "claude", memory=memory, id=number * 3 + 2))
        db.commit()
        db.execute("PRAGMA journal_mode = WAL")


def seem_watched(db):
    watchers.beat(db, watchers.Heartbeat("socket", os.getpid(), __version__, time.time(), 600))
