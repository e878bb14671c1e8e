"""Carries the edits of a workspace file after it, if another machine moved the file meanwhile."""

from collections.abc import Collection, Mapping

import msgspec

from memoryd import document
from memoryd.errors import Conflict
from memoryd.protocol.base import Id
from memoryd.store import file_versions
from memoryd.sync.link import Link
from memoryd.transfer import lines
from memoryd.workspaces import transferring


def unseen(text: str, added: Mapping[str, str], moved: Collection[str]) -> str:
    """What of a text is in none of the versions that moved."""
    return document.without_pieces(text, {id for id, version in added.items() if version in moved})


def heir_of(domains: Mapping[int, str], domain: str, heir: int | None) -> str | None:
    """The domain in which edits belong. If the file left for a partition that does not travel, they stay behind."""
    return None if heir is None else domains.get(heir, domain)


def rescue(link: Link) -> bool:
    """Carry the edits that only the remote has after the files that moved here. Returns whether there were any."""
    with link.core.store.read() as db:
        keys = link.partitions(db)
        held = {domain: file_versions.of_partition(db, key) for domain, key in keys.items()}
    domains, found = {key: domain for domain, key in keys.items()}, False
    for entry, holder in link.index.definitions().items():
        own = held.get(entry.domain, {}).get(entry.id) if entry.kind == "file" and entry.digest is not None else None
        if own is None or (heir := heir_of(domains, entry.domain, own.heir)) is None:
            continue
        moved = set(own.ended.split())
        if entry.version in moved or moved.isdisjoint(entry.parents.split()):
            continue
        (file,) = (each for each in link.index.files() if each.key == holder)
        change = next(each for each in link.read(file) if each.entry() == entry)
        try:
            edits = unseen(msgspec.json.decode(change.body, type=str), change.added, moved)
            if edits.strip():
                transferring.merge(link.core, link.scope(heir), msgspec.convert(entry.id, Id), edits)
        except (*lines.FAULTS, Conflict) as fault:
            link.warn(f"an edit of the moved file {entry.id} was passed over: {lines.reason_for(fault)}")
            continue
        found = True
    return found
