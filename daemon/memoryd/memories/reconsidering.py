"""Notices changes of mind: supersedes what a new statement clearly replaces, and pairs it with what it may replace.

That happens once writing pauses, or before the next read of the partition, whichever comes first.
"""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np

from memoryd.core import Core, Part
from memoryd.errors import Storage
from memoryd.memories import statements, writing
from memoryd.memories.replacing import claims, judging
from memoryd.memories.replacing.claims import Claim
from memoryd.scopes.places import Place
from memoryd.search.engine import Scored
from memoryd.search.index import Filter
from memoryd.store import capture, memories, pairs, partitions, projects, vectors
from memoryd.store.database import Changes, Db
from memoryd.store.listing import Selection
from memoryd.store.memories import Stored, microseconds

_Reader = Callable[[str], Claim]

_PAUSE_SECONDS = 0.25
_NEIGHBOURS = 10
# A statement replaces one thing, so a neighbour that is much less likely than the best is no pair.
_BEHIND_THE_BEST = 0.15
# Beyond this many memories without a vector, a read judges a few statements, and leaves more to the next pause.
_BULK_BACKLOG = 64
_FEW = 4


class _Finding(NamedTuple):
    older: Stored
    newer: Stored
    likelihood: float
    hides: bool


class Reconsidering(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._lock = threading.Lock()
        self._commits = 0
        self._watching = False
        self._closed = False
        core.store.on_commit.append(self._note)

    def start(self) -> None:
        self._watching = True
        if not self._closed:
            self.core.spawn(self._await_pause())

    async def close(self) -> None:
        self._closed = True

    def catch_up(self, partition: int) -> None:
        """Judge what a read of the partition must see judged. Call this outside any transaction."""
        with self.core.store.read() as db:
            waiting = pairs.unjudged(db, partition, _FEW + 1)
            if not waiting or (len(waiting) > _FEW and pairs.awaits_more_vectors_than(db, partition, _BULK_BACKLOG)):
                return
        self._judge(partition)

    def _note(self, changes: Changes) -> None:
        if changes.texts or changes.vectors:
            self._commits += 1
            if not self._watching:
                self._watching = True
                self.core.loop.call_soon_threadsafe(self.start)

    async def _await_pause(self) -> None:
        seen = None
        while seen != self._commits:
            seen = self._commits
            await asyncio.sleep(_PAUSE_SECONDS)
        self._watching = False
        await self.core.loop.run_in_executor(self.core.jobs, self._judge_all)

    def _judge_all(self) -> None:
        with self.core.store.read() as db:
            waiting = pairs.partitions_unjudged(db)
        for partition in waiting:
            self._judge(partition)

    def _judge(self, partition: int) -> None:
        """On a full disk the statements keep waiting, and reads go on."""
        store = self.core.store
        with self._lock, suppress(Storage):
            with store.read() as db:
                stated = pairs.unjudged(db, partition, statements.BULK)
            if not stated:
                return
            rows = np.array(sorted(stated), np.int64)
            if model := self.core.engine.backlog.model():
                self.core.engine.backlog.settle(model, rows)
            read = cache(claims.read)
            findings = [finding for row in rows.tolist() for finding in _compare(self.core, partition, row, read)]
            for finding in findings:
                with store.write(durable=finding.hides) as db:
                    db.changed.roots = pairs.roots_of(db, finding.newer.row)
                    _apply(db, partition, finding)
            with store.write(durable=False) as db:
                pairs.mark_judged(db, stated)
                if len(stated) == statements.BULK:
                    pairs.skip_before(db, partition, min(stated))


def _compare(core: Core, partition: int, row: int, read: _Reader) -> list[_Finding]:
    """What follows from setting one statement beside its neighbours."""
    with core.store.read() as db:
        stored = memories.fetch(db, partition, [row]).get(row)
        if not stored or stored.record.state != "active" or not statements.is_statement(stored.record):
            return []
        successors = {twin.record.superseded_by for twin in capture.twins(db, partition, stored.record.content)}
    hits = _neighbours(core, partition, stored, read(stored.record.content))
    with core.store.read() as db:
        said = pairs.said(db, [row, *(hit.stored.row for hit in hits)])

    def age(each: Stored) -> tuple[int, int]:
        return said.get(each.row, microseconds(each.record.created_at)), each.row

    findings = []
    for hit in hits:
        older, newer = sorted([stored, hit.stored], key=age)
        both = read(older.record.content), read(newer.record.content)
        has_turn = statements.may_be_turn(older.record) or statements.may_be_turn(newer.record)
        changes_back = newer is stored and older.id in successors
        if changes_back or judging.is_clear(*both):
            # What an assistant says is not the user's word.
            may_hide = older.row in said and newer.row in said and newer.record.metadata.get("role") != "assistant"
            findings.append(_Finding(older, newer, 1.0, may_hide and not has_turn))
        elif not has_turn:
            findings.append(_Finding(older, newer, judging.likelihood(*both, hit.match.meaning), hides=False))
    best = max((finding.likelihood for finding in findings if finding.newer is stored), default=0)
    return [finding for finding in findings if finding.likelihood >= max(judging.LIKELY, best - _BEHIND_THE_BEST)]


def _neighbours(core: Core, partition: int, stored: Stored, claim: Claim) -> list[Scored]:
    """The statements of the same place that are close in meaning, or name a rival choice."""
    record = stored.record
    with core.store.read() as db:
        family = projects.family(db, record.project_id) if record.project_id else ()
        _, own = vectors.read(db, np.array([stored.row], np.int64))
    rivals = judging.alternatives(claim)
    wanted = {partition: Filter(Selection(family, record.session_id, record.level))}
    query = " ".join([record.content, *rivals])
    hits = core.engine.search(query, wanted, _NEIGHBOURS, vector=own[0] if len(own) else None).hits

    def is_near(hit: Scored) -> bool:
        text, cosine = hit.stored.record.content.lower(), hit.match.meaning
        return (
            cosine is None
            or cosine >= judging.RELATED_COSINE
            or any(word in text for word in [*rivals, *claim.rejected])
        )

    return [
        hit
        for hit in hits
        if hit.stored.row != stored.row and statements.is_statement(hit.stored.record) and is_near(hit)
    ]


def _apply(db: Db, partition: int, finding: _Finding) -> None:
    """Either memory may have changed or moved since it was read."""
    older, newer = finding.older, finding.newer
    current = memories.fetch(db, partition, [older.row, newer.row])
    if any(each.row not in current or current[each.row].record != each.record for each in (older, newer)):
        return
    if pairs.is_settled(db, older.row, newer.row):
        return
    pairs.remove(db, newer.row, older.row)
    if finding.hides:
        place = Place(partitions.scope_of(db, partition), partition, "the memory's own")
        writing.revise(db, place, older, state="superseded", superseded_by=newer.id)
    else:
        pairs.add(db, pairs.Pair(older.row, newer.row, round(finding.likelihood, 2)))
