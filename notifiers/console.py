"""Alerts on standard output, for when no service is set up."""

import sys
import textwrap
from functools import partial

from notifiers.background import in_background
from notifiers.base import DeliveryError, Message, Notifier
from notifiers.text import lines, tidy


class ConsoleNotifier(Notifier):
    async def send(self, message: Message) -> None:
        message = tidy(message)
        text = lines(
            message.title,
            textwrap.indent(message.body, "  "),
            textwrap.indent(message.quote, "  | ", lambda _: True),
            textwrap.indent(message.command, "  $ "),
        )
        try:
            # A paused terminal or a full pipe blocks the writer.
            await in_background(partial(_print, text))
        except (OSError, ValueError):
            raise DeliveryError("standard output is closed", permanent=True) from None


def _print(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    sys.stdout.write(text.encode(encoding, "replace").decode(encoding) + "\n")
    sys.stdout.flush()
