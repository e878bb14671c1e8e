"""The HTTP server: it checks where each request comes from and what it carries, then hands it on."""

import logging
import socket

from aiohttp import web
from aiohttp.typedefs import Handler

from memoryd.upstream.link import LONGEST_HEADER, MOST_HEADERS
from memoryd.web import proxy, rpc
from memoryd.web.answers import bearer, refusal
from memoryd.web.listener import ADDRESS, Listener
from memoryd.web.page import Page

log = logging.getLogger(__name__)

_SHUTDOWN_SECONDS = 1.0


async def serve(listener: Listener, link: socket.socket) -> web.AppRunner:
    hosts = {f"{name}:{listener.port}" for name in (ADDRESS, "localhost")}
    page = Page(listener)

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        """Any web page can make a browser call loopback, under its own host name or from its own origin."""
        host = request.headers.get("Host", "").lower()
        if host not in hosts:
            return refusal(403, "bad_host", f"the Host header must be {ADDRESS}:{listener.port}")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            return refusal(403, "bad_origin", "requests from other origins are refused")
        try:
            return await handler(request)
        except web.HTTPException, ConnectionError:
            raise
        except Exception:
            log.exception("an HTTP request failed")
            raise

    async def route(request: web.Request) -> web.StreamResponse:
        if (name := page.name_in(request)) is not None:
            return await page.answer(name, request)
        caller = listener.caller_for(bearer(request))
        if caller is None:
            advice = "`memoryd token create CLIENT` makes a token, and `memoryd ui` opens the page"
            return refusal(401, "invalid_api_key", f"this needs `Authorization: Bearer TOKEN`; {advice}")
        if request.rel_url.raw_path.startswith(f"{proxy.PREFIX}/"):
            return await proxy.forward(listener.core, caller, request)
        if (request.method, request.path) == ("POST", "/rpc"):
            return await rpc.answer(listener.core, caller, request)
        return refusal(404, "not_found", f"the proxy is under {proxy.PREFIX}/, and commands take POST /rpc")

    app = web.Application(middlewares=[guard])
    app.router.add_route("*", "/{path:(?s:.*)}", route)
    # Cancelling the handler of a client that has left hangs up on the upstream, which then stops generating.
    runner = web.AppRunner(
        app,
        handler_cancellation=True,
        auto_decompress=False,
        access_log=None,
        shutdown_timeout=_SHUTDOWN_SECONDS,
        max_line_size=LONGEST_HEADER,
        max_field_size=LONGEST_HEADER,
        max_headers=MOST_HEADERS,
    )
    await runner.setup()
    await web.SockSite(runner, link).start()
    return runner
