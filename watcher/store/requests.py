"""What front ends ask of the watcher, and its replies."""

from watcher.policy.actions import Reply
from watcher.policy.asks import Ask, Request
from watcher.store.database import Database
from watcher.store.records import text_from_json, to_json


def add(
    db: Database,
    agent_id: int,
    ask: Ask,
    now: float,
    incident: int | None,
    text: str = "",
    *,
    wants_answer: bool = False,
) -> int:
    query = "INSERT INTO requests (agent_id, ask, at, incident, text, wants_answer) VALUES (?, ?, ?, ?, ?, ?)"
    return int(db.execute(query, (agent_id, ask, now, incident, text, wants_answer)).lastrowid or 0)


def waiting(db: Database, of_agent: int | None = None) -> dict[int, list[Request]]:
    """By agent, oldest first."""
    found: dict[int, list[Request]] = {}
    query = """SELECT agent_id, id, ask, at, incident, text, wants_answer FROM requests
               WHERE NOT taken AND agent_id = coalesce(?, agent_id) ORDER BY id"""
    for agent_id, request_id, ask, at, incident, text, wants_answer in db.execute(query, (of_agent,)):
        if ask in tuple(Ask):
            found.setdefault(agent_id, []).append(Request(request_id, Ask(ask), at, incident, text, bool(wants_answer)))
    return found


def take(db: Database, request_id: int) -> bool:
    """Marks it as no longer waiting. False if it was taken already."""
    return db.execute("UPDATE requests SET taken = 1 WHERE id = ? AND NOT taken", (request_id,)).rowcount == 1


def answer(db: Database, reply: Reply) -> None:
    row = (reply.done, to_json(reply.text), reply.request_id)
    db.execute("UPDATE requests SET done = ?, reply = ? WHERE id = ?", row)


def reply_to(db: Database, request_id: int) -> Reply | None:
    row = db.execute("SELECT done, reply FROM requests WHERE id = ? AND reply IS NOT NULL", (request_id,)).fetchone()
    return Reply(request_id, bool(row[0]), text_from_json(row[1])) if row else None


def prune(db: Database, before: float) -> None:
    db.execute("DELETE FROM requests WHERE taken AND at < ?", (before,))
