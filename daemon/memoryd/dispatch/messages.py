"""JSON-RPC 2.0 messages: reading the envelope of a request, and writing answers."""

import itertools
import json
import re
from typing import Any

import msgspec
from msgspec import UNSET, Raw

from memoryd.errors import BadJson, BadParams, BadRequest, Limit, MemorydError
from memoryd.framing import glimpse_id

MAX_VALUES = 1_000_000
# Each match runs to the next comma or opening bracket that is not inside a string.
_OPENER = re.compile(rb'(?:[^",\[{]++|"(?:[^"\\]++|\\.?)*+"?)*+(?:[,\[{]|\Z)', re.DOTALL)


class Envelope(msgspec.Struct):
    """A message, with its params left as JSON. One without a method answers a request of ours."""

    jsonrpc: Any = None
    id: Any = UNSET
    method: Any = UNSET
    params: Raw = Raw(b"null")
    result: Raw = Raw()
    error: Raw = Raw()


class Unreadable(Exception):
    """A message that gets an error without being run."""

    def __init__(self, id: object, error: MemorydError) -> None:
        self.answer = failure(id, error)


_decode = msgspec.json.Decoder(Envelope).decode


def read(body: bytes) -> Envelope:
    if len(body) > MAX_VALUES and _has_too_many_values(body):
        raise Unreadable(Raw(glimpse_id(body)), Limit(f"a message may hold {MAX_VALUES:,} JSON values at most"))
    try:
        message = _decode(body)
    except RecursionError:
        raise Unreadable(Raw(glimpse_id(body)), Limit("the message is nested too deeply")) from None
    except msgspec.ValidationError:
        raise Unreadable(None, BadRequest("a message must be one JSON object; batches are not supported")) from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise _diagnose(body, error) from None
    if not (message.id in (UNSET, None) or type(message.id) in (int, float, str)):
        raise Unreadable(None, BadRequest("`id` must be a number or a string"))
    is_answer = message.method is UNSET and (len(message.result) or len(message.error))
    if message.jsonrpc != "2.0" or not (is_answer or isinstance(message.method, str)):
        problem = BadRequest('a request needs `"jsonrpc": "2.0"` and a `method` that is a string')
        raise Unreadable(None if message.id is UNSET else message.id, problem)
    return message


def success(id: object, result: object) -> bytes:
    return msgspec.json.encode({"jsonrpc": "2.0", "id": id, "result": result})


def failure(id: object, error: MemorydError) -> bytes:
    # A file name in the message may hold bytes that are not UTF-8.
    message = str(error).encode(errors="backslashreplace").decode()
    return msgspec.json.encode({"jsonrpc": "2.0", "id": id, "error": error.to_wire() | {"message": message}})


def notification(method: str, params: object) -> bytes:
    return msgspec.json.encode({"jsonrpc": "2.0", "method": method, "params": params})


def _has_too_many_values(body: bytes) -> bool:
    """Decoded, a frame full of empty lists would take thirty times its size before any other limit was looked at."""
    if sum(map(body.count, (b",", b"[", b"{"))) <= MAX_VALUES:
        return False
    return any(True for _ in itertools.islice(_OPENER.finditer(body), MAX_VALUES, MAX_VALUES + 1))


def _diagnose(body: bytes, error: Exception) -> Unreadable:
    """Other languages' encoders write lone surrogates and NaN, and their callers wait for an answer under the id."""
    try:
        id = json.loads(body.decode())["id"]
        msgspec.json.encode(id)
    except ValueError, LookupError, TypeError, RecursionError:
        return Unreadable(None, BadJson(f"the message is not JSON in UTF-8: {error}"))
    return Unreadable(
        id,
        BadParams("the params hold a lone surrogate (half a character, or a name that is not UTF-8), NaN or Infinity"),
    )
