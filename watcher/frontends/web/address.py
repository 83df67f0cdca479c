"""Where the dashboard is, and which names it answers to."""

import ipaddress
import re
import socket

from watcher.config.model import Web

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_HOST_HEADER = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::(?P<port>[0-9]{1,5}))?")


def local_host(settings: Web) -> str:
    """How this machine reaches it."""
    return _EVERY_ADDRESS.get(settings.host, settings.host)


def origin(settings: Web) -> str:
    host = local_host(settings)
    return f"http://[{host}]:{settings.port}" if ":" in host else f"http://{host}:{settings.port}"


def sign_in_link(settings: Web, token: str) -> str:
    return f"{origin(settings)}/?token={token}"


def is_loopback(settings: Web) -> bool:
    return settings.host in _LOOPBACK or settings.host.startswith("127.")


def port_if_ours(settings: Web, host_header: str) -> int | None:
    """The port that the browser sees, which a tunnel may have changed. None if the name could be anyone's."""
    parts = _HOST_HEADER.fullmatch(host_header.lower())
    if parts and _is_our_name(settings, parts["v6"] or parts["name"]):
        return int(parts["port"] or 80)
    return None


def _is_our_name(settings: Web, name: str) -> bool:
    if name in (*_LOOPBACK, settings.host.lower()):
        return True
    if settings.host not in _EVERY_ADDRESS:
        return False
    try:
        # A hostile page can point a name of its own at this machine, but it cannot be served from our address.
        ipaddress.ip_address(name)
    except ValueError:
        machine = socket.gethostname().lower()
        return name in (machine, f"{machine}.local")
    return True
