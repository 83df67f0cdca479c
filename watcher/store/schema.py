"""The state's schema. `PRAGMA user_version` counts the migrations applied; a released one is never changed."""

from collections.abc import Callable

from watcher.store import migration_3
from watcher.store.database import Database

_VERSION_1 = """
CREATE TABLE agents (
    id INTEGER PRIMARY KEY,
    socket TEXT NOT NULL,
    watched INTEGER NOT NULL,
    state TEXT NOT NULL,  -- this and the next two repeat the record, for the status line
    needs_user INTEGER NOT NULL,
    due_at REAL,
    record TEXT NOT NULL
);
CREATE TABLE prompts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    agent_id INTEGER NOT NULL,
    text TEXT NOT NULL,
    source TEXT NOT NULL,
    added_at REAL NOT NULL,
    rush_until REAL NOT NULL,
    expires INTEGER NOT NULL,
    wants_answer INTEGER,
    status TEXT NOT NULL,
    answer TEXT NOT NULL DEFAULT ''
);
CREATE INDEX prompts_by_status ON prompts (status);
CREATE TABLE requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    agent_id INTEGER NOT NULL,
    ask TEXT NOT NULL,
    at REAL NOT NULL,
    episode INTEGER,
    taken INTEGER NOT NULL DEFAULT 0,
    done INTEGER,
    reply TEXT
);
CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    agent_id INTEGER NOT NULL,
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    kind TEXT NOT NULL,
    detail TEXT NOT NULL,
    seconds REAL,
    reset_at REAL
);
CREATE INDEX events_by_time ON events (at);
CREATE TABLE parcels (
    id TEXT PRIMARY KEY,
    socket TEXT NOT NULL,
    destination TEXT NOT NULL,
    posted_at REAL NOT NULL,
    live INTEGER NOT NULL,
    receipt TEXT,
    parcel TEXT NOT NULL
);
CREATE TABLE drop_box (id INTEGER PRIMARY KEY AUTOINCREMENT, alert TEXT NOT NULL);
CREATE TABLE mutes (session TEXT PRIMARY KEY, until REAL NOT NULL);
CREATE TABLE watchers (
    socket TEXT PRIMARY KEY,
    pid INTEGER,
    version TEXT NOT NULL,
    swept_at REAL NOT NULL,
    overdue_after REAL NOT NULL
);
CREATE TABLE problems (socket TEXT NOT NULL, name TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (socket, name));
CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE jobs (name TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE job_runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    job TEXT NOT NULL,
    started_at REAL NOT NULL,
    status TEXT NOT NULL,  -- this and the two before repeat the record, for look-ups
    record TEXT NOT NULL,
    answer TEXT NOT NULL DEFAULT ''
);
CREATE INDEX job_runs_by_status ON job_runs (status);
CREATE INDEX job_runs_by_job ON job_runs (job);
"""

# A prompt in doubt now holds its queue. Those of version 1 had left it, and their owners were told so.
_VERSION_2 = "UPDATE prompts SET status = 'removed' WHERE status = 'unsure'"

# Agents have names. History keeps them, and one agent of a session can be muted. The quota and backlogs are kept.
_VERSION_4 = """
CREATE TABLE starts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    socket TEXT NOT NULL,
    at REAL NOT NULL,
    request TEXT,  -- NULL once it is taken
    reply TEXT
);
ALTER TABLE events ADD COLUMN name TEXT NOT NULL DEFAULT '';
UPDATE events SET name = session;
CREATE INDEX events_by_kind ON events (kind, agent_id, at);
ALTER TABLE prompts ADD COLUMN uses_reserve INTEGER NOT NULL DEFAULT 0;
ALTER TABLE requests ADD COLUMN text TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN wants_answer INTEGER NOT NULL DEFAULT 0;
CREATE TABLE usage (
    agent TEXT NOT NULL,
    account TEXT NOT NULL,
    name TEXT NOT NULL,
    used_percent REAL,
    resets_at REAL NOT NULL,
    source TEXT NOT NULL,
    at REAL NOT NULL,
    UNIQUE (agent, account, name, used_percent, resets_at, source)
);
CREATE TABLE usage_told (subject TEXT NOT NULL, resets_at REAL NOT NULL, level INTEGER NOT NULL);
CREATE TABLE boards (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    repository TEXT NOT NULL,
    branch TEXT NOT NULL,
    stop_wanted INTEGER NOT NULL DEFAULT 0,
    record TEXT NOT NULL,
    UNIQUE (repository, branch)
);
CREATE TABLE cards (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    board INTEGER NOT NULL,
    state TEXT NOT NULL,  -- this and the next repeat the record, for look-ups
    changed_at REAL NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX cards_by_board ON cards (board, state);
CREATE TABLE backlog_plans (name TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE agent_mutes (agent_id INTEGER PRIMARY KEY, until REAL NOT NULL)
"""

# A hub keeps a copy of its hosts' agents, and a host keeps its alerts for its hubs.
_VERSION_5 = """
CREATE TABLE hosts (
    name TEXT PRIMARY KEY,
    hub_pid INTEGER,  -- this and the next repeat the record, for the status line
    linked INTEGER NOT NULL,
    record TEXT NOT NULL
);
CREATE TABLE host_agents (
    host TEXT NOT NULL,
    id INTEGER NOT NULL,
    state TEXT NOT NULL,  -- this and the next two repeat the record, for the status line
    needs_user INTEGER NOT NULL,
    due_at REAL,
    record TEXT NOT NULL,
    queue TEXT NOT NULL,
    PRIMARY KEY (id, host)
);
CREATE TABLE host_alerts (id TEXT PRIMARY KEY, host TEXT NOT NULL, at REAL NOT NULL);
CREATE INDEX host_alerts_by_time ON host_alerts (host, at);
CREATE TABLE hubs (id TEXT PRIMARY KEY, seen_at REAL NOT NULL);
CREATE TABLE hub_alerts (
    id TEXT PRIMARY KEY,
    hub TEXT NOT NULL,
    at REAL NOT NULL,  -- this and the next repeat the record, for look-ups
    cause TEXT NOT NULL,
    record TEXT NOT NULL,
    outcome TEXT,
    taken INTEGER NOT NULL
)
"""

# A long history is read quickly. Changes of state become marks, with running totals, and the rest gets indexes.
_MARKS = """
CREATE TABLE marks (
    agent_id INTEGER NOT NULL,
    at REAL NOT NULL,
    state TEXT NOT NULL,
    working REAL NOT NULL,  -- this and the rest are the seconds spent so before it
    limited REAL NOT NULL,
    failed REAL NOT NULL,
    waiting REAL NOT NULL,
    idle REAL NOT NULL,
    unknown REAL NOT NULL,
    unwatched REAL NOT NULL,
    PRIMARY KEY (agent_id, at)
) WITHOUT ROWID;
CREATE TABLE subjects (
    agent_id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    changed_at REAL NOT NULL
)
"""
_VERSION_6 = """
DROP INDEX events_by_time;
DROP INDEX events_by_kind;
DELETE FROM events WHERE kind = 'state';
CREATE INDEX events_by_time ON events (at);
CREATE INDEX events_by_kind ON events (kind, agent_id, at);
CREATE INDEX events_by_agent ON events (agent_id, at);
CREATE INDEX events_by_session ON events (session, at);
CREATE INDEX deliveries_by_receipt ON deliveries (destination, receipt);
CREATE INDEX deliveries_by_time ON deliveries (posted_at);
CREATE INDEX prompts_by_time ON prompts (added_at)
"""


def _make_marks(db: Database) -> None:
    from watcher.store.migration_6 import make_marks  # the status line opens the state too, and must start fast

    make_marks(db)


MIGRATIONS: tuple[str | tuple[str | Callable[[Database], None], ...], ...] = (
    _VERSION_1,
    _VERSION_2,
    migration_3.STATEMENTS,
    _VERSION_4,
    _VERSION_5,
    (_MARKS, _make_marks, _VERSION_6),
)
