"""Schema 2 to 3: an agent's memory is in parts, a stop has a phase, and what is said is stored as a phrase.

Sentences that are stored already stay as they are: a plain string is shown word for word.
"""

import json
import sqlite3
from collections.abc import Callable
from functools import partial
from typing import Any

Record = dict[str, Any]

STATEMENTS = """
ALTER TABLE parcels RENAME TO deliveries;
ALTER TABLE deliveries RENAME COLUMN parcel TO record;
ALTER TABLE drop_box RENAME COLUMN alert TO record;
ALTER TABLE requests RENAME COLUMN episode TO incident;
ALTER TABLE events ADD COLUMN phrase TEXT;
CREATE TABLE unreadable (at REAL NOT NULL, source TEXT NOT NULL, record BLOB);
UPDATE agents SET record = agent_3(CAST(record AS BLOB));
UPDATE deliveries SET record = delivery_3(CAST(record AS BLOB));
UPDATE drop_box SET record = alert_3(CAST(record AS BLOB));
DELETE FROM requests WHERE taken;
UPDATE problems SET text = json_quote(text)
"""
# For each part of the memory, its fields' new names and their old ones.
_PARTS = {
    "resumes": {
        "at": "resumed_at",
        "reset_at": "resumed_for",
        "kind": "resumed_from",
        "attempts": "resumed_attempts",
        "limits_at": "limits_resumed_at",
    },
    "keys": {"keystroke": "stroke", "failures": "misfires", "failed_at": "misfired_at"}
    | {name: name for name in ("escaped_at", "escaping", "escape_request")},
    "turns": {"current": "turn", "last_answer": "last_answer", "queue_held_through": "queue_held_through"},
    "process": {
        name: name for name in ("came_up", "left_work", "crashed_run", "restarts", "restarted_at", "restarting")
    },
}
# How a hold's reason began, and its code. With these, a hold that was alerted is not alerted again.
_REASONS = {
    "you cancelled": "hold.cancelled",
    "it had stood still": "hold.abandoned",
    "it has had all": "hold.capped",
    "you said not": "hold.declined",
    "it is still stopped": "hold.gave_up",
    "it was told": "hold.unverified",
    "it is paused": "reason.paused",
    "only you can": "reason.limit_menu",
    "Escape does not": "reason.escape_fails",
    "text could not": "reason.cannot_submit",
    "a turn was": "reason.queue_overtaken",
    "a dialog": "blocker.dialog",
    "the limit menu": "blocker.limit_menu",
    "the agent is working": "blocker.busy",
    "there is a draft": "blocker.draft",
    "the text in": "blocker.maybe_draft",
    "a panel": "blocker.panel",
    "the input box": "blocker.other_box",
    "a background": "blocker.background_agent",
    "the screen cannot": "blocker.unreadable",
    "the agent is not reading": "obstacle.input_unread",
    "the pane is in copy": "obstacle.copy_mode",
    "the pane's input": "obstacle.input_off",
}


def add_functions(db: sqlite3.Connection) -> None:
    for name, change in (("agent_3", _agent), ("delivery_3", _delivery), ("alert_3", _with_incident)):
        db.create_function(name, 1, partial(_rewritten, change))


def _rewritten(change: Callable[[Record], None], stored: bytes) -> str | bytes:
    """A record that cannot be read is left as it is, for the watcher to set aside."""
    try:
        change(record := json.loads(stored))
    except (ValueError, LookupError, TypeError, AttributeError):
        return stored
    return json.dumps(record)


def _with_incident(record: Record) -> None:
    record["incident"] = record.pop("episode", None)


def _delivery(delivery: Record) -> None:
    _with_incident(delivery["alert"])


def _agent(agent: Record) -> None:
    memory = agent["memory"]
    for part, names in _PARTS.items():
        memory[part] = {new: memory.pop(old) for new, old in names.items() if old in memory}
    memory["incidents"], memory["attention"] = memory.pop("episodes", 0), memory.pop("concern", None)
    if attention := memory["attention"]:
        _with_incident(attention)
        attention["key"] = _key(attention["key"])
    if stop := memory.get("stop"):
        _with_incident(stop)
        verifying, stop["forced_at"] = stop.pop("verifying", False), stop.get("forced_at") or 0
        waits = "held" if stop.get("hold") else "waiting"
        stop["phase"] = "verifying" if verifying else "forced" if stop["forced_at"] else waits


def _key(key: str) -> str:
    kind, _, reason = key.partition(" ")
    code = next((code for start, code in _REASONS.items() if reason.startswith(start)), None)
    if code is None:
        return key
    return f"held {code} {reason.split()[-1]}" if kind == "held" else f"{kind} {code}"
