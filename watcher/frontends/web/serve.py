"""Runs the dashboard inside the watcher."""

import asyncio
import errno
import logging
from contextlib import closing
from importlib import resources
from pathlib import PurePath

import structlog
from aiohttp import web
from aiohttp.typedefs import Handler

from watcher.common.errors import UserError
from watcher.config.model import Web
from watcher.context import Context
from watcher.frontends.web import address, api, credentials
from watcher.frontends.web.auth import Auth, add_headers
from watcher.frontends.web.feed import Feed

log = structlog.get_logger(__name__)

MOST_CONNECTIONS = 96
_BACKLOG = 32
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


async def serve(context: Context) -> None:
    """Until it is cancelled."""
    settings, feed = context.config.web, Feed(context)
    credentials.current()
    # aiohttp would log each request's line, token and all, and a traceback for any stranger's malformed one.
    silent = logging.Logger("dashboard", logging.CRITICAL + 1)
    runner = web.AppRunner(
        _application(context, feed), access_log=None, logger=silent, shutdown_timeout=0.2, keepalive_timeout=60
    )
    await runner.setup()
    try:
        with closing(await _listen(runner, settings)):
            log.info("serving the dashboard; `panesitter web` prints its sign-in link", at=address.origin(settings))
            if not address.is_loopback(settings):
                log.warning("the dashboard is open to the network, unencrypted; an SSH tunnel is safer")
            await feed.run()
    finally:
        await runner.cleanup()


async def _listen(runner: web.AppRunner, settings: Web) -> asyncio.Server:
    server = runner.server
    assert server is not None

    def accept() -> web.RequestHandler:
        # Connections that only sit there must not use up the file descriptors that the sweep needs.
        for oldest in server.connections[:-MOST_CONNECTIONS]:
            oldest.force_close()
        return server()

    try:
        return await asyncio.get_running_loop().create_server(accept, settings.host, settings.port, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE:
            problem = f"port {settings.port} is in use; stop what uses it, or set another `port`"
        elif number == errno.EACCES:
            problem = f"port {settings.port} needs privileges; set a `port` above 1023"
        else:
            problem = f"it cannot listen on {settings.host} ({error}); set `host` to an address of this machine"
        raise UserError(f"{problem} under [web] in the config") from None


def _application(context: Context, feed: Feed) -> web.Application:
    # Read once, so that an upgrade under a running watcher cannot mix a new page with an old server.
    folder = resources.files(__package__) / "static"
    files = {file.name: file.read_bytes() for file in folder.iterdir() if PurePath(file.name).suffix in _TYPES}

    async def static(request: web.Request) -> web.Response:
        name = request.match_info.get("name", "index.html")
        if name not in files:
            raise web.HTTPNotFound
        return web.Response(body=files[name], content_type=_TYPES[PurePath(name).suffix], charset="utf-8")

    async def call(request: web.Request) -> web.Response:
        try:
            return await api.answer(context, request)
        finally:
            feed.wake()

    async def signed_in(request: web.Request) -> web.Response:
        """Whoever is not has been turned away already."""
        return web.Response(status=204)

    auth = Auth(context.config.web)
    application = web.Application(middlewares=[_report_faults, auth.guard], client_max_size=api.LARGEST_BODY)
    application.on_response_prepare.append(add_headers)
    application.router.add_get("/", static)
    application.router.add_get("/static/{name}", static)
    application.router.add_get("/api/signed-in", signed_in)
    application.router.add_get("/api/live", feed.connect)
    application.router.add_post("/api/agents/{agent:[0-9]{1,16}}/{call}", call)
    return application


@web.middleware
async def _report_faults(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except (web.HTTPException, ConnectionError):
        raise
    except Exception:
        log.exception("a dashboard request failed")
        raise web.HTTPInternalServerError(text="The watcher failed at this; see `panesitter log`.") from None
