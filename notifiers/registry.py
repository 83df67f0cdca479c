"""From a destination's URL to its notifier."""

import re
from importlib.metadata import EntryPoint, entry_points

from notifiers.apprise import AppriseNotifier
from notifiers.base import Notifier
from notifiers.desktop import DesktopNotifier
from notifiers.privacy import redact, secrets_in
from notifiers.text import clean
from notifiers.webhook_urls import webhook_for

__all__ = ["ENTRY_POINT_GROUP", "notifier_for", "secrets_in"]

ENTRY_POINT_GROUP = "panesitter.notifiers"
"""An entry point's name is a URL scheme, and its object makes a Notifier from the URL. It wins over a built-in."""


def notifier_for(url: str) -> Notifier:
    """Sends nothing. Raises ValueError, with one line that holds none of the URL's secrets."""
    scheme, separator, rest = url.strip().partition("://")
    if not separator or not re.fullmatch(r"[a-z0-9][a-z0-9+.-]*", scheme := scheme.lower()):
        raise ValueError("this is not a URL; paste a webhook's https:// address, or use a form like ntfy://TOPIC")
    if not rest.isprintable():
        raise ValueError("the URL holds a line break or an invisible character; copy it again")
    url = f"{scheme}://{rest}"
    for plug_in in entry_points(group=ENTRY_POINT_GROUP):
        if plug_in.name.lower() == scheme:
            return _from_plug_in(plug_in, url)
    if scheme == "desktop":
        return DesktopNotifier()
    return webhook_for(url) or AppriseNotifier(url)


def _from_plug_in(plug_in: EntryPoint, url: str) -> Notifier:
    try:
        notifier = plug_in.load()(url)
    except Exception as error:
        cause = " ".join(clean(redact(f"{type(error).__name__}: {error}", url)).split())
        raise ValueError(f"the {plug_in.name} plug-in failed ({cause})") from None
    if not isinstance(notifier, Notifier):
        raise ValueError(f"the {plug_in.name} plug-in returned {type(notifier).__name__}, which is not a Notifier")
    return notifier
