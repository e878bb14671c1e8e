"""Forwards `/v1` to the upstream. Bytes pass both ways as they arrive; only a prompt that gets memory is changed."""

from collections.abc import Iterable, Mapping
from urllib.parse import unquote

import aiohttp
from aiohttp import web

from memoryd.core import Core
from memoryd.errors import Unavailable
from memoryd.scopes.callers import Caller
from memoryd.upstream import prompts
from memoryd.upstream.injection import Injection
from memoryd.upstream.link import Upstream
from memoryd.web.answers import bearer, refusal

PREFIX = "/v1"

_FORMATS = {"/chat/completions": prompts.CHAT, "/responses": prompts.RESPONSES}
# A prompt must be held whole to be changed. A larger one, like any upload, is passed on piece by piece.
_LARGEST_PROMPT = 64 << 20
_ONE_HOP = {"connection", "keep-alive", "proxy-authenticate", "proxy-authorization", "proxy-connection", "te"}
_ONE_HOP |= {"trailer", "transfer-encoding", "upgrade"}
_NOT_SENT = {
    "host",
    "authorization",
    "api-key",
    "x-api-key",
    "cookie",
    "origin",
    "referer",
    "expect",
    "accept-encoding",
}
_NOT_RETURNED = {"set-cookie", "alt-svc", "access-control-allow-origin", "access-control-allow-credentials"}


async def forward(core: Core, caller: Caller, request: web.Request) -> web.StreamResponse:
    upstream, token = core.part(Upstream), bearer(request)
    target = request.rel_url.raw_path_qs.removeprefix(PREFIX)
    if ".." in unquote(request.path).replace("\\", "/").replace(";", "/").split("/"):
        return refusal(400, "bad_path", f"a path may not lead out of {PREFIX}")
    if token in unquote(target):
        return refusal(400, "token_in_url", "the token belongs in the Authorization header, never in the URL")
    try:
        upstream.require()
    except Unavailable as error:
        return refusal(503, "no_upstream", str(error))
    body = await _body(core, caller, request)
    dropped = _NOT_SENT | {"content-length"} if isinstance(body, bytes) else _NOT_SENT
    headers = [(name, value) for name, value in _passing(request.headers, dropped) if token not in value]
    reply = web.StreamResponse()
    try:
        async with upstream.request(request.method, target, headers, body) as response:
            await _relay(upstream, response, request, reply)
    except Unavailable as error:
        if not reply.prepared:
            return refusal(502, "upstream_failed", str(error))
        # Ending the reply in good order would pass half an answer off as a whole one.
        if request.transport:
            request.transport.close()
    return reply


async def _body(core: Core, caller: Caller, request: web.Request) -> bytes | aiohttp.StreamReader | None:
    if not request.body_exists:
        return None
    format = _FORMATS.get(request.path.removeprefix(PREFIX).rstrip("/"))
    if not (format and core.config.proxy.inject and request.method == "POST"):
        return request.content
    if (request.content_length or 0) > _LARGEST_PROMPT:
        return request.content
    body = await request.clone(client_max_size=_LARGEST_PROMPT).read()
    return await core.loop.run_in_executor(core.readers, core.part(Injection).apply, caller, body, format)


async def _relay(
    upstream: Upstream, response: aiohttp.ClientResponse, request: web.Request, reply: web.StreamResponse
) -> None:
    reply.set_status(response.status)
    # The HTTP client has undone any compression, and an error may lose the key, so those lengths no longer hold.
    is_resized = "Content-Encoding" in response.headers or not response.ok
    dropped = _NOT_RETURNED | {"content-encoding", "content-length"} if is_resized else _NOT_RETURNED
    for name, value in _passing(response.headers, dropped):
        reply.headers.add(name, upstream.without_key(value.encode(errors="replace")).decode())
    if response.ok:
        await reply.prepare(request)
        async for piece in response.content.iter_any():
            await reply.write(piece)
    else:
        said = upstream.without_key(await response.read())
        reply.content_length = len(said)
        await reply.prepare(request)
        await reply.write(said)


def _passing(headers: Mapping[str, str], dropped: set[str]) -> Iterable[tuple[str, str]]:
    left_out = _ONE_HOP | dropped | {name.strip().lower() for name in headers.get("Connection", "").split(",")}
    return ((name, value) for name, value in headers.items() if name.lower() not in left_out)
