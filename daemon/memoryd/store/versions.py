"""The version log, which serves history, subscriptions and sync."""

import json
import secrets
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from memoryd.protocol.memories import Change
from memoryd.store.database import Db

# A memory that moves leaves a tombstone too, which clients hear of as a deletion.
Ending = Literal["deleted", "moved"]
ENDINGS = ("deleted", "moved")


class Logged(NamedTuple):
    """One version. `body` is the record's JSON, or None once the memory is erased.

    `life` is drawn at random when a memory is made, and a tombstone ends that life only. So a deletion beats any edit
    of the memory, and spares another that has the same id.
    """

    id: str
    version: str
    parents: str
    lamport: int
    change: Change | Ending
    body: str | None
    life: int


_COLUMNS = ", ".join(Logged._fields)
_INSERT = f"INSERT INTO versions (partition, tick, head, {_COLUMNS}) VALUES (?, ?, ?{', ?' * len(Logged._fields)})"


class Arrival(NamedTuple):
    """What received versions came to. `body` is the memory's state, or None if it is deleted. `has_ended` says that
    nothing is left of what was stored under the id, whether or not another memory has taken its place."""

    body: str | None
    tick: int
    has_ended: bool


class Event(NamedTuple):
    """A version as subscribers need it. The memory's place is None if it is gone."""

    tick: int
    id: str
    change: Change
    level: str | None
    project: str | None
    session: str | None


def append(db: Db, partition: int, id: str, change: Change | Ending, body: str) -> int:
    """Log a change made on this machine, as the child of all that came before it, and return its tick."""
    heads = db.rows(
        """UPDATE versions SET head = 0 WHERE partition = ? AND id = ? AND head = 1
           RETURNING lamport, version, life, body IS NOT NULL""",
        *(partition, id),
    )
    lives = [life for _, _, life, has_text in sorted(heads) if has_text]
    life = lives[-1] if lives else secrets.randbits(52)
    return _log(db, partition, id, [head[1] for head in heads], change, body, life)


def shelve(db: Db, partition: int, id: str, body: str) -> None:
    """Put an older text into a stored memory's history. Its counter is 0, so that it is current on no machine."""
    life = current(history(db, partition, id)).life
    _add(db, partition, Logged(id, secrets.token_hex(12), "", 0, "updated", body, life))


def bury(db: Db, partition: int, id: str, ending: Ending = "deleted") -> None:
    """Erase the text of all of a memory's versions, and log a tombstone for each life that they belong to.

    That of a move names all the versions that went along, so that another machine can tell its own edits from them.
    """
    sql = """UPDATE versions INDEXED BY versions_by_memory SET body = NULL
             WHERE partition = ? AND id = ? AND body IS NOT NULL RETURNING version, life, head"""
    erased = db.rows(sql, partition, id)
    db.run("UPDATE versions SET head = 0 WHERE partition = ? AND id = ? AND head = 1", partition, id)
    for life in {life for _, life, _ in erased}:
        parents = [version for version, own, head in erased if own == life and (head or ending == "moved")]
        _log(db, partition, id, parents, ending, None, life)
    db.changed.erased = True


def ended(logged: Iterable[Logged]) -> set[int]:
    return {each.life for each in logged if each.change in ENDINGS}


def history(db: Db, partition: int, id: str) -> list[Logged]:
    """The versions of a memory that still have their text, oldest first."""
    sql = f"""SELECT {_COLUMNS} FROM versions INDEXED BY versions_by_memory
              WHERE partition = ? AND id = ? AND body IS NOT NULL ORDER BY lamport, version"""
    return [Logged(*row) for row in db.rows(sql, partition, id)]


def known(db: Db, partition: int, id: str) -> list[Logged]:
    """All versions of a memory, with the erased ones and its tombstones."""
    sql = f"SELECT {_COLUMNS} FROM versions INDEXED BY versions_by_memory WHERE partition = ? AND id = ?"
    return [Logged(*row) for row in db.rows(sql, partition, id)]


def after(db: Db, partition: int, tick: int, limit: int) -> dict[int, Logged]:
    """The next versions of a partition, by tick."""
    sql = f"SELECT tick, {_COLUMNS} FROM versions WHERE partition = ? AND tick > ? ORDER BY tick LIMIT ?"
    return {tick: Logged(*row) for tick, *row in db.rows(sql, partition, tick, limit)}


def tick_of(db: Db, partition: int, logged: Logged) -> int:
    sql = "SELECT tick FROM versions INDEXED BY versions_by_memory WHERE partition = ? AND id = ? AND version = ?"
    return int(db.value(sql, partition, logged.id, logged.version))


def current(living: Sequence[Logged]) -> Logged:
    """The version that is a memory's state, given those that have text. It depends on nothing else, such as a clock or
    the order of arrival, so all machines agree on it.

    The head with the highest counter wins. One that only repeats a text which was since edited, as when two machines
    have imported the same file, loses to any other.
    """
    replaced = parents_of(living)
    outdated = {each.body for each in living if each.version in replaced}
    return max(
        living,
        key=lambda each: (
            each.lamport > 0 and each.version not in replaced,
            each.body not in outdated,
            each.lamport,
            each.version,
        ),
    )


def parents_of(living: Sequence[Logged]) -> set[str]:
    return {parent for each in living for parent in each.parents.split()}


def receive(db: Db, partition: int, id: str, arrivals: Sequence[Logged]) -> Arrival | None:
    """Log the versions of a memory that other machines made, in any order and with any gaps. None if none is new."""
    held = known(db, partition, id)
    over, seen = ended(held), {each.version for each in held}
    ends = {each.life: each for each in arrivals if each.change in ENDINGS and each.life not in over}
    over |= ends.keys()
    texts = {each.version: each for each in arrivals if each.life not in over and each.version not in seen}
    new = [*ends.values(), *sorted(texts.values(), key=lambda each: each.lamport)]
    if not new:
        return None
    ticks = [_add(db, partition, each) for each in new]
    for life in ends.keys() & {each.life for each in held}:
        sql = (
            "UPDATE versions INDEXED BY versions_by_memory SET body = NULL WHERE partition = ? AND id = ? AND life = ?"
        )
        db.run(sql, partition, id, life)
        db.changed.erased = True
    kept = [each for each in held if each.body and each.life not in over]
    living = [*kept, *texts.values()]
    winner = current(living) if living else None
    replaced = parents_of(living)
    heads = [each.version for each in living if each is winner or (each.lamport and each.version not in replaced)]
    db.run(
        """UPDATE versions INDEXED BY versions_by_memory SET head = version IN (SELECT value FROM json_each(?))
           WHERE partition = ? AND id = ?""",
        *(json.dumps(heads or [new[-1].version]), partition, id),
    )
    return Arrival(winner.body if winner else None, ticks[-len(texts)], not kept)


def clock(db: Db, partition: int) -> tuple[str, int]:
    """A partition's epoch and its latest tick."""
    epoch, tick = db.row("SELECT epoch, tick FROM partitions WHERE key = ?", partition)
    return epoch, tick


def before(db: Db, partition: int, event: Event) -> str | None:
    """The body that the memory had before an event, unless it is erased."""
    sql = """SELECT body FROM versions INDEXED BY versions_by_memory
             WHERE partition = ? AND id = ? AND tick < ? ORDER BY tick DESC LIMIT 1"""
    body: str | None = db.value(sql, partition, event.id, event.tick)
    return body


def events(db: Db, partition: int, after: int, limit: int) -> list[Event]:
    """The tombstone of another life of its id is no deletion of a memory."""
    sql = """SELECT tick, id, iif(change IN ('deleted', 'moved'), iif(born < tick, 'updated', 'deleted'), change),
                    level, project, session
             FROM versions LEFT JOIN memories USING (partition, id)
             WHERE partition = ? AND tick > ? ORDER BY tick LIMIT ?"""
    return [Event(*row) for row in db.rows(sql, partition, after, limit)]


def _log(
    db: Db, partition: int, id: str, parents: list[str], change: Change | Ending, body: str | None, life: int
) -> int:
    tick, lamport = db.row(
        "UPDATE partitions SET tick = tick + 1, lamport = lamport + 1 WHERE key = ? RETURNING tick, lamport", partition
    )
    logged = Logged(id, secrets.token_hex(12), " ".join(parents), lamport, change, body, life)
    _insert(db, partition, tick, logged, head=True)
    return int(tick)


def _add(db: Db, partition: int, logged: Logged) -> int:
    """Log a version that has its counter already, and return its tick."""
    sql = "UPDATE partitions SET tick = tick + 1, lamport = max(lamport, ?) WHERE key = ? RETURNING tick"
    tick: int = db.value(sql, logged.lamport, partition)
    _insert(db, partition, tick, logged, head=False)
    return tick


def _insert(db: Db, partition: int, tick: int, logged: Logged, *, head: bool) -> None:
    db.run(_INSERT, partition, tick, head, *logged)
    db.changed.logged.add(partition)
