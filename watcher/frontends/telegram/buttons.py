"""Buttons whose actions are held in memory. Each set is used once, expires, and does not outlive the watcher."""

import secrets
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from watcher.common.phrases import Text
from watcher.common.times import MINUTE
from watcher.frontends.telegram.replier import BotButton, BotMessage

ButtonAction = Callable[[], Awaitable[list[BotMessage]]]

PREFIX = "offer:"


@dataclass(frozen=True)
class _ButtonSet:
    actions: dict[str, ButtonAction]
    expires_at: float


class PendingButtons:
    def __init__(self) -> None:
        self._open: list[_ButtonSet] = []

    def make(self, options: Sequence[tuple[Text, ButtonAction]], lasts: float = MINUTE) -> tuple[BotButton, ...]:
        self._forget_expired()
        actions = {PREFIX + secrets.token_hex(8): action for _, action in options}
        self._open.append(_ButtonSet(actions, time.time() + lasts))
        return tuple(BotButton(label, data) for (label, _), data in zip(options, actions, strict=True))

    def take(self, data: str) -> ButtonAction | None:
        self._forget_expired()
        for button_set in self._open:
            if data in button_set.actions:
                self._open.remove(button_set)
                return button_set.actions[data]
        return None

    def _forget_expired(self) -> None:
        self._open = [button_set for button_set in self._open if time.time() < button_set.expires_at]
