"""JSON-RPC over HTTP: one request in each POST."""

from aiohttp import web
from msgspec import UNSET

from memoryd.core import Core
from memoryd.dispatch import messages
from memoryd.dispatch.call import Call
from memoryd.dispatch.running import Dispatcher
from memoryd.errors import BadRequest, Limit, MemorydError
from memoryd.framing import MAX_FRAME
from memoryd.scopes.callers import Caller
from memoryd.web.answers import JSON


async def answer(core: Core, caller: Caller, request: web.Request) -> web.Response:
    try:
        body = await request.clone(client_max_size=MAX_FRAME).read()
    except web.HTTPRequestEntityTooLarge:
        error = Limit(f"a request may hold {MAX_FRAME >> 20} MiB at most")
        return web.Response(status=413, body=messages.failure(None, error), content_type=JSON)
    except ConnectionError:
        return web.Response(status=400)
    said = await _run(Call(core, caller), body)
    return web.Response(body=said, content_type=JSON) if said else web.Response(status=204)


async def _run(call: Call, body: bytes) -> bytes | None:
    try:
        message = messages.read(body)
    except messages.Unreadable as problem:
        return problem.answer
    if message.method is UNSET:
        return messages.failure(None, BadRequest("a request needs a `method`"))
    try:
        result = await call.core.part(Dispatcher).run(call, message.method, message.params)
    except MemorydError as error:
        return None if message.id is UNSET else messages.failure(message.id, error)
    finally:
        for action in call.afterwards:
            call.core.loop.call_soon(action)
    return None if message.id is UNSET else messages.success(message.id, result)
