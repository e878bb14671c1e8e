"""The errors that reach a client, each with its JSON-RPC code and `data.kind`."""

from typing import Any, ClassVar


class MemorydError(Exception):
    """A request that failed, with a message that names the cause."""

    code: ClassVar[int] = -32803
    kind: ClassVar[str | None] = None

    def to_wire(self) -> dict[str, Any]:
        error: dict[str, Any] = {"code": self.code, "message": str(self)}
        if self.kind:
            error["data"] = {"kind": self.kind}
        return error

    @staticmethod
    def from_wire(error: dict[str, Any]) -> MemorydError:
        identity = (error["code"], (error.get("data") or {}).get("kind"))
        known = {(each.code, each.kind): each for each in MemorydError.__subclasses__()}
        return known.get(identity, MemorydError)(error["message"])


class BadJson(MemorydError):
    code = -32700


class BadRequest(MemorydError):
    code = -32600


class UnknownMethod(MemorydError):
    code = -32601


class BadParams(MemorydError):
    code = -32602


class Internal(MemorydError):
    code = -32603


class Cancelled(MemorydError):
    code = -32800


class Forbidden(MemorydError):
    kind = "forbidden"


class NotFound(MemorydError):
    kind = "notFound"


class Conflict(MemorydError):
    kind = "conflict"


class Limit(MemorydError):
    kind = "limit"


class Unavailable(MemorydError):
    kind = "unavailable"


class Storage(MemorydError):
    kind = "storage"
