"""Tells an open page what kind of thing has changed, over a WebSocket. The page then asks for what it shows."""

import asyncio
from contextlib import suppress

from aiohttp import WSMsgType, web

from memoryd.core import Core
from memoryd.web.credentials import Visits
from memoryd.web.news import News

_SIGNED_OUT = 4401
_GREETING_SECONDS = 10
_CLOSING_SECONDS = 1
_LONGEST_MESSAGE = 1024
_GATHER_SECONDS = 0.2


async def serve(core: Core, visits: Visits, request: web.Request) -> web.WebSocketResponse:
    """A browser cannot give a WebSocket a header, so its first message is the session."""
    socket = web.WebSocketResponse(timeout=_CLOSING_SECONDS, max_msg_size=_LONGEST_MESSAGE, compress=False)
    await socket.prepare(request)
    with suppress(TimeoutError):
        greeting = await socket.receive(_GREETING_SECONDS)
        if greeting.type is WSMsgType.TEXT and visits.admits(greeting.data):
            with visits.held(greeting.data):
                telling = core.spawn(_tell(core.part(News), socket))
                try:
                    await socket.receive()
                finally:
                    telling.cancel()
    await socket.close(code=_SIGNED_OUT)
    return socket


async def _tell(news: News, socket: web.WebSocketResponse) -> None:
    """A daemon that stops cancels this, and the page then learns at once that its session is over."""
    try:
        with news.followed() as reader, suppress(ConnectionError):
            while True:
                await socket.send_json(await reader.take())
                await asyncio.sleep(_GATHER_SECONDS)
    finally:
        await socket.close(code=_SIGNED_OUT)
