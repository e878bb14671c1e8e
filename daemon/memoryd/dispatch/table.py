"""Declares commands, and collects them into the table."""

import enum
import importlib
import inspect
import pkgutil
import typing
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from memoryd.core import Part
from memoryd.protocol.base import Params


class Mode(enum.Enum):
    """Where a handler runs. A connection's requests run in order, except that none waits for a `LONG` one."""

    READ = "on a reader thread, with a snapshot as `call.db`"
    WRITE = "on the writer thread, with the transaction as `call.db`"
    FREE = "on a reader thread, or on the event loop if it is async; it opens any transactions itself"
    LONG = "as FREE, but on a job thread, and it can be cancelled"
    FORWARD = "on the event loop; it returns a `Forward`, which names the command to run in its place"


@dataclass(frozen=True)
class Command:
    name: str
    handler: Callable[..., Any]
    params: type[Params]
    result: Any
    mode: Mode
    owner_only: bool
    action: str | None

    @property
    def doc(self) -> str:
        return inspect.getdoc(self.handler) or ""


class Forward(typing.NamedTuple):
    action: str
    params: dict[str, Any] | None


def command(
    name: str, mode: Mode, *, owner_only: bool = False, action: str | None = None
) -> Callable[[Callable[..., Any]], Command]:
    """Declare `handler(call, params)` as a command. Its annotations give the types, and its docstring the reference.

    `action` is its name under `host_bridge_action`.
    """

    def declare(handler: Callable[..., Any]) -> Command:
        hints = typing.get_type_hints(handler)
        result = Any if mode is Mode.FORWARD else hints["return"]
        return Command(name, handler, hints["params"], result, mode, owner_only, action)

    return declare


class Table:
    """All that the modules of a package declare. `notifications` maps each method to the type of its params."""

    def __init__(self, package: str = "memoryd.commands") -> None:
        found = pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}.")
        self.modules = [importlib.import_module(each.name) for each in found]
        declared = [value for module in self.modules for value in vars(module).values() if isinstance(value, Command)]
        self.commands = {each.name: each for each in declared}
        self.actions = {each.action: each for each in declared if each.action}
        self.parts: list[type[Part]] = [part for module in self.modules for part in getattr(module, "PARTS", ())]
        self.notifications: dict[str, type] = {}
        for module in self.modules:
            self.notifications |= getattr(module, "NOTIFICATIONS", {})
