"""Deliveries to messages. Times are worded at delivery, so that "in 2h 10m" is still true after an outage."""

import platform
from collections import Counter
from collections.abc import Sequence

from notifiers import Button, Message
from watcher.alerts.alert import Alert, Delivery
from watcher.common.privacy import redact
from watcher.common.text import count, sentence, shorten
from watcher.common.times import MINUTE, format_clock, format_moment
from watcher.policy.actions import Choice, Event

_LABELS = {
    Choice.SCREEN: "Show screen",
    Choice.RESUME_NOW: "Resume now",
    Choice.DECLINE: "Don't resume",
    Choice.DISMISS: "Dismiss",
}
_LATE = 2 * MINUTE
_MOST_NAMES = 8
_SUMMARY_LINES = 20


def host_name() -> str:
    return platform.node().partition(".")[0]


def _names(deliveries: Sequence[Delivery]) -> str:
    names = list(dict.fromkeys(delivery.alert.name for delivery in deliveries if delivery.alert.name))
    more = f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
    return ", ".join(names[:_MOST_NAMES]) + more


def _times(alerts: Sequence[Alert], now: float) -> list[str]:
    reset_at = alerts[0].reset_at
    due = [alert.due_at for alert in alerts if alert.due_at is not None]
    lines = [f"{'Resets' if reset_at > now else 'It reset'} at {format_moment(reset_at, now)}."] if reset_at else []
    if due:
        verb = "First try" if reset_at is None else "Resuming" if len(due) == 1 else "Resuming one after another"
        lines.append(f"{verb} at {format_clock(min(due), now)}." if min(due) > now else f"{verb} now.")
    return lines


def compose(deliveries: Sequence[Delivery], now: float, *, buttons: bool, silent: bool = False) -> Message:
    """One message for one alert, or for the agents that share a limit."""
    standing = [delivery for delivery in deliveries if not delivery.outcome]
    alert = (standing or deliveries)[0].alert
    lines = _times([delivery.alert for delivery in standing], now) if standing else []
    details = Counter(delivery.alert.detail for delivery in standing)
    for detail in filter(None, details):
        whose = _names([delivery for delivery in standing if delivery.alert.detail == detail])
        lines.append(detail if len(details) == 1 else f"{whose}: {detail}")
    for outcome in dict.fromkeys(delivery.outcome for delivery in deliveries if delivery.outcome):
        whose = _names([delivery for delivery in deliveries if delivery.outcome == outcome])
        lines.append(sentence(outcome) if len(deliveries) == 1 else f"{whose}: {outcome}.")
    if now - alert.at > _LATE:
        lines.insert(0, f"This was at {format_clock(alert.at, now)}.")
    return Message(
        title=f"{'' if standing else '✓ '}{_names(deliveries) or 'panesitter'} on {host_name()}: {alert.headline}",
        body=redact("\n".join(lines)),
        quote=redact(alert.quote),
        command=alert.command if standing else "",
        buttons=tuple(Button(_LABELS[choice], choice) for choice in alert.choices if buttons and standing),
        silent=silent or all(delivery.alert.silent for delivery in deliveries),
        event=alert.event,
        session=alert.session,
    )


def summarise(deliveries: Sequence[Delivery], now: float, *, silent: bool) -> Message:
    """One message in place of a backlog: the latest of each kind from each agent."""
    latest = {(delivery.alert.name, delivery.alert.event): delivery.alert for delivery in deliveries}
    times = Counter((delivery.alert.name, delivery.alert.event) for delivery in deliveries)
    alerts = sorted(latest.values(), key=lambda alert: alert.at)
    lines = []
    for alert in alerts[-_SUMMARY_LINES:]:
        earlier = times[alert.name, alert.event] - 1
        line = f"{format_clock(alert.at, now)} {alert.name or 'panesitter'}: {alert.headline}"
        lines.append(shorten(line, 140) + (f" (and {earlier} like it before)" if earlier else ""))
    if len(alerts) > _SUMMARY_LINES:
        lines.insert(0, f"… and {len(alerts) - _SUMMARY_LINES} earlier ones.")
    lines.append("`panesitter history` has the details.")
    title = f"panesitter on {host_name()}: {count(len(deliveries), 'alert')} waited"
    return Message(title, redact("\n".join(lines)), silent=silent, event=Event.WATCHER)
