"""Finds what the remote has and this machine lacks, and takes it in."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

import msgspec

from memoryd.store import memories, partitions, versions
from memoryd.store.database import Db
from memoryd.store.remote_index import Entry, File, ended
from memoryd.store.versions import Logged
from memoryd.sync import definitions, files
from memoryd.sync.files import Change
from memoryd.sync.link import Link
from memoryd.sync.tally import Tally
from memoryd.transfer import lines

_BATCH = 500


def preview(link: Link, tally: Tally) -> list[File]:
    """Count from the index alone, and return the files that have versions to take in, in the order of their making."""
    for entry in definitions.to_pull(link):
        tally.pulled.add(entry)
    needed: dict[File, int] = {}
    for file in link.index.files():
        if file.applied:
            continue
        link.progress(0.2)
        with link.core.store.read() as db:
            keys = link.partitions(db)
            news = []
            for (domain, _), entries in groupby(link.index.memories_in(file), lambda each: (each.domain, each.id)):
                news += _judge(link, db, keys.get(domain, partitions.ABSENT), list(entries), tally)
        if news:
            needed[file] = min(each.lamport for each in news)
    return sorted(needed, key=needed.__getitem__)


def pull(link: Link, needed: list[File]) -> None:
    definitions.pull(link)
    for file in link.index.files():
        if not file.applied and file not in needed:
            link.set_applied(file)
    for number, file in enumerate(needed):
        changes = [change for change in link.read(file) if change.kind == "memory"]
        for start in range(0, len(changes), _BATCH):
            link.progress(0.2 + 0.6 * (number + start / len(changes)) / len(needed))
            _take(link, file, changes[start : start + _BATCH])
        link.set_applied(file)


def settle(db: Db, partition: int, id: str, logged: list[Logged]) -> None:
    stored = memories.get(db, partition, id)
    if stored and stored.worktree is not None:
        return
    if arrival := versions.receive(db, partition, id, logged):
        if stored and arrival.has_ended:
            memories.drop(db, partition, stored.row)
        if arrival.body:
            memories.put(db, partition, id, memories.decode(arrival.body), born=arrival.tick)


def _judge(link: Link, db: Db, partition: int, entries: list[Entry], tally: Tally) -> list[Entry]:
    """Those of one memory's versions that are new here. It is counted if they make a difference to a user."""
    held = versions.known(db, partition, entries[0].id)
    over, seen = versions.ended(held), {each.version for each in held}
    unseen = [each for each in entries if each.version not in seen]
    news = [each for each in unseen if each.life not in over]
    living = [each for each in held if each.body]
    if any(each.digest is not None for each in news) or ended(news) & {each.life for each in living}:
        tally.pulled.add(entries[0])
    has_lost_to_deletion = any(each.life in over and each.digest is not None for each in unseen)
    if has_lost_to_deletion or (news and living and _is_conflict(link, db, partition, news, living)):
        tally.conflicts.add(entries[0])
    return news


def _is_conflict(link: Link, db: Db, partition: int, news: list[Entry], living: Sequence[Logged]) -> bool:
    """Whether the state here was made without knowledge of a new version, and that without knowledge of it."""
    own, remote = versions.current(living), link.index.of_memory(news[0].domain, news[0].id)
    if any(own.version in each.parents.split() for each in remote):
        return False
    # The versions that led up to a deletion have left the remote, so only an edit not yet pushed is sure to count.
    if own.life in ended(remote):
        return own.change != "created" and versions.tick_of(db, partition, own) > link.index.pushed(partition)
    own_digest = files.digest_of(own)
    if any(each.digest == own_digest for each in remote):
        return False
    digests, replaced = {files.digest_of(each) for each in living}, versions.parents_of(living)
    return any(
        each.digest is not None and each.lamport and each.version not in replaced and each.digest not in digests
        for each in news
    )


def _take(link: Link, file: File, changes: list[Change]) -> None:
    arrivals: defaultdict[tuple[str, str], list[Logged]] = defaultdict(list)
    for change in changes:
        try:
            logged = checked(change)
            arrivals[link.scope(change.domain), change.id].append(logged)
        except lines.FAULTS as fault:
            link.warn(f"a memory in {file.name} was passed over: {lines.reason_for(fault)}")
    with link.core.store.write() as db:
        keys = {scope: partitions.ensure(db, scope) for scope in {scope for scope, _ in arrivals}}
        for (scope, id), received in arrivals.items():
            settle(db, keys[scope], id, received)


def checked(change: Change) -> Logged:
    body = None
    if change.body:
        msgspec.json.decode(change.body, type=lines.MemoryLine)
        body = memories.as_json(memories.decode(change.body))
    return Logged(change.id, change.version, " ".join(change.parents), change.lamport, change.change, body, change.life)
