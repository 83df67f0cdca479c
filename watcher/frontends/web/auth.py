"""Who gets in. Every request passes here: for a page, a file, a call or a socket."""

import base64
import hashlib
import html
from collections import deque

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from watcher.common.phrases import Text, phrase
from watcher.common.times import DAY
from watcher.config.model import Web
from watcher.frontends.web import address, credentials
from watcher.frontends.web.browser import CHALLENGE_HEADER, PROOF_HEADER
from watcher.frontends.web.credentials import Credentials, same
from watcher.wording import say
from watcher.wording.language import spoken

KEY_HEADER = "Panesitter-Key"
SOCKET_PROTOCOL = "panesitter"
"""A page cannot give its socket a header, so it offers its key as a second protocol after this one."""

_COOKIE_LASTS = int(90 * DAY)
# Inline, because a visitor who is turned away gets no files.
_NOTICE_STYLE = (
    ":root{color-scheme:light dark}body{font:16px/1.55 system-ui,sans-serif;max-width:27rem;margin:24vh auto 0;"
    "padding:0 1.5rem}h1{font-size:1.4rem;margin:0}code{background:#8883;padding:.15em .4em;border-radius:5px}"
)
_NOTICE_STYLE_HASH = base64.b64encode(hashlib.sha256(_NOTICE_STYLE.encode()).digest()).decode()
_POLICY = (
    f"default-src 'none'; script-src 'self'; style-src 'self' 'sha256-{_NOTICE_STYLE_HASH}'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Server": "panesitter",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_ASK_FOR_LINK = phrase("dashboard.ask_for_link", command="<code>panesitter web</code>")


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


class Auth:
    def __init__(self, settings: Web) -> None:
        self._settings = settings
        self._spent_tickets: deque[str] = deque(maxlen=1000)

    @web.middleware
    async def guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get(hdrs.HOST, "")
        port = address.port_if_ours(self._settings, host)
        if port is None:
            return _notice(403, phrase("dashboard.wrong_address"), phrase("dashboard.wrong_address.detail"))
        if not _from_our_page(request, host):
            return _notice(403, phrase("dashboard.wrong_origin"), phrase("dashboard.wrong_origin.detail"))
        # All ports of a host share its cookies, and two tunnels may lead to two dashboards.
        cookie_name, expected = f"panesitter-{port}", credentials.current()
        if request.method == hdrs.METH_GET and request.path == "/" and "token" in request.query:
            return self._sign_in(request, expected, cookie_name)
        has_cookie = same(request.cookies.get(cookie_name, ""), expected.cookie)
        if has_cookie and (_is_for_page_file(request) or same(_offered_key(request), expected.page_key)):
            return await handler(request)
        refusal = _notice(401, phrase("dashboard.sign_in"), _ASK_FOR_LINK)
        if challenge := request.headers.get(CHALLENGE_HEADER):
            refusal.headers[PROOF_HEADER] = expected.proof(challenge)
        return refusal

    def _sign_in(self, request: web.Request, expected: Credentials, cookie_name: str) -> web.Response:
        offered = request.query["token"]
        if expected.accepts_ticket(offered) and offered not in self._spent_tickets:
            self._spent_tickets.append(offered)
        elif not same(offered, expected.token):
            return _notice(401, phrase("dashboard.link_expired"), _ASK_FOR_LINK)
        # Only here is the key given out. A fragment goes to no server, and the page takes it out of the address bar.
        page = f"/#key={expected.page_key}"
        if request.headers.get("Sec-Fetch-Site") == "cross-site":
            # After a click on another site, a redirect would arrive without its strict cookie.
            label = html.escape(say(phrase("dashboard.open")))
            response = _notice(200, phrase("dashboard.signed_in"), f'<a href="{page}">{label}</a>')
            response.headers["Refresh"] = f"0; url={page}"
        else:
            response = web.Response(status=303, headers={hdrs.LOCATION: page})
        response.set_cookie(cookie_name, expected.cookie, max_age=_COOKIE_LASTS, httponly=True, samesite="Strict")
        return response


def _is_for_page_file(request: web.Request) -> bool:
    """They hold no data, and a browser loads them before any script can add the key."""
    return request.path == "/" or request.path.startswith("/static/")


def _offered_key(request: web.Request) -> str:
    protocol, _, key = request.headers.get(hdrs.SEC_WEBSOCKET_PROTOCOL, "").partition(",")
    return key.strip() if protocol == SOCKET_PROTOCOL else request.headers.get(KEY_HEADER, "")


def _from_our_page(request: web.Request, host: str) -> bool:
    """The port counts: a page on another port of this host is sent with our cookie."""
    if origin := request.headers.get(hdrs.ORIGIN):
        return origin.lower() == f"http://{host.lower()}"
    return request.method in (hdrs.METH_GET, hdrs.METH_HEAD) and hdrs.UPGRADE not in request.headers


def _notice(status: int, heading: Text, markup: Text) -> web.Response:
    page = (
        f'<!doctype html><html lang="{spoken()}">'
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        f"<title>panesitter</title><style>{_NOTICE_STYLE}</style>"
        f"<h1>{html.escape(say(heading))}</h1><p>{say(markup)}</p></html>"
    )
    return web.Response(status=status, text=page, content_type="text/html")
