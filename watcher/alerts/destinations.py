"""Where a config sends its alerts."""

from dataclasses import dataclass

from notifiers import Notifier
from notifiers.console import ConsoleNotifier
from notifiers.desktop import DesktopNotifier
from notifiers.registry import notifier_for
from notifiers.telegram import TelegramNotifier
from watcher.alerts.names import CONSOLE, TELEGRAM
from watcher.common import paths
from watcher.common.errors import UserError
from watcher.config.model import Config
from watcher.policy.actions import Event


@dataclass(frozen=True)
class Destination:
    name: str
    notifier: Notifier
    events: tuple[Event, ...] = tuple(Event)
    has_buttons: bool = False
    can_be_silent: bool = False

    @property
    def is_this_screen(self) -> bool:
        """On another machine, the same name is another place."""
        return isinstance(self.notifier, ConsoleNotifier | DesktopNotifier)


def console() -> Destination:
    return Destination(CONSOLE, ConsoleNotifier(), can_be_silent=True)


def destinations_for(config: Config) -> list[Destination]:
    """Sends nothing. With no bot token, the console takes Telegram's place."""
    telegram = config.telegram
    if telegram.token:
        notifier = TelegramNotifier(telegram.token, telegram.chat_id, api_url=telegram.api_url, topic=telegram.topic)
        found = [Destination(TELEGRAM, notifier, telegram.events, not telegram.send_only, can_be_silent=True)]
    else:
        found = [console()]
    for number, entry in enumerate(config.notify, 1):
        try:
            found.append(Destination(entry.label, notifier_for(entry.url), entry.events))
        except ValueError as error:
            raise UserError(f"{paths.config_file()}: [[notify]] number {number} url: {error}") from None
    return found
