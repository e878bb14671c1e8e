"""One client on the socket. Our commands go to the table, and any other message to the connection's guest."""

import asyncio
import gc
import importlib
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import UNSET, Raw

from memoryd import surrogates
from memoryd.core import Core, Guest
from memoryd.dispatch import messages
from memoryd.dispatch.call import Call
from memoryd.dispatch.messages import Envelope, Unreadable
from memoryd.dispatch.running import Dispatcher, Given, execute
from memoryd.dispatch.table import Command, Mode
from memoryd.errors import BadJson, BadRequest, Cancelled, Limit, MemorydError, Unavailable, UnknownMethod
from memoryd.framing import STALL_SECONDS, Frames, Oversized, frame
from memoryd.scopes.callers import Caller

_READ_BYTES = 1 << 18
_LARGE_BYTES = 4 << 20
_MOST_UNREAD_BYTES = 8 << 20
_MOST_LONG_REQUESTS = 32
_IGNORED_SECONDS = 0.001
_FINISH_SECONDS = 5
_TEXTS = ("textDocument/didOpen", "textDocument/didChange")


class Connection:
    """Requests run in the order that they arrive, and the next is not read until the last answer is on its way. So a
    client that floods, or does not read, holds up only itself."""

    def __init__(self, core: Core, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.caller = Caller()
        self.guest: Guest | None = None
        self.on_close: list[Callable[[], object]] = []
        self._core = core
        self._dispatcher = core.part(Dispatcher)
        self._reader = reader
        self._writer = writer
        self._thread = threading.get_ident()
        self._long: dict[asyncio.Task[None], object] = {}
        self._handling = asyncio.Lock()
        self._answer_bytes = 0
        self._finishing = False

    async def serve(self) -> None:
        self._core.peers.add(self)
        try:
            with suppress(OSError):
                await self._read()
            # A client may close its sending half and still wait for its answers.
            await asyncio.gather(*self._long, return_exceptions=True)
        finally:
            self._core.peers.discard(self)
            self._core.peers_changed()
            self.close()
            for action in self.on_close:
                action()

    async def finish(self) -> None:
        """Let the request that is running get its answer, take no other, and hang up."""
        self._finishing = True
        for task in self._long:
            task.cancel()
        with suppress(TimeoutError):
            async with asyncio.timeout(_FINISH_SECONDS), self._handling:
                await asyncio.gather(*self._long, return_exceptions=True)
        self.close()

    def notify(self, method: str, params: object) -> None:
        body = messages.notification(method, params)
        if threading.get_ident() == self._thread:
            self.send(body)
        else:
            self._core.loop.call_soon_threadsafe(self.send, body)

    def send(self, body: bytes) -> None:
        transport = self._writer.transport
        if transport.is_closing():
            return
        if transport.get_write_buffer_size() > _MOST_UNREAD_BYTES + self._answer_bytes:
            transport.abort()
        else:
            transport.write(frame(body))

    async def drain(self) -> None:
        with suppress(OSError):
            await self._writer.drain()

    def close(self) -> None:
        self._writer.close()

    async def _read(self) -> None:
        frames = Frames()
        while data := await self._receive(frames):
            frames.feed(data)
            try:
                while not self._finishing and (body := frames.next()) is not None:
                    async with self._handling:
                        await self._handle(body)
                    await self.drain()
                    # Some messages are handled without waiting, so a flood of them would keep the loop to itself.
                    await asyncio.sleep(0)
                    if isinstance(body, bytes) and len(body) > _LARGE_BYTES:
                        # The traceback of a refusal holds the message in a cycle, which might stay for long.
                        gc.collect()
            except BadRequest as error:
                self.send(messages.failure(None, error))
                return

    async def _receive(self, frames: Frames) -> bytes:
        if frames.is_overdue:
            with suppress(TimeoutError):
                return await asyncio.wait_for(self._reader.read(_READ_BYTES), STALL_SECONDS)
            await self._handle(frames.refuse())
        return await self._reader.read(_READ_BYTES)

    async def _handle(self, body: bytes | Oversized) -> None:
        if isinstance(body, Oversized):
            self.send(messages.failure(Raw(body.request_id), body.error))
            return
        try:
            message = await asyncio.to_thread(messages.read, body) if len(body) > _READ_BYTES else messages.read(body)
        except Unreadable as problem:
            if not (self.guest and (mended := await asyncio.to_thread(_mend, body))):
                self.send(problem.answer)
                return
            message, body = mended
        try:
            if message.method in self._dispatcher.table.commands:
                await self._start(message.id, *self._dispatcher.find(message.method, message.params))
            else:
                await self._pass_on(message, body)
        except MemorydError as error:
            if message.id is not UNSET and message.method is not UNSET:
                self.send(messages.failure(message.id, error))
            else:
                # With no answer to slow it, a flood of these would keep the interpreter's lock from other threads.
                await asyncio.sleep(_IGNORED_SECONDS)

    async def _start(self, id: object, command: Command, given: Given) -> None:
        if command.mode is not Mode.LONG:
            await self._answer(id, command, given)
            return
        if len(self._long) >= _MOST_LONG_REQUESTS:
            raise Limit(f"a connection may have {_MOST_LONG_REQUESTS} long requests running at most")
        task = self._core.spawn(self._answer(id, command, given))
        self._long[task] = id
        task.add_done_callback(self._long.pop)
        # The task must have begun before it can be cancelled, or it would never answer.
        await asyncio.sleep(0)

    async def _answer(self, id: object, command: Command, given: Given) -> None:
        call = Call(self._core, self.caller, self)
        try:
            outcome = await execute(call, command, given)
        except MemorydError as error:
            outcome = error
        except asyncio.CancelledError:
            if command.mode is not Mode.LONG:
                raise
            outcome = (
                Unavailable("the daemon is stopping") if self._finishing else Cancelled("the request was cancelled")
            )
        if id is not UNSET:
            answer = (
                messages.failure(id, outcome) if isinstance(outcome, MemorydError) else messages.success(id, outcome)
            )
            self._answer_bytes = max(self._answer_bytes, len(answer))
            self.send(answer)
        for action in call.afterwards:
            action()

    async def _pass_on(self, message: Envelope, body: bytes) -> None:
        try:
            parsed: dict[str, Any] = msgspec.json.decode(body)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            if not (self.guest and (mended := await asyncio.to_thread(_mend, body))):
                raise BadJson(f"the message is not JSON in UTF-8: {error}") from None
            await self._pass_on(*mended)
            return
        if message.method == "$/cancelRequest" and isinstance(params := parsed.get("params"), dict):
            for task, id in self._long.items():
                if id == params.get("id") and not task.cancelling():
                    task.cancel()
        if self.guest is None and message.method == "initialize":
            # pygls takes half a second to import, which only an editor should pay, and not on the event loop.
            editor = await asyncio.to_thread(importlib.import_module, "memoryd.editor.session")
            self.guest = editor.Session(self._core, self)
        if self.guest is None:
            raise UnknownMethod(f"there is no method {str(message.method)[:100]}")
        await self.guest.receive(parsed)


def _mend(body: bytes) -> tuple[Envelope, bytes] | None:
    """A buffer's text with U+FFFD for what is no character. If it were dropped, the buffer would pass for saved."""
    mended = surrogates.replace(body.decode(errors="replace").encode())
    with suppress(Unreadable):
        if mended != body and (message := messages.read(mended)).method in _TEXTS:
            return message, mended
    return None
