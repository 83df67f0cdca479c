"""Recognise webhook URLs, as pasted from a service or in Apprise's short form."""

import re
from urllib.parse import SplitResult, parse_qsl, urlencode, urlsplit

from notifiers import apprise_urls, services
from notifiers.services import Service
from notifiers.webhook import WebhookNotifier

# Service, its hosts, and the path and query of a complete webhook URL there.
_PASTED = (
    (services.DISCORD, r"((ptb|canary)\.)?discord(app)?\.com", r"/api(/v\d+)?/webhooks/\d+/[\w-]+/?\?.*"),
    (services.SLACK, r"hooks\.slack(-gov)?\.com", r"/(services|workflows|triggers)(/[\w-]+){3,}/?\?.*"),
    (services.FEISHU, r"open\.feishu\.cn", r"/open-apis/bot/v2/hook/[\w-]+/?\?.*"),
    (services.LARK, r"open\.larksuite\.com", r"/open-apis/bot/v2/hook/[\w-]+/?\?.*"),
    (services.DINGTALK, r"oapi\.dingtalk\.(com|io)", r"/robot/send\?(.*&)?access_token=\w.*"),
    (services.WECOM, r"qyapi\.weixin\.qq\.com", r"/cgi-bin/webhook/send/?\?(.*&)?key=\w.*"),
)
_SIGNED = (services.DINGTALK, services.FEISHU, services.LARK)


def webhook_for(url: str) -> WebhookNotifier | None:
    """None if the URL is one for Apprise. Raises ValueError if it is a webhook's, but cannot work."""
    if url.startswith(("json://", "jsons://")):
        post = apprise_urls.json_post(_split(url))
        return WebhookNotifier(services.JSON, post.url, headers=post.headers, extra=post.fields) if post else None
    if address := apprise_urls.long_form(url):
        return _chat_webhook(_split(address), written=urlsplit(url))
    if url.startswith(("http://", "https://")) and (parts := _split(url)).hostname != "ntfy.sh":
        return _chat_webhook(parts, written=parts) or WebhookNotifier(services.JSON, url)
    return None


def _split(url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        if parts.hostname and parts.port != 0 and " " not in parts.netloc:
            return parts
    except ValueError:  # its text quotes the URL
        pass
    raise ValueError("the URL's host or port is not valid; copy the whole URL again")


def _service_at(parts: SplitResult) -> Service | None:
    for service, hosts, complete in _PASTED:
        if re.fullmatch(hosts, parts.hostname or ""):
            if not re.fullmatch(complete, f"{parts.path}?{parts.query}"):
                raise ValueError(f"this is not a complete {service.name} webhook URL; copy the whole URL again")
            return service
    return None


def _chat_webhook(parts: SplitResult, written: SplitResult) -> WebhookNotifier | None:
    service = _service_at(parts)
    if not service:
        return None
    query = dict(parse_qsl(parts.query))
    options = dict(parse_qsl(written.query))
    query.pop("secret", None)
    if service is services.DISCORD:
        # Without this, Discord answers before it knows whether the message was saved.
        query["wait"] = "true"
    secret = (parts.username or options.get("secret", "")) if service in _SIGNED else ""
    phones = apprise_urls.phones_to_mention(written)
    url = f"https://{parts.hostname}{parts.path.rstrip('/')}?{urlencode(query)}".rstrip("?")
    return WebhookNotifier(service, url, secret, extra={"at": {"atMobiles": phones}} if phones else {})
