"""Imports the MCP server with as little of the SDK as it needs."""

import importlib
import importlib.util
import sys
import threading
from types import ModuleType

from memoryd.core import Core, Part


class Sdk(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._lock = threading.Lock()

    def server(self) -> ModuleType:
        """This takes over half a second the first time, which only an agent should pay, and not on the event loop."""
        with self._lock:
            for package in ("mcp", "mcp.server"):
                _defer(package)
            return importlib.import_module("memoryd.agents.server")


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
