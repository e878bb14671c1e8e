"""Remembers what made a connection what it is, so that a new connection can be made the same."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from memoryd.client.channel import Channel, Disconnected, Message
from memoryd.errors import MemorydError

REGISTER = "host_bridge_register"
SUBSCRIBE = "agent_memory_subscribe"
# Tells, in either direction, the disk's text that a document was last in step with. It must outlive the daemon.
BASE = "$/memoryd/base"

_GREETINGS = ("initialized", "notifications/initialized", "workspace/didChangeWorkspaceFolders")
_ACTION_FAMILIES = {"memory": "agent_memory_", "project": "project_memory_"}


class Handshake:
    """`required` holds the requests without which a connection must not be used, above all its registration."""

    def __init__(self, required: list[tuple[str, Any]] | None = None) -> None:
        self.required = required or []
        self._unconfirmed: list[Any] = []
        self._greetings: list[tuple[str, Any]] = []
        self._documents: dict[str, dict[str, Any]] = {}
        self._bases: dict[str, str] = {}
        self._subscriptions: dict[str, dict[str, Any]] = {}
        self._projects: dict[str, Any] = {}

    def sending(self, method: str, params: Any) -> None:
        """A registration counts from now on unless it is refused, so that a lost answer cannot leave an owner."""
        if method == REGISTER and (method, params) not in self.required:
            self.required.append((method, params))
            self._unconfirmed.append(params)

    def refused(self, method: str, params: Any) -> None:
        if method == REGISTER and params in self._unconfirmed:
            self._unconfirmed.remove(params)
            self.required.remove((method, params))

    def answered(self, method: str, params: Any, result: Any) -> None:
        """Note a request that succeeded."""
        if method == "host_bridge_action":
            family, _, name = params["action"].partition(".")
            method, params = _ACTION_FAMILIES.get(family, "") + name, params.get("params")
        if method == REGISTER and params in self._unconfirmed:
            self._unconfirmed.remove(params)
        elif method == "initialize" and (method, params) not in self.required:
            self.required.append((method, params))
        elif method == SUBSCRIBE:
            self._subscriptions[result["subscription"]] = _place(params) | {"since": result["clock"]}
        elif method == "agent_memory_unsubscribe":
            self._subscriptions.pop(result["subscription"], None)
        elif method == "project_memory_close":
            self._projects.pop(json.dumps(_place(params)), None)
        elif method.startswith("project_memory_") and method != "project_memory_list":
            self._projects[json.dumps(_place(params))] = _place(params)

    def notified(self, method: str, params: Any) -> None:
        """Note a notification, in either direction."""
        # A malformed one is the daemon's to deal with.
        with suppress(LookupError, TypeError):
            if method in _GREETINGS:
                self._greetings.append((method, params))
            elif method == "textDocument/didOpen":
                self._documents[params["textDocument"]["uri"]] = params["textDocument"]
                self._bases[params["textDocument"]["uri"]] = params["textDocument"]["text"]
            elif method == "textDocument/didSave":
                self._bases[params["textDocument"]["uri"]] = self._documents[params["textDocument"]["uri"]]["text"]
            elif method == BASE and params["uri"] in self._documents:
                self._bases[params["uri"]] = params["text"]
            elif method == "textDocument/didChange":
                document = params["textDocument"]
                self._documents[document["uri"]] |= document | {"text": params["contentChanges"][-1]["text"]}
            elif method == "textDocument/didClose":
                del self._documents[params["textDocument"]["uri"]], self._bases[params["textDocument"]["uri"]]
            elif method == "agent_memory_changed":
                self._subscriptions[params["subscription"]]["since"] = params["clock"]

    def replay(self, channel: Channel, on_other: Callable[[Message], object]) -> None:
        """Registration goes first, and its failure is raised, so a confined client never comes back as the owner."""
        for method, params in sorted(self.required, key=lambda request: request[0] != REGISTER):
            channel.call(method, params, on_other)
        opened = [("textDocument/didOpen", {"textDocument": document}) for document in self._documents.values()]
        bases = [(BASE, {"uri": uri, "text": text}) for uri, text in self._bases.items()]
        for method, params in (*self._greetings, *bases, *opened):
            channel.notify(method, params)
        optional = [("project_memory_open", params) for params in self._projects.values()]
        for method, params in optional + [(SUBSCRIBE, params) for params in self._subscriptions.values()]:
            try:
                result = channel.call(method, params, on_other)
            except Disconnected:
                raise
            except MemorydError:
                continue
            if method == SUBSCRIBE and result.pop("fresh"):
                reset = result | {"change": "reset", "ids": []}
                on_other({"jsonrpc": "2.0", "method": "agent_memory_changed", "params": reset})


def is_replayed(method: object) -> bool:
    """Whether a command may leave a connection in a state that a new one must be put in."""
    families = ("host_bridge_", "project_memory_", SUBSCRIBE, "agent_memory_unsubscribe")
    return isinstance(method, str) and method.startswith(families)


def _place(params: Any) -> dict[str, Any]:
    names = ("memoryScope", "projectId", "root", "sessionId", "runId")
    return {name: params[name] for name in names if params and params.get(name)}
