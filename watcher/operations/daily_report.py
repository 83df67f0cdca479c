"""Sends the report once a day. It runs inside one watcher, and only if `[report] daily_at` is set."""

import asyncio
import math
import time
from datetime import date, datetime, timedelta
from datetime import time as time_of_day

from watcher.common.phrases import joined, phrase
from watcher.common.tasks import monotonic, next_multiple
from watcher.common.times import DAY, HOUR, local_time
from watcher.context import Context
from watcher.operations import report, report_text
from watcher.operations.calls import Client, LocalClient
from watcher.policy.actions import Alert, Event
from watcher.store import deliveries, watchers
from watcher.store.database import transaction

_NOTE = "daily report"
"""Holds the day that the last one was for, and when it was made."""
_POLL = 3
"""Short, since a sleep does not count the time in which the machine sleeps."""
_ROOM = 1700
"""With its title and last line, that fits Discord's 2,000 characters and WeCom's 2,048 bytes."""
_RESUME = "panesitter resume"


async def serve(context: Context, at: time_of_day) -> None:
    done = None
    while True:
        day = day_due(at, time.time())
        # Also when one is due: after a start or a sleep, the watcher must look at the panes first.
        await asyncio.sleep(next_multiple(monotonic() + _POLL, 1) - monotonic())
        if day and day != done:
            await send_once(context, day)
            done = day


def day_due(at: time_of_day, now: float) -> date | None:
    """The day whose report should have gone by now. Yesterday's is given up when today's is nearer."""
    wall = local_time(now).replace(tzinfo=None)
    today = datetime.combine(wall.date(), at)
    if wall >= today:
        return wall.date()
    return wall.date() - timedelta(days=1) if today - wall > timedelta(hours=12) else None


async def send_once(context: Context, day: date) -> None:
    now = time.time()
    last_day, _, made_at = watchers.read_note(context.db, _NOTE).partition(" ")
    # The day goes back when the clock or the time zone does. One further ahead was a wrong clock's.
    if last_day in (str(day), str(day + timedelta(days=1))):
        return
    seconds = max(now - float(made_at or now), DAY)
    alert = await LocalClient(context).in_thread(lambda client: _alert(client, seconds))
    with transaction(context.db):
        deliveries.drop_off(context.db, alert)
        watchers.write_note(context.db, _NOTE, f"{day} {now}")


async def _alert(client: Client, seconds: float) -> Alert:
    made = await client.run(report.report(seconds, report_text.turns_in(_ROOM)))
    hours = math.ceil((made.until - made.since) / HOUR)
    see_all = phrase("report.see_all_or_ask", since=f"{hours}h")
    short = report_text.shortened(made, _RESUME, _ROOM)
    text = joined("\n\n", short, see_all) if short else report_text.whole(made, _RESUME)
    return Alert(Event.REPORT, phrase("report.daily"), joined("\n\n", report_text.title(made), text), at=made.until)
