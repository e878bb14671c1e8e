"""Changes to a whole partition: clearing it, moving its memories, and deriving its indexes again."""

import secrets
from collections.abc import Iterator
from itertools import batched

import msgspec

from memoryd import keywords
from memoryd.store import memories, partitions, settings, versions
from memoryd.store.database import Db
from memoryd.store.memories import Stored

_PAGE = 500


def clear(db: Db, partition: int) -> int:
    """Erase every memory of a partition, and return how many there were."""
    ids = all_ids(db, partition)
    # One statement for all rows would hold every page that it changes in RAM, so that SQLite could undo it.
    for id in ids:
        versions.bury(db, partition, id)
        db.run("DELETE FROM memories WHERE partition = ? AND id = ?", partition, id)
    db.changed.reloaded.add(partition)
    return len(ids)


def move(db: Db, source: int, target: int, ids: list[str]) -> dict[str, str]:
    """Move memories with their history and vectors. Returns the new id of each whose own was taken.

    To other machines a move is a tombstone in one partition and new versions in the other, so it is logged as that.
    """
    renamed = {id: _suffixed(id) for id in ids if memories.get(db, target, id)}
    for id in ids:
        row = _carry(db, source, id, target, renamed.get(id, id))
        versions.bury(db, source, id, "moved")
        if len(ids) <= _PAGE:
            db.changed.texts[source].add(row)
            db.changed.vectors[source].add(row)
    if renamed:
        _follow_renames(db, target, [renamed.get(id, id) for id in ids], renamed)
    # A search index can let go of a few rows, but cannot take in any that are older than its last.
    db.changed.reloaded |= {target} if len(ids) <= _PAGE else {source, target}
    return renamed


def set_apart(db: Db, partition: int, ids: list[str], companions: list[str]) -> None:
    """Give memories new ids. `companions` are those that came with them, and may name them."""
    renamed = {id: _suffixed(id) for id in ids}
    for id, new_id in renamed.items():
        db.changed.texts[partition].add(_carry(db, partition, id, partition, new_id))
        versions.bury(db, partition, id, "moved")
    _follow_renames(db, partition, [renamed.get(id, id) for id in companions], renamed)


def all_ids(db: Db, partition: int) -> list[str]:
    """A partition's ids, in the order that they were written."""
    return db.column("SELECT id FROM stored WHERE partition = ? ORDER BY born", partition)


def derive_again(db: Db, partition: int) -> None:
    """Make a partition's columns, terms and tags anew from the records."""
    for stored in _each_row(db, partition):
        memories.put(db, partition, stored.id, stored.record)
    db.changed.reloaded.add(partition)


def refresh_terms(db: Db) -> None:
    """Make all terms anew if this release splits text otherwise than the one that stored them."""
    if settings.get(db, "terms_version") != str(keywords.VERSION):
        for partition in partitions.everything(db).values():
            derive_again(db, partition)
        settings.put(db, "terms_version", str(keywords.VERSION))


def _suffixed(id: str) -> str:
    return f"{id[:480]}-{secrets.token_hex(4)}"


def _carry(db: Db, source: int, id: str, target: int, new_id: str) -> int:
    """Log a memory's history anew in another place, and put its row there. Returns the row."""
    row, current = db.row("SELECT row, body FROM stored WHERE partition = ? AND id = ?", source, id)
    earlier = versions.history(db, source, id)
    ticks = [versions.append(db, target, new_id, logged.change, str(logged.body)) for logged in earlier]
    # After concurrent edits the current version need not be the last one logged.
    if not earlier or earlier[-1].body != current:
        ticks.append(versions.append(db, target, new_id, "updated", current))
    db.run("UPDATE memories SET partition = ?, id = ?, born = ? WHERE row = ?", target, new_id, ticks[0], row)
    db.run("UPDATE tags SET partition = ? WHERE memory = ?", target, row)
    return int(row)


def _each_row(db: Db, partition: int) -> Iterator[Stored]:
    rows = db.column("SELECT row FROM memories WHERE partition = ?", partition)
    for page in batched(rows, _PAGE, strict=False):
        yield from memories.fetch(db, partition, page).values()


def _follow_renames(db: Db, partition: int, moved: list[str], renamed: dict[str, str]) -> None:
    for id in set(moved).intersection(memories.successors(db, partition)):
        stored = memories.get(db, partition, id)
        if stored and (successor := renamed.get(stored.record.superseded_by or "")):
            memories.save(db, partition, id, msgspec.structs.replace(stored.record, superseded_by=successor), "updated")
