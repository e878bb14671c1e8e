"""Arranges the hits of a search: a memory that may replace another goes ahead of it, and one text is one hit."""

from collections.abc import Mapping

from msgspec.structs import replace

from memoryd.search.engine import Scored
from memoryd.search.index import Filter
from memoryd.store import memories, mirrors, pairs, projects
from memoryd.store.database import Db
from memoryd.store.memories import Stored

_OWN_WORDS = 0.9


def newer_first(db: Db, hits: list[Scored], filters: Mapping[int, Filter]) -> list[Scored]:
    """The newer memory of a pair takes the older one's score, even if the query did not find it, unless the query
    asks about the older one's time."""
    by_row = {hit.stored.row: hit for hit in hits}
    successors: dict[int, list[int]] = {}
    asked, rows = set(by_row), set(by_row)
    while rows and (found := pairs.following(db, rows)):
        for pair in found:
            successors.setdefault(pair.older, []).append(pair.newer)
        rows = {pair.newer for pair in found} - asked
        asked |= rows
    if not successors:
        return hits
    arranged: list[Scored] = []
    seen: set[int] = set()
    for hit in hits:
        newer_rows = [by_row.get(row) for row in successors.get(hit.stored.row, ())]
        # A date that the memory's own text holds is its subject, not its time.
        is_asked_for = hit.match.keywords < _OWN_WORDS and _date_boost(hit) > 2 * max(
            map(_date_boost, newer_rows), default=0
        )
        for row in _newest_first(hit.stored.row, {} if is_asked_for else successors, seen):
            if row == hit.stored.row:
                arranged.append(hit)
            elif newer := by_row.get(row) or _stand_in(db, hit, row, filters[hit.partition]):
                boosts = newer.match.boosts | {"newer": round(hit.score - newer.score, 4)}
                arranged.append(newer._replace(score=hit.score, match=replace(newer.match, boosts=boosts)))
    return arranged


def each_once(db: Db, hits: list[Scored], filters: Mapping[int, Filter]) -> list[Scored]:
    """A file's entry and the memory that says the same are that memory, with the entry's `path` and `line`. The same
    passage in several worktrees is its best hit. Files that are out of reach are left out."""
    in_projects = [hit.stored.row for hit in hits if hit.stored.record.level == "project"]
    if not in_projects:
        return hits
    counterparts: dict[int, list[Stored]] = {}
    for row, other in mirrors.counterparts(db, in_projects):
        counterparts.setdefault(row, []).append(other)
    unique: dict[object, Scored] = {}
    for hit in hits:
        wanted, others = filters[hit.partition], counterparts.get(hit.stored.row, [])
        if wanted.reach:
            if not wanted.reach.shows(hit.stored):
                continue
            others = list(filter(wanted.reach.shows, others))
        stored = _joined(hit.stored, others, wanted)
        key = (hit.partition, _passage(db, stored)) if stored.worktree else stored.row
        unique.setdefault(key, hit._replace(stored=stored))
    return list(unique.values())


def _date_boost(hit: Scored | None) -> float:
    return hit.match.boosts.get("date", 0) if hit else 0


def _joined(stored: Stored, counterparts: list[Stored], wanted: Filter) -> Stored:
    if stored.worktree:
        memory, entry = next((each for each in counterparts if _passes(each, wanted)), None), stored
    else:
        here = (each for each in counterparts if not wanted.worktree or each.worktree == str(wanted.worktree))
        memory, entry = stored, next(here, stored)
    if memory is None:
        return stored
    return memory._replace(record=replace(memory.record, path=entry.record.path, line=entry.record.line))


def _passage(db: Db, stored: Stored) -> tuple[object, ...]:
    record = stored.record
    inside = (record.path or "").removeprefix(stored.worktree or "")
    return projects.family(db, record.project_id or "")[0], inside, record.title, record.content


def _newest_first(start: int, successors: Mapping[int, list[int]], seen: set[int]) -> list[int]:
    """A row after all that may replace it, leaving out those that were seen."""
    ordered = []
    stack = [(start, False)]
    while stack:
        row, is_due = stack.pop()
        if is_due:
            ordered.append(row)
        elif row not in seen:
            seen.add(row)
            stack += [(row, True), *((newer, False) for newer in reversed(successors.get(row, ())))]
    return ordered


def _stand_in(db: Db, older: Scored, row: int, wanted: Filter) -> Scored | None:
    """It is relevant as far as the older one is, so it shows that one's match."""
    stored = memories.fetch(db, older.partition, [row]).get(row)
    if stored is None or not _passes(stored, wanted):
        return None
    return Scored(older.partition, stored, 0.0, replace(older.match, boosts={}))


def _passes(stored: Stored, wanted: Filter) -> bool:
    """The filters in which two memories of one place can differ."""
    created, tags = stored.record.created_at, {tag.lower() for tag in stored.record.tags}
    in_time = (wanted.since or created) <= created <= (wanted.until or created)
    return in_time and all(tag.lower() in tags for tag in wanted.selection.tags)
