"""Runs one hook event. An agent waits for this at every prompt, so it imports little, and never fails or hangs."""

import json
import os
import signal
import socket
import sys
import time
from contextlib import suppress
from typing import Any

from memoryd import system
from memoryd.client import launch
from memoryd.client.channel import Channel
from memoryd.errors import BadParams, Storage, Unavailable, UnknownMethod
from memoryd.home import Home
from memoryd.integration import payloads

# The rest of the second is for Python's own start, and for spooling.
_WAIT_SECONDS = 0.7
_POLL_SECONDS = 0.01

Event = dict[str, Any]


class _TimeIsUp(BaseException):
    """No handler of ordinary errors may swallow it."""


def main(argv: list[str]) -> int:
    """Exit code 2 would block the user's prompt, so every failure is only a line on standard error."""
    try:
        signal.signal(signal.SIGALRM, _give_up)
        signal.setitimer(signal.ITIMER_REAL, _WAIT_SECONDS)
        try:
            _run(_client(argv))
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except (Exception, _TimeIsUp, KeyboardInterrupt) as error:
        with suppress(OSError):
            os.write(2, f"memoryd hook: {str(error) or type(error).__name__}\n".encode(errors="replace"))
    return 0


def _run(client: str) -> None:
    try:
        payload = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", errors="replace"))
    except ValueError as error:
        raise BadParams(f"standard input is not an event in JSON: {error}") from None
    event = payloads.event(client, payload)
    if event is None:
        return
    home = Home()
    try:
        try:
            text = _ask(home, client, event)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except _TimeIsUp, OSError, Unavailable, Storage, UnknownMethod:
        _spool(home, event | {"clientId": client})
        raise
    if text:
        with open(sys.stdout.fileno(), "w", closefd=False) as output:
            output.write(json.dumps(payloads.answer(payload, text)) + "\n")


def _ask(home: Home, client: str, event: Event) -> str:
    """Both requests go at once. If the first is refused, the daemon refuses the second too."""
    channel = Channel(launch.connect_running(home) or _start(home))
    registration = channel.request("host_bridge_register", {"clientId": client})
    request = channel.request("agent_hook_event", event)
    channel.wait(registration, lambda _: None)
    return str(channel.wait(request, lambda _: None)["text"])


def _start(home: Home) -> socket.socket:
    """What is started here outlives the hook, and shares none of its streams, for which the agent would wait."""
    import subprocess

    if home.read_card() and (older := system.connect(home.socket)):
        older.close()
        nowhere = subprocess.DEVNULL
        command = [sys.executable, "-P", "-m", "memoryd", "socket"]
        subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True)
    else:
        launch.spawn(home)
    while not (link := launch.connect_running(home)):
        time.sleep(_POLL_SECONDS)
    return link


def _spool(home: Home, event: Event) -> None:
    """A daemon that is not yet listening drains the spool when it starts. One that is must be told to."""
    from memoryd.client import spooling

    if (home.read_card() or {}).get("ephemeral"):
        return
    spooling.leave(home, event)
    if link := system.connect(home.socket):
        Channel(link).notify("agent_hook_drain", {})


def _client(argv: list[str]) -> str:
    """Flags that this version does not know are passed over."""
    words = [part for word in argv for part in word.split("=", 1)]
    if "--client" not in words[:-1]:
        raise BadParams("name the client with --client ID")
    return words[words.index("--client") + 1]


def _give_up(number: int, frame: object) -> None:
    raise _TimeIsUp("no answer came in time")
