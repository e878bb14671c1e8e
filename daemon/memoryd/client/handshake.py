"""Remembers what made a connection what it is, so that a new connection can be made the same."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from memoryd.client.channel import Channel, Disconnected, Message
from memoryd.errors import MemorydError

REGISTER = "host_bridge_register"
SUBSCRIBE = "agent_memory_subscribe"

_GREETINGS = ("initialized", "notifications/initialized", "workspace/didChangeWorkspaceFolders")
_ACTIONS = {"memory.subscribe": SUBSCRIBE, "memory.unsubscribe": "agent_memory_unsubscribe"}


class Handshake:
    """`required` holds the requests without which a connection must not be used, above all its registration."""

    def __init__(self, required: list[tuple[str, Any]] | None = None) -> None:
        self.required = required or []
        self._greetings: list[tuple[str, Any]] = []
        self._documents: dict[str, dict[str, Any]] = {}
        self._subscriptions: dict[str, dict[str, Any]] = {}
        self._projects: dict[str, Any] = {}

    def answered(self, method: str, params: Any, result: Any) -> None:
        """Note a request that succeeded."""
        if method == "host_bridge_action" and params["action"] in _ACTIONS:
            method, params = _ACTIONS[params["action"]], params.get("params")
        if method in (REGISTER, "initialize"):
            if (method, params) not in self.required:
                self.required.append((method, params))
        elif method == SUBSCRIBE:
            self._subscriptions[_place(params)] = {**(params or {}), "since": result["clock"]}
        elif method == "agent_memory_unsubscribe":
            self._subscriptions.pop(_place(params), None)
        elif method == "project_memory_close":
            self._projects.pop(_place(params), None)
        elif method.startswith("project_memory_"):
            self._projects[_place(params)] = json.loads(_place(params))

    def notified(self, method: str, params: Any) -> None:
        """Note a notification, in either direction."""
        # A malformed one is the daemon's to deal with.
        with suppress(LookupError, TypeError):
            if method in _GREETINGS:
                self._greetings.append((method, params))
            elif method == "textDocument/didOpen":
                self._documents[params["textDocument"]["uri"]] = params["textDocument"]
            elif method == "textDocument/didChange":
                document = params["textDocument"]
                self._documents[document["uri"]] |= document | {"text": params["contentChanges"][-1]["text"]}
            elif method == "textDocument/didClose":
                del self._documents[params["textDocument"]["uri"]]
            elif method == "agent_memory_changed":
                self._advance(params["clock"])

    def replay(self, channel: Channel, on_other: Callable[[Message], object]) -> None:
        """Registration goes first, and its failure is raised, so a confined client never comes back as the owner."""
        for method, params in sorted(self.required, key=lambda request: request[0] != REGISTER):
            channel.call(method, params, on_other)
        opened = [("textDocument/didOpen", {"textDocument": document}) for document in self._documents.values()]
        for method, params in (*self._greetings, *opened):
            channel.notify(method, params)
        optional = [("project_memory_open", params) for params in self._projects.values()]
        for method, params in optional + [(SUBSCRIBE, params) for params in self._subscriptions.values()]:
            try:
                result = channel.call(method, params, on_other)
            except Disconnected:
                raise
            except MemorydError:
                continue
            if method == SUBSCRIBE and result["fresh"]:
                params["since"] = result["clock"]
                reset = {"clock": result["clock"], "memoryScope": result["memoryScope"], "change": "reset", "ids": []}
                on_other({"jsonrpc": "2.0", "method": "agent_memory_changed", "params": reset})

    def _advance(self, clock: str) -> None:
        for params in self._subscriptions.values():
            if params["since"].partition(":")[0] == clock.partition(":")[0]:
                params["since"] = clock


def _place(params: Any) -> str:
    names = ("memoryScope", "projectId", "root", "sessionId", "runId")
    return json.dumps({name: params[name] for name in names if params and params.get(name)})
