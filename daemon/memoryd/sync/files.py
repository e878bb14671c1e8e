"""The files of a remote: change files, which are written once and checked by their hash, and `meta.json`."""

import hashlib
import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from memoryd.errors import Unavailable
from memoryd.protocol import memories
from memoryd.protocol.base import Id, Key
from memoryd.protocol.sync import RemoteMeta
from memoryd.store.remote_index import Entry
from memoryd.store.versions import ENDINGS, Ending, Logged
from memoryd.sync.remote import Remote
from memoryd.transfer.lines import FAULTS

VERSION = 1
USERS = "desktop"
FULL_BYTES = 1 << 20
MOST_BYTES = 64 << 20

_NO_BODY = msgspec.Raw()
_VersionId = Annotated[str, Meta(pattern=r"^[0-9a-f]{8,64}\Z")]
_Counter = Annotated[int, Meta(ge=0, lt=1 << 53)]


class Change(msgspec.Struct, kw_only=True, omit_defaults=True):
    """One line of a change file. A deletion has no `body`."""

    kind: Literal["memory", "domain", "project", "file"]
    domain: Id | None = None
    id: Key
    version: _VersionId
    life: _Counter = 0
    lamport: _Counter = 0
    parents: list[_VersionId] = []
    added: dict[Key, _VersionId] = {}
    ended: list[_VersionId] = []
    heir: Annotated[str, Meta(max_length=128)] | None = None
    change: memories.Change | Ending = "updated"
    body: msgspec.Raw = _NO_BODY

    def entry(self) -> Entry:
        text = digest(bytes(self.body)) if self.body else None
        parents = " ".join(self.parents)
        return Entry(self.kind, self.domain or "", self.id, self.version, self.life, self.lamport, parents, text)


class _Header(msgspec.Struct, rename="camel"):
    format_version: int
    sha256: str = ""


def folder_of(user: str) -> str:
    return f"{USERS}/{user}/memory"


def new_name(user: str) -> str:
    return f"{folder_of(user)}/changes/{secrets.token_hex(16)}.jsonl"


def is_change_file(name: str) -> bool:
    """A synced drive's "conflicted copy" counts, since deleted text must leave it. Hidden files and uploads don't."""
    return ".jsonl" in name.rpartition("/")[2] and ".jsonl#" not in name and "/." not in name


def body_of(json: bytes | str | None) -> msgspec.Raw:
    """msgspec leaves a field out only if it is the very object that is its default."""
    return msgspec.Raw(json) if json else _NO_BODY


def digest(data: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(data, digest_size=7).digest())


def digest_of(logged: Logged) -> int:
    """The digest that a version's entry in the index has."""
    return digest(str(logged.body).encode())


def pack(changes: Iterable[Change]) -> Iterator[tuple[bytes, list[Entry]]]:
    """Files of about `FULL_BYTES` each, with their entries."""
    data, entries = bytearray(), []
    for change in changes:
        data += msgspec.json.encode(change) + b"\n"
        entries.append(change.entry())
        if len(data) >= FULL_BYTES:
            yield _sealed(data), entries
            data, entries = bytearray(), []
    if entries:
        yield _sealed(data), entries


def unpack(name: str, data: bytes) -> list[Change] | None:
    """A file's changes, or None unless it is whole."""
    first, _, rest = data.partition(b"\n")
    # git and some drives change line ends, which no line holds in any other place.
    rest = rest.replace(b"\r\n", b"\n")
    with suppress(*FAULTS):
        if _header(name, first).sha256 == hashlib.sha256(rest).hexdigest():
            decode = msgspec.json.Decoder(Change).decode
            changes = [decode(line) for line in rest.splitlines()]
            if all(bool(each.body) != (each.change in ENDINGS) for each in changes):
                return changes
    return None


def read_meta(remote: Remote, user: str) -> RemoteMeta | None:
    """The summary, or None if it is missing or damaged. Nothing depends on it but the check of the format."""
    name = f"{folder_of(user)}/meta.json"
    data = remote.get(name, FULL_BYTES) or b""
    with suppress(*FAULTS):
        _header(name, data)
        return msgspec.json.decode(data, type=RemoteMeta)
    return None


def write_meta(remote: Remote, meta: RemoteMeta) -> None:
    remote.put(f"{folder_of(meta.user_id)}/meta.json", msgspec.json.format(msgspec.json.encode(meta)) + b"\n")


def _header(name: str, data: bytes) -> _Header:
    header = msgspec.json.decode(data, type=_Header)
    if header.format_version > VERSION:
        raise Unavailable(
            f"the remote's {name} was written by a newer memoryd (format {header.format_version}; this release reads "
            f"up to {VERSION}): upgrade memoryd on this machine"
        )
    return header


def _sealed(data: bytearray) -> bytes:
    return msgspec.json.encode(_Header(VERSION, hashlib.sha256(data).hexdigest())) + b"\n" + data
