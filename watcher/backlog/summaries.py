"""What a run tells the user: in the terminal as it goes, and in an alert for each wave, each pause and the end."""

import time
from collections.abc import Collection, Sequence

from watcher.backlog import overview
from watcher.backlog.cards import CardState
from watcher.backlog.overview import CardRow
from watcher.backlog.run import Run
from watcher.common.excerpts import ends, head
from watcher.common.phrases import Phrase, Text, joined, phrase, scrubbed
from watcher.common.times import HOUR
from watcher.policy.actions import Event
from watcher.store import deliveries, watchers
from watcher.wording import say

_LISTED = 12
_ROOM = 1700
"""In bytes. With a title, that fits every service, so none cuts the next step off the end."""


def tell_of_start(run: Run) -> None:
    settings, news = run.settings, run.listener.on_news
    news(phrase("backlog.starts", branch=run.branch.name, n=settings.workers, tally=_view(run).tally))
    news(phrase("backlog.gates", gates=" && ".join(settings.verify)) if settings.verify else phrase("backlog.no_gates"))
    if settings.judges:
        news(phrase("backlog.judges", names=", ".join(judge.name for judge in settings.judges)))


def tell_of_hold(run: Run, reason: Text, until: float) -> None:
    """A pause with no known end is renewed, for up to an hour at a time. Only a longer wait is news."""
    run.listener.on_news(run.record.hold or phrase("backlog.resumed"))
    kind = reason.code if isinstance(reason, Phrase) else reason
    told = run.record.pauses_told.get(kind)
    if run.record.hold and (told is None or until > max(told, time.time()) + HOUR):
        run.record.pauses_told[kind] = until
        detail = joined("\n", joined(" ", run.record.hold, phrase("backlog.carries_on")), _so_far(_view(run)))
        _alert(run, phrase("backlog_alert.paused"), detail)


def tell_of_wave(run: Run, card_ids: Collection[int]) -> None:
    view = _view(run)
    rows = [row for row in view.cards if row.id in card_ids]
    headline = phrase("backlog_alert.wave", wave=run.record.wave, tally=overview.tally([row.state for row in rows]))
    run.listener.on_news(phrase("backlog.news", clause=headline))
    _alert(run, headline, _around_cards("", rows, joined("\n", _so_far(view), _next_step(run, rows))))


def tell_of_end(run: Run) -> None:
    """Nothing for a run that found nothing to do, as a scheduled one often does."""
    record = run.record
    if record.wave or record.ending or record.audit or record.push_failed:
        view = _view(run)
        stuck = [row for row in view.cards if row.state.needs_user]
        took = (record.ended_at or record.started_at) - record.started_at
        spent = phrase("backlog.spent", branch=view.branch, took=took, n=record.tokens)
        go_on = None if view.all_landed else phrase("backlog.run_again")
        detail = _around_cards(scrubbed(view.status, ends), stuck, joined("\n", spent, _next_step(run, stuck), go_on))
        _alert(run, phrase("backlog_alert.ended", tally=view.tally), detail)


def _so_far(view: overview.BoardView) -> Text:
    return phrase("backlog.so_far", tally=view.tally)


def _next_step(run: Run, rows: Sequence[CardRow]) -> Text:
    """The bot's commands, if it is there to answer them."""
    if (card := next((row.id for row in rows if row.state.needs_user), None)) is None:
        return ""
    bot = run.context.config.telegram
    if bot.token and not bot.send_only and watchers.any_looking(run.context.db):
        return phrase("backlog.bot_hint", card=card)
    return phrase("backlog.retry_hint", card=card)


def _around_cards(above: Text, rows: Sequence[CardRow], below: Text) -> Text:
    """As many cards as fit. Those that need the user come first."""
    ordered = sorted(rows, key=lambda row: not row.state.needs_user)
    for shown in range(min(len(ordered), _LISTED), -1, -1):
        more = phrase("card.more", n=len(ordered) - shown) if shown < len(ordered) else None
        text = joined("\n\n", above, joined("\n", *map(_line, ordered[:shown]), more), below)
        if len(say(text).encode()) <= _ROOM:
            break
    return text


def _line(row: CardRow) -> Text:
    reason = "" if row.state is CardState.LANDED else scrubbed(row.detail, lambda words: head(words, 160))
    return overview.card_line(row.id, row.state, head(row.title, 80), reason)


def _view(run: Run) -> overview.BoardView:
    return overview.view(run.context.db, run.board, run.record.file)


def _alert(run: Run, headline: Text, detail: Text) -> None:
    deliveries.notify(run.context.db, Event.BACKLOG, run.board.name, headline, detail)
