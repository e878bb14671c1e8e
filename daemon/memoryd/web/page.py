"""The routes of the owner's page: its files, signing in, commands, downloads and live updates."""

import asyncio
import secrets
import tempfile
from pathlib import Path

import msgspec
from aiohttp import web

from memoryd import system
from memoryd.dispatch.call import Call
from memoryd.dispatch.running import Dispatcher
from memoryd.errors import MemorydError
from memoryd.scopes.callers import Caller
from memoryd.web import live, rpc
from memoryd.web.answers import JSON, bearer, refusal
from memoryd.web.listener import Listener

_FILES = Path(__file__).with_name("static")
# Python would ask the system for these types, and a browser refuses a module that has the wrong one.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_PIECE_BYTES = 1 << 20


class Page:
    """A session travels in a header, from the tab's own storage. A cookie would go to every other port of this host."""

    def __init__(self, listener: Listener) -> None:
        self._core = listener.core
        self._visits = listener.visits
        self._files = {path.relative_to(_FILES).as_posix(): path for path in _FILES.rglob("*") if path.suffix in _TYPES}

    def name_in(self, request: web.Request) -> str | None:
        """What a request names below the page's path, if it is for the page."""
        prefix = f"/ui/{self._visits.path}/".encode()
        path = request.rel_url.raw_path.encode(errors="replace")
        return path[len(prefix) :].decode() if secrets.compare_digest(path[: len(prefix)], prefix) else None

    async def answer(self, name: str, request: web.Request) -> web.StreamResponse:
        if request.method == "GET" and name == "live":
            return await live.serve(self._core, self._visits, request)
        if request.method == "GET" and (file := self._files.get(name or "index.html")):
            body = await asyncio.to_thread(file.read_bytes)
            return web.Response(body=body, content_type=_TYPES[file.suffix], charset="utf-8", headers=_HEADERS)
        if request.method == "POST" and name == "session":
            return await self._sign_in(request)
        if not self._visits.admits(bearer(request)):
            return refusal(401, "signed_out", "run `memoryd ui` for a new link")
        if request.method == "POST" and name == "rpc":
            return await self._run(request)
        if request.method == "POST" and name == "export":
            return await self._export(request)
        return refusal(404, "not_found", "the page has no such file")

    async def _sign_in(self, request: web.Request) -> web.Response:
        """A link is on the browser's command line, where other users of the machine can read it."""
        near, far = (request.get_extra_info(end, (None, 0))[1] for end in ("sockname", "peername"))
        if await asyncio.to_thread(system.is_other_user, near, far):
            return refusal(403, "other_user", "the browser must run as the user who runs the daemon")
        if session := self._visits.sign_in(bearer(request)):
            return web.Response(body=msgspec.json.encode({"session": session}), content_type=JSON, headers=_HEADERS)
        return refusal(401, "signed_out", "the link was used already, or has expired: run `memoryd ui` for a new one")

    async def _run(self, request: web.Request) -> web.Response:
        """Closing or reloading the tab must not cancel a download or a sync that it began."""
        return await asyncio.shield(self._core.spawn(rpc.answer(self._core, Caller(), request)))

    async def _export(self, request: web.Request) -> web.StreamResponse:
        """The query holds the params of `agent_memory_export`, and the browser chooses where the file goes."""
        with tempfile.TemporaryDirectory(prefix="memoryd-") as folder:
            path = Path(folder, "export")
            params = {**request.query, "path": str(path)}
            try:
                await self._core.part(Dispatcher).run(Call(self._core, Caller()), "agent_memory_export", params)
            except MemorydError as error:
                return refusal(400, "export_failed", str(error))
            file = path.open("rb")
        with file:
            reply = web.StreamResponse(headers=_HEADERS)
            await reply.prepare(request)
            while piece := await asyncio.to_thread(file.read, _PIECE_BYTES):
                await reply.write(piece)
        return reply
