"""Buttons that stand for something waiting in memory. Each set is used once, expires, and dies with the watcher."""

import secrets
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from notifiers import Button
from watcher.common.times import MINUTE
from watcher.frontends.telegram.replier import BotMessage

Deed = Callable[[], Awaitable[list[BotMessage]]]

PREFIX = "offer:"
SOON = MINUTE


@dataclass(frozen=True)
class _Offer:
    deeds: dict[str, Deed]
    expires_at: float


class Offers:
    def __init__(self) -> None:
        self._open: list[_Offer] = []

    def make(self, options: Sequence[tuple[str, Deed]], lasts: float = SOON) -> tuple[Button, ...]:
        self._forget_expired()
        deeds = {PREFIX + secrets.token_hex(8): deed for _, deed in options}
        self._open.append(_Offer(deeds, time.time() + lasts))
        return tuple(Button(label, data) for (label, _), data in zip(options, deeds, strict=True))

    def take(self, data: str) -> Deed | None:
        self._forget_expired()
        for offer in self._open:
            if data in offer.deeds:
                self._open.remove(offer)
                return offer.deeds[data]
        return None

    def _forget_expired(self) -> None:
        self._open = [offer for offer in self._open if time.time() < offer.expires_at]
