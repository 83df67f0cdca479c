"""Every other service, through Apprise."""

import asyncio
import logging
import re
import threading
from dataclasses import replace
from typing import Any

from notifiers import failures
from notifiers.background import in_background
from notifiers.base import DeliveryError, Message, Notifier
from notifiers.privacy import quiet_http_logs
from notifiers.text import defuse, fenced, fit, plain, tidy, utf8_bytes

# Bytes. Beyond this, ntfy may turn the message into an attachment.
_TEXT_LIMIT = 2400
# These read Markdown even in what Apprise sends as text, so the whole message goes in a code block.
_ALWAYS_MARKDOWN = {"Discord", "Guilded", "Slack", "Mattermost", "Rocket.Chat", "Zulip", "Google Chat", "Revolt"}

_this_attempt = threading.local()


def _note_status_and_drop(record: logging.LogRecord) -> bool:
    """Apprise returns only true or false. The HTTP status is in a warning, which may quote the URL as well."""
    # ntfy adds two digits of its own to the status.
    if found := re.search(r"error=([3-5]\d\d)(\d\d)?\b", record.getMessage()):
        _this_attempt.status = int(found[1])
    return False


class AppriseNotifier(Notifier):
    def __init__(self, url: str) -> None:
        """Raises ValueError if Apprise cannot use the URL."""
        quiet_http_logs()
        log = logging.getLogger("apprise")
        log.setLevel(logging.WARNING)
        log.addFilter(_note_status_and_drop)
        self._url = url
        self._name = str(self._plugin().service_name)

    async def send(self, message: Message) -> None:
        try:
            await asyncio.wait_for(in_background(lambda: self._notify(message)), failures.SEND_TIMEOUT)
        except DeliveryError:
            raise
        except TimeoutError:
            raise failures.timed_out(self._name) from None
        except Exception as error:
            raise DeliveryError(f"Apprise failed to send to {self._name} ({type(error).__name__})") from None

    def _plugin(self) -> Any:
        """A new one for each message, since an attempt that timed out may still be using the last."""
        from apprise import Apprise, AppriseAsset

        asset = AppriseAsset(app_id="panesitter", app_desc="panesitter", image_url_mask="", image_url_logo="")
        try:
            plugin = Apprise.instantiate(self._url, asset=asset)
        except Exception:  # some of its URL parsers raise, quoting the URL
            plugin = None
        if plugin is None:
            raise ValueError(
                "Apprise cannot use this URL: its scheme is unknown, a part is missing, or the service needs another"
                " package; compare it with the service's page in Apprise's documentation"
            )
        if plugin.service_name == "ntfy" and not getattr(plugin, "topics", None):
            raise ValueError("this ntfy URL names no topic; add one, as in ntfy://TOPIC")
        return plugin

    def _notify(self, message: Message) -> None:
        plugin = self._plugin()
        if message.silent and self._name == "ntfy":
            plugin.priority = "low"
        message = tidy(message)
        as_block = self._name in _ALWAYS_MARKDOWN and plugin.resolve_format("text") == "text"
        title = ""
        if not as_block and len(defuse(message.title)) <= plugin.title_maxlen and plain(replace(message, title="")):
            title, message = " ".join(defuse(message.title).split()), replace(message, title="")

        def render(shown: Message) -> str:
            return fenced(defuse(plain(shown))) if as_block else defuse(plain(shown))

        limit = min(plugin.body_maxlen, _TEXT_LIMIT)
        body = render(fit(message, limit, lambda shown: utf8_bytes(render(shown))))
        # Told that the body is text, Apprise escapes it for the services that take only HTML or Markdown.
        # Left to guess, it turns any "!word" into a mention on Slack.
        if plugin.notify(body=body, title=title, body_format="text"):
            return
        if status := getattr(_this_attempt, "status", None):
            raise failures.http_failure(self._name, status)
        raise DeliveryError(f"{self._name} did not take the message; check the URL, the network and any proxy")
