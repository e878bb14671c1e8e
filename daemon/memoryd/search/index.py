"""The in-RAM index of one partition: what filters, keywords and the first pass over vectors need, by slot.

It holds no text, and is built from the store at the first search and brought up to date before each later one.
"""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memoryd.search.column import Column, Labels
from memoryd.search.postings import Postings
from memoryd.search.sketches import Sketches
from memoryd.search.speakers import Speakers
from memoryd.store import listing, scanning, vectors
from memoryd.store.database import Db
from memoryd.store.listing import Selection
from memoryd.store.memories import Stored, microseconds
from memoryd.store.vectors import Rows

_PAGE = 4096
_FULL_TERMS = 40
_LABELS = ("level", "project", "session", "state", "worktree")


@dataclass(frozen=True)
class Reach:
    """The files whose text and paths a caller with roots may get. Each of `folders` ends with a separator.

    `has_outside_links` says that the owner lets symlinks leave their projects, so that such text may be indexed.
    """

    folders: tuple[str, ...]
    has_outside_links: bool

    def takes_in(self, worktree: str) -> bool:
        return (worktree + os.sep).startswith(self.folders)

    def shows(self, stored: Stored) -> bool:
        if stored.worktree is None:
            return True
        if self.has_outside_links and not Path(os.path.realpath(stored.record.path or "")).is_relative_to(
            stored.worktree
        ):
            return False
        return self.takes_in(stored.worktree)


@dataclass(frozen=True)
class Filter:
    """What a search may return. With a `worktree`, the files of the project's other worktrees are left out."""

    selection: Selection
    since: datetime | None = None
    until: datetime | None = None
    worktree: Path | None = None
    reach: Reach | None = None


class Index:
    """Slots follow the order of writing. `before` and `after` lead to a slot's neighbours in its session, or to itself.

    A `turn` is a memory with a speaker, in a session that has several. `brevity` is how far a turn falls short of a
    full statement, as a logarithm, and is 0 for any other memory.
    """

    def __init__(self, db: Db, partition: int) -> None:
        self.partition = partition
        self.rows = Column(np.int64)
        self.created = Column(np.int64)
        self.before = Column(np.int32)
        self.after = Column(np.int32)
        self.embedded = Column(np.bool_)
        self.turn = Column(np.bool_)
        self.brevity = Column(np.float32)
        self.has_dialog = False
        self.speakers = Speakers()
        self.labels = {name: Labels() for name in _LABELS} | {"speaker": self.speakers}
        self.postings = Postings()
        self.sketches = Sketches()
        self._dialogs = Column(np.bool_)
        self._last_in_session: dict[str, int] = {}
        rows = scanning.all_rows(db, partition)
        self.update(db, rows, rows)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def is_wasteful(self) -> bool:
        """Whether so much was replaced that a new index would be much smaller."""
        return max(self.postings.retired, self.sketches.retired) > len(self) // 2 + 1000

    def update(self, db: Db, texts: Rows, embedded: Rows) -> None:
        """Read again the rows whose record changed, and those whose vectors did. Both are sorted."""
        for rows in _pages(texts):
            self._read_texts(db, rows)
        if len(texts) and len(self.speakers.codes) > 2:
            self._find_turns(self.slots_of(texts))
        for rows in _pages(embedded):
            self._read_vectors(db, rows)
        self._waiting = self.rows.values[~(self.embedded.values | self.labels["state"].equals(None))]

    def select(self, db: Db, wanted: Filter) -> NDArray[np.bool_]:
        """By slot, whether the memory passes the filter."""
        selection, labels = wanted.selection, self.labels
        passing = labels["state"].equals(selection.state)
        if selection.is_narrow:
            reached = labels["level"].equals("global")
            for project in selection.projects:
                reached |= labels["level"].equals("project") & labels["project"].equals(project)
            if selection.session:
                reached |= labels["level"].equals("session") & labels["session"].equals(selection.session)
            passing &= reached
        if selection.level:
            passing &= labels["level"].equals(selection.level)
        if wanted.worktree:
            passing &= labels["worktree"].equals(None) | labels["worktree"].equals(str(wanted.worktree))
        if wanted.reach and not (wanted.worktree and wanted.reach.takes_in(str(wanted.worktree))):
            reachable = [name is None or wanted.reach.takes_in(name) for name in labels["worktree"].codes]
            if not all(reachable):
                passing &= np.array(reachable).take(labels["worktree"].values)
        if wanted.since:
            passing &= self.created.values >= microseconds(wanted.since)
        if wanted.until:
            passing &= self.created.values <= microseconds(wanted.until)
        for tag in selection.tags:
            passing &= np.isin(self.rows.values, listing.tagged(db, self.partition, tag))
        return passing

    def waiting(self) -> Rows:
        """The rows that have no vector yet."""
        return self._waiting

    def slots_of(self, rows: Rows) -> NDArray[np.intp]:
        """The slots of those rows that have one."""
        slots = self.rows.values.searchsorted(rows)
        inside = slots < len(self)
        found: NDArray[np.intp] = slots[inside][self.rows.values[slots[inside]] == rows[inside]]
        return found

    def _read_texts(self, db: Db, rows: Rows) -> None:
        known = self.slots_of(rows)
        self.labels["state"].values[known] = 0
        self.postings.remove(known)
        found = scanning.columns(db, self.partition, rows)
        if not found["row"]:
            return
        present = np.array(found["row"], np.int64)
        first_new = len(self)
        self.rows.extend(present[present > (self.rows.values[-1] if first_new else 0)])
        columns: list[Column[Any]] = [self.created, self.before, self.after, self.embedded, self.turn, self.brevity]
        for column in (*columns, *self.labels.values()):
            column.grow(len(self))
        slots = self.slots_of(present)
        self.created.values[slots] = found["created"]
        for name, labels in self.labels.items():
            labels.assign(slots, found[name])
        self.postings.add(slots, found["terms"])
        self._link(first_new, found["session"][len(slots) - (len(self) - first_new) :])

    def _link(self, first: int, sessions: Iterable[str | None]) -> None:
        before, after = self.before.values, self.after.values
        before[first:] = after[first:] = np.arange(first, len(self))
        for slot, session in enumerate(sessions, first):
            if session is not None:
                if (last := self._last_in_session.get(session)) is not None:
                    before[slot], after[last] = last, slot
                self._last_in_session[session] = slot

    def _find_turns(self, changed: NDArray[np.intp]) -> None:
        sessions, speakers = self.labels["session"], self.speakers.values
        self._dialogs.grow(len(sessions.codes))
        own, earlier = speakers[changed], speakers[self.before.values[changed]]
        answered = sessions.values[changed[(own != earlier) & (own > 0) & (earlier > 0)]]
        if len(new := answered[~self._dialogs.values[answered] & (answered > 0)]):
            self._dialogs.values[new] = self.has_dialog = True
            changed = np.arange(len(self))
        turn = self.turn.values[changed] = self._dialogs.values[sessions.values[changed]] & (speakers[changed] > 0)
        shortfall = np.log((_FULL_TERMS + 1) / (self.postings.lengths.values[changed] + 1))
        self.brevity.values[changed] = np.maximum(shortfall, 0) * turn

    def _read_vectors(self, db: Db, rows: Rows) -> None:
        known = self.slots_of(rows)
        if self.embedded.values[known].any():
            self.sketches.remove(known)
            self.embedded.values[known] = False
        owners, found = vectors.read(db, self.rows.values[known])
        if len(owners):
            slots = self.slots_of(owners)
            self.sketches.add(slots, found)
            self.embedded.values[slots] = True


def _pages(rows: Rows) -> Iterator[Rows]:
    return (rows[start : start + _PAGE] for start in range(0, len(rows), _PAGE))
