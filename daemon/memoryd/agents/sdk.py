"""Imports the MCP server with as little of the SDK as it needs."""

import importlib
import importlib.util
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from memoryd.core import Core, Part


class Sdk(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._lock = threading.Lock()

    def server(self) -> ModuleType:
        """This takes a while the first time, which only an agent should pay, and not on the event loop."""
        with self._lock, _lazy_validators():
            for package in ("mcp", "mcp.server"):
                _defer(package)
            return importlib.import_module("memoryd.agents.server")


@contextmanager
def _lazy_validators() -> Iterator[None]:
    """The SDK declares hundreds of models, of which a server uses a few. Building them all is half of its import."""
    from pydantic import BaseModel

    BaseModel.model_config["defer_build"] = True
    try:
        yield
    finally:
        del BaseModel.model_config["defer_build"]


def _defer(name: str) -> None:
    """Let a package's modules be imported, and run its `__init__` only if something is asked of the package itself.

    Those of the SDK bring in its client, an HTTP client and a cryptography library, a quarter of its RAM.
    """
    spec = None if name in sys.modules else importlib.util.find_spec(name)
    if spec is None or (loader := spec.loader) is None:
        return
    package = sys.modules[name] = importlib.util.module_from_spec(spec)

    def complete(attribute: str) -> object:
        del vars(package)["__getattr__"]
        loader.exec_module(package)
        return getattr(package, attribute)

    vars(package)["__getattr__"] = complete
