"""Changes to a board that are not a run's: following its checklist, and adding, retrying and dropping cards."""

import hashlib
import os
from collections.abc import Callable, Collection, Hashable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from pathlib import Path

from watcher.backlog import checklist, fields, store
from watcher.backlog.cards import Card, CardState, Origin, Task
from watcher.backlog.store import Board
from watcher.common.errors import UserError
from watcher.common.phrases import Text, phrase
from watcher.store.database import Database, transaction
from watcher.wording import WordedError

_STOPPED = (CardState.PARKED, CardState.UNKNOWN)


def new_key(task: Task, taken: Collection[str]) -> str:
    """Made from its words, so that a card is known on its branch even to a state that has never seen it."""
    key = f"{task.section}\0{_spacing_aside(task.text)}"
    while (key := hashlib.sha256(key.encode()).hexdigest()[:16]) in taken:
        pass
    return key


def _spacing_aside(text: str) -> str:
    return " ".join(text.split())


def follow_checklist(db: Database, board: Board, file: str, tasks: Sequence[Task]) -> list[Text]:
    """Brings the board in line with the file, and returns what the user should know of that. No card is claimed."""
    with transaction(db):
        stored = store.cards(db, board.id)
        by_line, keys, news = _matches(stored, file, tasks), {card.key for card in stored}, list[Text]()
        for task in (task for task in tasks if task.line not in by_line):
            by_line[task.line] = card = Card(board.id, new_key(task, keys), task, file=file)
            keys.add(card.key)
            store.add_card(db, card)
        for task in tasks:
            card = by_line[task.line]
            before = copy(card)
            may_be_new_work = _is_edited(card, task) or card.task.section != task.section
            if card.state is CardState.LANDED and not task.ticked and may_be_new_work:
                news.append(phrase("checklist.edited_after_landing", line=task.line, card=card.id))
            _follow_task(card, task)
            card.origin, card.file, card.after = Origin.FILE, file, tuple(by_line[line].id for line in task.after)
            if card != before:
                store.save_card(db, card)
        kept = {card.id for card in by_line.values()}
        for card in stored:
            if (card.origin, card.file) == (Origin.FILE, file) and card.task.line and card.id not in kept:
                card.task = replace(card.task, line=0)
                if card.state is not CardState.LANDED:
                    card.become(CardState.DROPPED, phrase("card.left_the_file"))
                store.save_card(db, card)
    return news


def _matches(stored: Sequence[Card], file: str, tasks: Sequence[Task]) -> dict[int, Card]:
    """The stored card for each line. The surest sign goes first, and only that one counts in any file."""
    own = [card for card in stored if (card.origin, card.file) == (Origin.FILE, file)]
    gone = _gone_files(stored)
    renamed = [card for card in stored if card.origin is Origin.FILE and card.file in gone]
    open_cards = [card for card in own if card.task.label and card.state is not CardState.LANDED]
    signs: list[tuple[Sequence[Card], Callable[[Task], Hashable]]] = [
        ([*own, *stored], lambda task: (task.section, _spacing_aside(task.text))),
        ([*own, *renamed], lambda task: _spacing_aside(task.text)),
        (open_cards, lambda task: task.label),
        (own, lambda task: (task.section, task.title.casefold())),
        (own, lambda task: task.title.casefold()),
    ]
    found: dict[int, Card] = {}
    for cards, sign in signs:
        taken = {card.id for card in found.values()}
        free = {sign(card.task): card for card in reversed(cards) if card.id not in taken}
        for task in tasks:
            if task.line not in found and (card := free.pop(sign(task), None)):
                found[task.line] = card
    return found


def before_renaming(db: Database, boards: Sequence[Board], file: str) -> Board | None:
    """The board that has some of this file's cards, from a checklist that is gone."""
    for board in boards:
        cards = [card for card in store.cards(db, board.id) if card.origin is Origin.FILE]
        gone = _gone_files(cards)
        if texts := {_spacing_aside(card.task.text) for card in cards if card.file in gone}:
            with suppress(UserError):  # the run says what is wrong with the file
                if any(_spacing_aside(task.text) in texts for task in checklist.read(Path(file)).tasks):
                    return board
    return None


def _gone_files(cards: Sequence[Card]) -> set[str]:
    return {file for file in {card.file for card in cards} if not os.access(file, os.F_OK)}


def _is_edited(card: Card, task: Task) -> bool:
    return _spacing_aside(card.task.text) != _spacing_aside(task.text)


def _follow_task(card: Card, task: Task) -> None:
    edited, came_back = _is_edited(card, task), card.origin is Origin.FILE and not card.task.line
    if card.attempt and card.attempt.text == card.task.text and not edited:
        card.attempt = replace(card.attempt, text=task.text)
    card.task = task
    if card.state is CardState.LANDED:
        return
    if task.ticked:
        if card.state is not CardState.TICKED:
            card.become(CardState.TICKED)
    elif card.state is CardState.TICKED or came_back or (edited and card.state in _STOPPED):
        card.become(CardState.WAITING)


def open_checklists(db: Database, board: Board) -> list[str]:
    """Those that are still there, and that may since have ticked or changed a card which is to be done."""
    files = {card.file: None for card in store.cards(db, board.id) if card.is_open and card.origin is Origin.FILE}
    return [file for file in files if os.access(file, os.F_OK)]


def take_up_unknown(db: Database, board: Board, file: str) -> None:
    for card in store.cards(db, board.id, [CardState.UNKNOWN]):
        if card.belongs_to(file):
            card.become(CardState.WAITING)
            store.save_card(db, card)


def add(db: Database, board: Board, text: str, after: Sequence[int] = ()) -> Card:
    """`text` is written as in a checklist, without the box. Raises UserError."""
    if not text.strip() or "\0" in text or text.encode(errors="replace").decode() != text:
        raise WordedError(phrase("card_edit.no_text"))
    task = fields.task_of(text.strip())
    with transaction(db):
        board = store.add_board(db, board)
        stored = store.cards(db, board.id)
        if twin := next((card for card in stored if card.is_open and not _is_edited(card, task)), None):
            raise WordedError(phrase("card_edit.there_already", card=twin.id))
        if unknown := set(after) - {card.id for card in stored}:
            raise WordedError(phrase("card_edit.not_on_board", card=min(unknown)))
        names = fields.Names((card.id, card.task) for card in stored if card.state is not CardState.DROPPED)
        waits_for = [*after, *(number for _, reference in task.references for number in names.find(reference))]
        key = new_key(task, {card.key for card in stored})
        store.add_card(db, card := Card(board.id, key, task, Origin.ADDED, after=tuple(dict.fromkeys(waits_for))))
    return card


def find(db: Database, card_id: int) -> Card:
    if 0 < card_id < 2**63 and (card := store.get_card(db, card_id)):
        return card
    raise WordedError(phrase("card_edit.unknown", card=card_id))


def find_board(db: Database, board_id: int) -> Board:
    if board := next((each for each in store.boards(db) if each.id == board_id), None):
        return board
    raise WordedError(phrase("backlog.no_board", board=board_id))


def retry(db: Database, card_id: int, *, even_if_landed: bool = False) -> Card:
    """It goes on with the work that it has, and gets its rounds anew."""
    with transaction(db):
        card = find(db, card_id)
        may_redo = even_if_landed and card.state is CardState.LANDED
        if not (card.state.needs_user or card.state is CardState.DROPPED or may_redo):
            raise WordedError(phrase("card_edit.cannot_retry", card=card.id, state=phrase(f"card_state.{card.state}")))
        if card.state is CardState.LANDED:
            card.key, card.commit = hashlib.sha256(card.key.encode()).hexdigest()[:16], ""
            card.attempt = card.attempt and replace(card.attempt, text="")
        if card.origin is Origin.FILE and not card.task.line:  # or the next run would pass it over
            card.origin, card.file = Origin.ADDED, ""
        if card.attempt:
            card.attempt.repairs = card.attempt.rejections = 0
        card.become(CardState.WAITING)
        store.save_card(db, card)
    return card


def drop(db: Database, card_id: int) -> Card:
    """A run that is working on it ends its agent."""
    with transaction(db):
        card = find(db, card_id)
        if card.state.is_done or card.state in (CardState.LANDING, CardState.DROPPED):
            raise WordedError(phrase("card_edit.cannot_drop", card=card.id, state=phrase(f"card_state.{card.state}")))
        card.become(CardState.DROPPED)
        store.save_card(db, card)
    return card
