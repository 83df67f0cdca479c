"""The backlog's two tables: boards, each with its latest run, and their cards. An unreadable record is skipped."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from watcher.backlog.cards import Card, CardState
from watcher.common.phrases import Text
from watcher.store.database import Database, transaction
from watcher.store.records import RECORD, from_json, to_json
from watcher.work.children import ChildId, is_alive


@dataclass
class RunRecord:
    started_at: float
    owner: ChildId
    """The panesitter process that runs it."""
    file: str = ""
    ended_at: float | None = None
    wave: int = 0
    tokens: int = 0
    hold: Text = ""
    """A sentence that says why no agent may start now."""
    pauses_told: dict[str, float] = field(default_factory=dict)
    """The end that an alert gave for each kind of pause, since an agent last answered."""
    ending: Text = ""
    """A sentence that says why it ends, or has ended, before the board is done."""
    audit: Text = ""
    """A sentence on an audit that failed."""
    push: Text = ""
    """A sentence on the latest push."""
    push_failed: bool = False
    children: dict[int, ChildId] = field(default_factory=dict)
    """The latest process started for each card, and under 0 for the run itself."""
    stored_tip: str = ""
    """What it has left the branch at. Empty if there is no such branch yet."""
    watcher_owes: bool = False
    """It is a scheduled one that has not come to its end. If it is cut off, the watcher carries it on."""

    @property
    def is_under_way(self) -> bool:
        return self.ended_at is None and is_alive(self.owner)


@dataclass
class Board:
    """The cards that land on one branch of one repository. Only the holder of its lock saves it."""

    repository: str
    branch: str
    name: str
    base: str = "HEAD"
    """The commit that its latest run took as the base."""
    verify: tuple[str, ...] = ()
    """The gates that were last given on the command line."""
    run: RunRecord | None = None
    id: int = 0

    @property
    def is_running(self) -> bool:
        return bool(self.run and self.run.is_under_way)


def boards(db: Database) -> list[Board]:
    """The one that ran last is first."""
    rows = db.execute(f"SELECT id, repository, branch, {RECORD} FROM boards ORDER BY id DESC")
    # A board whose record is damaged still has its cards.
    found = [
        replace(from_json(Board, record) or Board(repository, branch, branch), id=number)
        for number, repository, branch, record in rows
    ]
    return sorted(found, key=lambda board: -board.run.started_at if board.run else 0)


def get_board(db: Database, board_id: int) -> Board:
    return next(board for board in boards(db) if board.id == board_id)


def add_board(db: Database, board: Board) -> Board:
    """Returns the stored one, which may have been there before."""
    place = (board.repository, board.branch)
    db.execute("INSERT OR IGNORE INTO boards VALUES (NULL, ?, ?, 0, ?)", (*place, to_json(board)))
    return next(each for each in boards(db) if (each.repository, each.branch) == place)


def save_board(db: Database, board: Board) -> None:
    db.execute("UPDATE boards SET record = ? WHERE id = ?", (to_json(board), board.id))


def move_board(db: Database, board: Board, repository: str) -> None:
    """With its cards' checklists and worktrees. Nothing changes if the branch has a board there already."""
    row = (repository, to_json(replace(board, repository=repository)), board.id)
    with transaction(db):
        if db.execute("UPDATE OR IGNORE boards SET repository = ?, record = ? WHERE id = ?", row).rowcount:
            for card in cards(db, board.id):
                if card.file.startswith(f"{board.repository}/"):
                    card.file = repository + card.file.removeprefix(board.repository)
                if card.attempt:
                    card.attempt.worktree = replace(card.attempt.worktree, repository=repository)
                save_card(db, card)


def set_stop_wanted(db: Database, board_id: int, wanted: bool) -> None:
    db.execute("UPDATE boards SET stop_wanted = ? WHERE id = ?", (wanted, board_id))


def is_stop_wanted(db: Database, board_id: int) -> bool:
    return bool(db.execute("SELECT stop_wanted FROM boards WHERE id = ?", (board_id,)).fetchone()[0])


def add_card(db: Database, card: Card) -> None:
    """Gives the card its id."""
    row = (card.board, card.state, card.changed_at, to_json(card))
    card.id = int(db.execute("INSERT INTO cards VALUES (NULL, ?, ?, ?, ?)", row).lastrowid or 0)


def save_card(db: Database, card: Card, *, unless_dropped: bool = False) -> bool:
    """False if it was not saved."""
    row = (card.state, card.changed_at, to_json(card), card.id, CardState.DROPPED if unless_dropped else "")
    statement = "UPDATE cards SET state = ?, changed_at = ?, record = ? WHERE id = ? AND state != ?"
    return db.execute(statement, row).rowcount > 0


def _cards(db: Database, condition: str, *values: object) -> list[Card]:
    rows = db.execute(f"SELECT id, {RECORD} FROM cards WHERE {condition} ORDER BY id", values)
    found = []
    for card_id, record in rows:
        if card := from_json(Card, record):
            card.id = card_id
            found.append(card)
    return found


def cards(db: Database, board_id: int, states: Iterable[CardState] = CardState) -> list[Card]:
    """Most of an old board has landed, so naming the states that are wanted saves reading it."""
    return _cards(db, "board = ? AND state IN (SELECT value FROM json_each(?))", board_id, json.dumps(list(states)))


def cards_by_id(db: Database, ids: Iterable[int]) -> dict[int, Card]:
    return {card.id: card for card in _cards(db, "id IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))}


def states(db: Database, board_id: int) -> list[tuple[int, CardState]]:
    """Each card's id and state, without reading the card. The one that changed last is first."""
    rows = db.execute("SELECT id, state FROM cards WHERE board = ? ORDER BY changed_at DESC", (board_id,))
    return [(card_id, CardState(state)) for card_id, state in rows]


def cards_changed_since(db: Database, moment: float) -> list[Card]:
    return _cards(db, "changed_at >= ?", moment)


def get_card(db: Database, card_id: int) -> Card | None:
    return next(iter(_cards(db, "id = ?", card_id)), None)


def dropped_ids(db: Database, board_id: int) -> set[int]:
    query = "SELECT id FROM cards WHERE board = ? AND state = ?"
    return {card_id for (card_id,) in db.execute(query, (board_id, CardState.DROPPED))}
