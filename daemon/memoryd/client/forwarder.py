"""Carries an editor's or an agent's stdio to the daemon, and hides it when the daemon is replaced."""

import json
import os
import queue
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from memoryd import system
from memoryd.client import launch
from memoryd.client.channel import Channel, Disconnected, Message
from memoryd.client.handshake import BASE, Handshake, is_replayed
from memoryd.errors import MemorydError
from memoryd.framing import Oversized
from memoryd.home import Home

_POLL_SECONDS = 1.0
_LAST_ANSWERS_SECONDS = 30
_RESTARTS = 3
_OWN_ID = "memoryd-unasked-"


class Forwarder:
    """`write` sends one message to the program that started us."""

    def __init__(self, home: Home, handshake: Handshake, write: Callable[[bytes], object]) -> None:
        self._home = home
        self._handshake = handshake
        self._write = write
        self._channel: Channel | None = None
        self._in_flight: dict[str, Message] = {}
        self._parent = os.getppid()
        self._editor: int | None = None
        self._shut_down = False
        self._state = threading.Condition()
        self._output = threading.Lock()
        self._exit_codes: queue.Queue[int] = queue.Queue()

    def run(self, incoming: Iterable[bytes | Oversized]) -> int:
        """Forward until the input ends or the program that started us is gone. Returns the exit code."""
        with self._state:
            self._connect()
        threading.Thread(target=self._carry_up, args=(incoming,), daemon=True).start()
        while True:
            try:
                return self._exit_codes.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                if os.getppid() != self._parent or (self._editor and not system.is_alive(self._editor)):
                    return 0

    def _carry_up(self, incoming: Iterable[bytes | Oversized]) -> None:
        code = 0
        try:
            for count, body in enumerate(incoming):
                if isinstance(body, Oversized):
                    self._fail(json.loads(body.request_id), body.error)
                elif (message := _parse(body)).get("method") == "exit":
                    code = 0 if self._shut_down else 1
                    break
                elif "id" not in message and is_replayed(message.get("method")):
                    # Only an answer tells whether it took effect, so it goes as a request of our own.
                    message["id"] = f"{_OWN_ID}{count}"
                    self._send(json.dumps(message).encode(), message)
                else:
                    self._note(message)
                    self._send(body, message)
        except MemorydError as error:
            code = 1
            self._fail(None, error)
        finally:
            with self._state:
                self._state.wait_for(lambda: not self._in_flight, _LAST_ANSWERS_SECONDS)
            self._exit_codes.put(code)

    def _note(self, message: Message) -> None:
        self._shut_down |= message.get("method") == "shutdown"
        if message.get("method") == "initialize" and isinstance(message.get("params"), dict):
            editor = message["params"].get("processId")
            # An editor outside our container names a process that we cannot see.
            if isinstance(editor, int) and editor > 0 and system.is_alive(editor):
                self._editor = editor

    def _send(self, body: bytes, message: Message, *, retry: bool = True) -> None:
        key = json.dumps(message["id"]) if "id" in message and "method" in message else None
        try:
            with self._state:
                channel = self._connect()
                if key:
                    self._in_flight[key] = message
                    self._handshake.sending(message["method"], message.get("params"))
                elif "method" in message:
                    self._handshake.notified(message["method"], message.get("params"))
        except MemorydError as error:
            with self._state:
                # Nobody hears that these failed, so the next daemon must have them.
                if key and _is_own(message["id"]):
                    self._handshake.sending(message["method"], message.get("params"))
                elif not key and "method" in message:
                    self._handshake.notified(message["method"], message.get("params"))
            if key:
                self._fail(message["id"], error)
            return
        try:
            channel.send(body)
        except Disconnected:
            # It never arrived, so the next daemon can have it, unless it was already answered as lost.
            with self._state:
                unanswered = retry and key and self._in_flight.pop(key, None)
                self._state.wait_for(lambda: self._channel is not channel)
            if unanswered:
                self._send(body, message, retry=False)

    def _connect(self) -> Channel:
        if self._channel is None:
            channel = Channel(launch.connect(self._home))
            try:
                self._handshake.replay(channel, lambda message: self._deliver(json.dumps(message).encode()))
            except MemorydError:
                channel.close()
                raise
            self._channel = channel
            threading.Thread(target=self._carry_down, args=(channel,), daemon=True).start()
        return self._channel

    def _carry_down(self, channel: Channel) -> None:
        with suppress(Disconnected):
            while True:
                self._deliver(channel.receive())
        with self._state:
            self._channel = None
            for request in self._in_flight.values():
                self._fail(request["id"], Disconnected())
            self._in_flight.clear()
            self._state.notify_all()
        self._recover()

    def _deliver(self, body: bytes) -> None:
        message = _parse(body)
        with self._state:
            if "method" in message:
                self._handshake.notified(message["method"], message.get("params"))
            elif request := self._in_flight.pop(json.dumps(message.get("id")), None):
                if "result" in message:
                    self._handshake.answered(request["method"], request.get("params"), message["result"])
                else:
                    self._handshake.refused(request["method"], request.get("params"))
            if message.get("method") != BASE and not _is_own(message.get("id")):
                self._emit(body)
            self._state.notify_all()

    def _recover(self) -> None:
        """Start a daemon that died again. One that was stopped on purpose stays so, until somebody needs it."""
        restarts = _RESTARTS if self._home.read_card() else 0
        time.sleep(0.1)
        while self._channel is None and not self._shut_down:
            with suppress(MemorydError):
                running = launch.connect_running(self._home)
                if running:
                    running.close()
                if running or restarts > 0:
                    restarts -= 1
                    with self._state:
                        self._connect()
                    return
            time.sleep(_POLL_SECONDS)

    def _fail(self, id: object, error: MemorydError) -> None:
        if not _is_own(id):
            self._emit(json.dumps({"jsonrpc": "2.0", "id": id, "error": error.to_wire()}).encode())

    def _emit(self, body: bytes) -> None:
        try:
            with self._output:
                self._write(body)
        except OSError:
            self._exit_codes.put(0)


def _is_own(id: object) -> bool:
    return isinstance(id, str) and id.startswith(_OWN_ID)


def _parse(body: bytes) -> Message:
    """What is not a JSON object is passed on all the same, for the daemon to answer."""
    try:
        message: Any = json.loads(body)
    except UnicodeError:
        # The daemon mends a buffer's text in the same way, and refuses any other such message.
        message = _parse(body.decode(errors="replace").replace("\0", "\ufffd").encode())
        return message if str(message.get("method")).startswith("textDocument/did") else {}
    except ValueError, RecursionError:
        return {}
    return message if isinstance(message, dict) else {}
