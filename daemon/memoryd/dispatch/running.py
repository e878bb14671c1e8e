"""Runs a command for any interface: checks the access rule, reads the params, resolves the place, calls the handler."""

import asyncio
import inspect
import logging
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import inspect as types

from memoryd.core import Core, Part
from memoryd.dispatch.call import Call
from memoryd.dispatch.table import Command, Mode, Table
from memoryd.errors import BadParams, Forbidden, Internal, Limit, MemorydError, UnknownMethod
from memoryd.protocol.base import EXPLANATIONS, Params, Placed

log = logging.getLogger(__name__)

# Params as JSON, as plain data, or already in their type.
Given = bytes | msgspec.Raw | dict[str, Any] | Params | None

_LONGEST_MESSAGE = 600


class Dispatcher(Part):
    """The daemon's table. Interfaces other than the socket run commands through `run`."""

    table: Table

    async def run(self, call: Call, method: str, given: Given = None) -> Any:
        return await execute(call, *self.find(method, given))

    def find(self, method: str, given: Given) -> tuple[Command, Given]:
        command = self.table.commands.get(method)
        if command is None:
            raise UnknownMethod(f"there is no method {method[:100]}")
        if command.mode is not Mode.FORWARD:
            return command, given
        action, given = command.handler(None, _read(command, given))
        if action not in self.table.actions:
            raise BadParams(f"`action` is none of {', '.join(sorted(self.table.actions))}")
        return self.table.actions[action], given


async def execute(call: Call, command: Command, given: Given) -> Any:
    """The command's result. Whatever goes wrong comes out as a `MemorydError`."""
    core = call.core
    try:
        if command.owner_only and not call.caller.is_owner:
            raise Forbidden(f"{command.name} is for the owner, and this client is confined")
        if inspect.iscoroutinefunction(command.handler):
            params = await core.loop.run_in_executor(core.readers, _enter, call, command, given)
            return await command.handler(call, params)
        if command.mode is Mode.LONG:
            return await _run_job(core, call, command, given)
        pool = core.writer if command.mode is Mode.WRITE else core.readers
        return await core.loop.run_in_executor(pool, _run, call, command, given)
    except MemorydError:
        raise
    except Exception as error:
        log.exception("%s failed", command.name)
        raise Internal(f"{command.name} failed with {type(error).__name__}; see {core.home.log}") from error
    finally:
        call.end_progress()


async def _run_job(core: Core, call: Call, command: Command, given: Given) -> Any:
    """A thread cannot be stopped from outside, so it is asked to, and its own outcome is the answer."""
    job = core.loop.run_in_executor(core.jobs, _run, call, command, given)
    try:
        return await asyncio.shield(job)
    except asyncio.CancelledError:
        call.cancelled.set()
        return await job


def _run(call: Call, command: Command, given: Given) -> Any:
    store = call.core.store
    if command.mode is Mode.WRITE:
        params = _read(command, given)
        with store.write() as call.db:
            return command.handler(call, _enter(call, command, params))
    params = _enter(call, command, given)
    if command.mode is Mode.READ:
        with store.read() as call.db:
            return command.handler(call, params)
    return command.handler(call, params)


def _enter(call: Call, command: Command, given: Given) -> Params:
    params = _read(command, given)
    call.token = getattr(params, "work_done_token", None)
    if isinstance(params, Placed):
        call.place = call.resolve(params)
    return params


def _read(command: Command, given: Given) -> Params:
    if isinstance(given, Params):
        return given
    try:
        body = given if isinstance(given, bytes | msgspec.Raw) else msgspec.json.encode(given)
        return msgspec.json.decode(body if len(body) > 4 or bytes(body) != b"null" else b"{}", type=command.params)
    except RecursionError:
        raise Limit("the params are nested too deeply") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise BadParams(_explain(str(error), command.params)) from None


def _explain(message: str, params: type[Params]) -> str:
    if message.startswith("Invalid enum value"):
        field = re.findall(r"\w*[a-zA-Z]\w*", message)[-1]
        message = f"`{field}` is none of {', '.join(dict.fromkeys(_choices(types.type_info(params), field)))}"
    for pattern, explanation in EXPLANATIONS.items():
        message = message.replace(f"`str` matching regex {pattern!r}", explanation)
    return message.replace("`$.", "`")[:_LONGEST_MESSAGE]


def _choices(kind: types.Type, field: str, name: str = "") -> Iterator[str]:
    """The values that a field may take, wherever it lies in a type."""
    match kind:
        case types.LiteralType() if name == field:
            yield from map(str, kind.values)
        case types.StructType():
            for each in kind.fields:
                yield from _choices(each.type, field, each.encode_name)
        case types.UnionType():
            for member in kind.types:
                yield from _choices(member, field, name)
        case types.ListType():
            yield from _choices(kind.item_type, field, name)
