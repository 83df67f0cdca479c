"""Deliveries to messages. Times are worded at delivery, so that "in 2h 10m" is still true after an outage."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from notifiers import Button, Message
from watcher.common.labels import host_name, with_session
from watcher.common.phrases import Text, joined, phrase
from watcher.common.privacy import redact
from watcher.common.text import shorten
from watcher.common.times import MINUTE
from watcher.policy import questions
from watcher.policy.actions import Alert, Event
from watcher.store.deliveries import Delivery
from watcher.wording import say
from watcher.wording.times import format_clock

LATE = 2 * MINUTE
_MOST_NAMES = 8
_SUMMARY_LINES = 20


def _who(alert: Alert, *, with_host: bool = True) -> str:
    who = with_session(alert.name, alert.session)
    return f"{alert.host}/{who or 'panesitter'}" if alert.host and with_host else who


def _names(deliveries: Sequence[Delivery], *, with_hosts: bool = True) -> str:
    names = list(dict.fromkeys(_who(each.alert, with_host=with_hosts) for each in deliveries if each.alert.name))
    shown, more = ", ".join(names[:_MOST_NAMES]), len(names) - _MOST_NAMES
    return say(phrase("names_and_more", names=shown, n=more)) if more > 0 else shown


def _title(deliveries: Sequence[Delivery], headline: Text, now: float) -> str:
    hosts = dict.fromkeys(delivery.alert.host or host_name() for delivery in deliveries) or [host_name()]
    who = _names(deliveries, with_hosts=len(hosts) > 1)
    if len(hosts) > 1:
        return say(phrase("title.several_hosts", who=who, headline=headline), now)
    return say(phrase("title", who=who or "panesitter", host=next(iter(hosts)), headline=headline), now)


def _times(alerts: Sequence[Alert], now: float) -> Iterator[Text]:
    if reset_at := alerts[0].reset_at:
        yield phrase("reset.coming", at=reset_at) if reset_at > now else phrase("reset.past", at=reset_at)
    if due := [alert.due_at for alert in alerts if alert.due_at is not None]:
        kind = "first_try" if reset_at is None else "one" if len(due) == 1 else "several"
        yield phrase(f"due_at.{kind}", at=min(due)) if min(due) > now else phrase(f"due_now.{kind}")


def _grouped(deliveries: Sequence[Delivery], words: Callable[[Delivery], str]) -> dict[str, list[Delivery]]:
    groups: dict[str, list[Delivery]] = {}
    for delivery in deliveries:
        groups.setdefault(words(delivery), []).append(delivery)
    return groups


def _buttons(alert: Alert) -> tuple[Button, ...]:
    return (
        *(Button(label, data) for label, data in questions.option_buttons(alert.questions).values()),
        *(Button(say(phrase(f"button.{choice}")), choice) for choice in alert.choices),
    )


def compose(deliveries: Sequence[Delivery], now: float, *, buttons: bool, silent: bool = False) -> Message:
    """One message for one alert, or for the agents that share a limit."""
    standing = [delivery for delivery in deliveries if not delivery.outcome]
    alert = (standing or deliveries)[0].alert
    lines: list[Text] = [phrase("late", at=alert.at)] if now - alert.at > LATE else []
    lines += _times([delivery.alert for delivery in standing], now) if standing else ()
    details = _grouped(standing, lambda delivery: say(delivery.alert.detail, now))
    lines += [text if len(details) == 1 else f"{_names(whose)}: {text}" for text, whose in details.items() if text]
    for outcome, whose in _grouped(deliveries, lambda delivery: say(delivery.outcome, now)).items():
        if outcome:
            lines.append(phrase("sentence", clause=outcome) if len(deliveries) == 1 else f"{_names(whose)}: {outcome}.")
    if len(deliveries) == 1:
        lines.append(alert.whereabouts)
    return Message(
        title=("" if standing else "✓ ") + _title(deliveries, alert.headline, now),
        body=redact(say(joined("\n", *lines), now)),
        quote=redact(questions.listed(alert.questions) or say(alert.quote, now)),
        command=alert.command if standing else "",
        buttons=_buttons(alert) if buttons and standing else (),
        silent=silent or all(delivery.alert.silent for delivery in deliveries),
        event=alert.event,
        session=alert.session,
        name=alert.name,
    )


def summarise(deliveries: Sequence[Delivery], now: float, *, silent: bool) -> Message:
    """One message in place of a backlog: the latest of each kind from each agent."""
    latest = {(_who(delivery.alert), delivery.alert.event): delivery.alert for delivery in deliveries}
    times = Counter((_who(delivery.alert), delivery.alert.event) for delivery in deliveries)
    alerts = sorted(latest.values(), key=lambda alert: alert.at)
    left_out = len(alerts) - _SUMMARY_LINES
    lines: list[Text] = [phrase("summary.earlier", n=left_out)] if left_out > 0 else []
    for alert in alerts[-_SUMMARY_LINES:]:
        earlier = times[_who(alert), alert.event] - 1
        line = shorten(f"{format_clock(alert.at, now)} {_who(alert) or 'panesitter'}: {say(alert.headline, now)}", 140)
        lines.append(phrase("summary.repeats", line=line, n=earlier) if earlier else line)
    details = phrase("summary.details_of_hosts") if any(each.host for each in alerts) else phrase("summary.details")
    body = say(joined("\n", *lines, details), now)
    title = _title((), phrase("summary", n=len(deliveries)), now)
    return Message(title, redact(body), silent=silent, event=Event.WATCHER)
