"""The Python client: `from memoryd.client import Client`.

Hooks and forwarders use the other modules of this package and must start fast, so `Client` is imported on first use.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memoryd.client.typed import Client

__all__ = ["Client"]


def __getattr__(name: str) -> object:
    if name != "Client":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from memoryd.client.typed import Client

    return Client
