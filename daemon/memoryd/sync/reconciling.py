"""The cases in which applying each memory's versions by themselves would lose or hide something."""

import hashlib
import re
from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from memoryd.store import bulk, memories, migrated, partitions, versions
from memoryd.store.remote_index import Entry, ended
from memoryd.store.versions import Logged
from memoryd.sync import files, pulling
from memoryd.sync.link import Link

# Two memories never get the same of these by chance.
_GENERATED_ID = re.compile(r"m_[0-9a-f]{16}")


def set_migrated_apart(link: Link) -> None:
    """Give a new id to each migrated memory whose id the remote knows as another memory's."""
    with link.core.store.read() as db:
        keys, waiting = link.partitions(db), migrated.ids(db)
    for domain, key in keys.items():
        ids = waiting.get(key, [])
        chosen = (id for id in ids if not _GENERATED_ID.fullmatch(id))
        if known := {id: entries for id in chosen if (entries := link.index.of_memory(domain, id))}:
            with link.core.store.write() as db:
                others = [id for id, entries in known.items() if _clash(versions.known(db, key, id), entries)]
                bulk.set_apart(db, key, others, ids)


def follow_moves(link: Link) -> None:
    """Carry the edits made here after a memory that another machine moved, before its tombstone erases them.

    If its new place cannot be found in the remote, they stay where they are, as a memory of their own.
    """
    domains = cache(link.index.counts)
    with link.core.store.read() as db:
        keys = link.partitions(db)
    news = [file for file in link.index.files() if not file.applied and link.index.has_tombstone(file)]
    for end in (change for file in news for change in link.read(file) if change.change == "moved"):
        with link.core.store.read() as db:
            held = versions.history(db, keys.get(end.domain or "", partitions.ABSENT), end.id)
        own, taken = [each for each in held if each.life == end.life], set(end.parents)
        if end.kind == "memory" and (edits := [each for each in own if each.version not in taken]):
            found = {domain: carried for domain in domains() if (carried := _carried(link, own, domain)) is not None}
            with link.core.store.write() as db:
                for domain, logged in (found or {end.domain or "": _revived(edits)}).items():
                    pulling.settle(db, partitions.ensure(db, link.scope(domain)), end.id, logged)


def break_circles(link: Link) -> None:
    """Machines may have superseded memories by each other. All then bring back the same one of the circle."""
    with link.core.store.write() as db:
        for key in link.partitions(db).values():
            successors = memories.successors(db, key)
            while successors:
                path, id = [], next(iter(successors))
                while id in successors:
                    path.append(id)
                    id = successors.pop(id)
                if id in path and (stored := memories.get(db, key, max(path[path.index(id) :]))):
                    record = replace(stored.record, state="active", superseded_by=None)
                    memories.save(db, key, stored.id, record, "restored")


def _carried(link: Link, own: list[Logged], domain: str) -> list[Logged] | None:
    """A move repeats a memory's history in its new place, which is how it is known. Returns the edits as if they had
    been made there, or None if that is not this domain."""
    entries = link.index.of_memory(domain, own[0].id)
    over = ended(entries) | {own[0].life}
    moved = [each for each in entries if each.life not in over]
    by_digest = {each.digest: each for each in sorted(moved, key=lambda each: each.lamport)}
    places = {each.version: by_digest[digest] for each in own if (digest := files.digest_of(each)) in by_digest}
    if not places:
        return None
    first, edits = next(iter(places.values())), []
    for each in own:
        if each.version not in places:
            parents = [places[parent] for parent in each.parents.split() if parent in places]
            version = _derived(each.version, first.life)
            lamport = max((parent.lamport + 1 for parent in parents), default=0)
            places[each.version] = first._replace(version=version, lamport=lamport)
            names = " ".join(parent.version for parent in parents)
            edits.append(each._replace(version=version, parents=names, lamport=lamport, life=first.life))
    return edits


def _revived(edits: list[Logged]) -> list[Logged]:
    life = int(_derived("life", edits[0].life)[:13], 16)
    return [
        each._replace(
            version=_derived(each.version, life),
            parents=" ".join(_derived(parent, life) for parent in each.parents.split()),
            life=life,
        )
        for each in edits
    ]


def _derived(version: str, life: int) -> str:
    """Every machine that holds an edit arrives at the same id for its copy."""
    return hashlib.sha256(f"{version} {life}".encode()).hexdigest()[:24]


def _clash(own: Sequence[Logged], remote: Sequence[Entry]) -> bool:
    """Memories that share a text are one, as when both machines imported one file."""
    over = versions.ended(own) | ended(remote)
    rivals = {each.digest for each in remote if each.life not in over}
    digests = {files.digest_of(each) for each in own if each.body and each.life not in over}
    return bool(rivals and digests) and rivals.isdisjoint(digests)
