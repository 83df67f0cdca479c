"""Requests to start an agent in a project's folder, and the watcher's replies."""

from dataclasses import dataclass

from msgspec import Struct

from watcher.common.phrases import Text
from watcher.store.database import Database
from watcher.store.records import from_json, to_json


@dataclass(frozen=True)
class NewAgent:
    project: str
    prompt: str
    """Vetted, or empty."""
    source: str
    wants_answer: bool | None


@dataclass(frozen=True)
class Reopening:
    agent_id: int
    incident: int | None


@dataclass(frozen=True)
class Request:
    at: float
    wanted: NewAgent | Reopening


class _ForNewAgent(Struct):
    at: float
    wanted: NewAgent


class _ForReopening(Struct):
    at: float
    wanted: Reopening


@dataclass(frozen=True)
class Reply:
    agent_id: int | None = None
    """None if nothing was started."""
    refusal: Text = ""
    prompt_id: int | None = None
    reopened: bool = False
    """It was told to reopen the conversation that it had."""
    conversation_id: str = ""
    """That conversation's, if known."""


def add(db: Database, socket: str, request: Request) -> int:
    row = (socket, request.at, to_json(request))
    return int(db.execute("INSERT INTO starts (socket, at, request) VALUES (?, ?, ?)", row).lastrowid or 0)


def waiting(db: Database, socket: str) -> dict[int, Request]:
    """By number, oldest first."""
    rows = db.execute("SELECT id, request FROM starts WHERE socket = ? AND request NOT NULL ORDER BY id", (socket,))
    return {number: request for number, stored in rows if (request := _request_from(stored))}


def _request_from(stored: str) -> Request | None:
    """Only its fields say which kind it is."""
    found = from_json(_ForNewAgent, stored) or from_json(_ForReopening, stored)
    return Request(found.at, found.wanted) if found else None


def take(db: Database, number: int) -> bool:
    """For the watcher to act on, or for its sender to withdraw. False if the other has it already."""
    return db.execute("UPDATE starts SET request = NULL WHERE id = ? AND request NOT NULL", (number,)).rowcount == 1


def answer(db: Database, number: int, reply: Reply) -> None:
    db.execute("UPDATE starts SET reply = ? WHERE id = ?", (to_json(reply), number))


def reply_to(db: Database, number: int) -> Reply | None:
    row = db.execute("SELECT reply FROM starts WHERE id = ? AND reply NOT NULL", (number,)).fetchone()
    return from_json(Reply, row[0]) if row else None


def prune(db: Database, before: float) -> None:
    db.execute("DELETE FROM starts WHERE at < ?", (before,))
