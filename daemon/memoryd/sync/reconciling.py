"""The cases in which applying each memory's versions by themselves would lose or hide something."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain

from msgspec.structs import replace

from memoryd.memories.ids import is_generated
from memoryd.store import bulk, memories, migrated, partitions, versions
from memoryd.store.database import Db
from memoryd.store.remote_index import Entry, ended
from memoryd.store.versions import Logged
from memoryd.sync import files, pulling
from memoryd.sync.link import Link
from memoryd.transfer.lines import FAULTS


def set_migrated_apart(link: Link) -> None:
    """Give a new id to each migrated memory whose id the remote knows as another memory's."""
    with link.core.store.read() as db:
        keys, waiting = link.partitions(db), migrated.ids(db)
    for domain, key in keys.items():
        ids = waiting.get(key, [])
        chosen = (id for id in ids if not is_generated(id))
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
        if end.kind == "memory":
            _follow(link, domains, end.domain or "", [each for each in held if each.life == end.life], set(end.parents))


def rescue_edits(link: Link) -> bool:
    """Carry the edits that only the remote has after a memory that has moved, before they leave it with the old text.

    Their machine would do that at its next sync, but there may be none. Returns whether there were any.
    """
    dead = {file: link.index.dead_in(file) for file in link.index.files()}
    with link.core.store.read() as db:
        keys = link.partitions(db)
        moves = {
            (entry.domain, entry.id, entry.life): taken
            for entry in chain.from_iterable(dead.values())
            if entry.kind == "memory" and (taken := _left_by_move(db, keys, entry))
        }
    lives: defaultdict[tuple[str, str, int], dict[str, Logged]] = defaultdict(dict)
    for file, entries in dead.items():
        is_needed = any((each.domain, each.id, each.life) in moves for each in entries)
        for change in link.read(file, whole=True) if is_needed else ():
            if (
                change.kind == "memory"
                and change.body
                and (life := (change.domain or "", change.id, change.life)) in moves
            ):
                with suppress(*FAULTS):
                    lives[life][change.version] = pulling.checked(change)
    domains = cache(link.index.counts)
    for life, own in lives.items():
        _follow(link, domains, life[0], sorted(own.values(), key=lambda each: each.lamport), moves[life])
    return bool(lives)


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


def _left_by_move(db: Db, keys: dict[str, int], entry: Entry) -> set[str]:
    """If this is an edit that a move left behind and that was never here, the versions that the move took along."""
    held = versions.known(db, keys.get(entry.domain, partitions.ABSENT), entry.id)
    taken = versions.parents_of([each for each in held if each.life == entry.life and each.change == "moved"])
    if not taken or entry.version in taken.union(each.version for each in held):
        return set()
    # A drive may deliver a file again after the edit was carried, and perhaps deleted.
    copies = (each for key in keys.values() for each in versions.known(db, key, entry.id))
    return set() if any(each.version == _derived(entry.version, each.life) for each in copies) else taken


def _follow(link: Link, domains: Callable[[], Iterable[str]], source: str, own: list[Logged], taken: set[str]) -> None:
    if edits := [each for each in own if each.version not in taken]:
        found = {domain: carried for domain in domains() if (carried := _carried(link, own, domain)) is not None}
        with link.core.store.write() as db:
            for domain, logged in (found or {source: _revived(edits)}).items():
                pulling.settle(db, partitions.ensure(db, link.scope(domain)), own[0].id, logged)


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
