"""Reads memories, and puts them into the shape that clients see."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, cast

from msgspec.structs import asdict

from memoryd.core import Core
from memoryd.errors import BadParams, NotFound
from memoryd.memories import arranging
from memoryd.memories.accesses import Accesses
from memoryd.memories.reconsidering import Reconsidering
from memoryd.memories.writing import clean_tags
from memoryd.protocol.memories import Change, Filtered, History, ListParams, Memory, Page, Version
from memoryd.protocol.search import Found, Hit, SearchParams
from memoryd.scopes.places import Place
from memoryd.search.engine import Outcome
from memoryd.search.index import Filter, Reach
from memoryd.store import listing, memories, versions
from memoryd.store.database import Db
from memoryd.store.listing import Selection
from memoryd.store.memories import Stored


@contextmanager
def snapshot(core: Core, place: Place) -> Iterator[Db]:
    """A snapshot in which what the latest writes replace is already superseded."""
    core.part(Reconsidering).catch_up(place.partition)
    with core.store.read() as db:
        yield db


def find(db: Db, place: Place, id: str, reach: Reach | None = None) -> Stored:
    stored = memories.get(db, place.partition, id)
    if stored is None or (reach and not reach.shows(stored)):
        raise NotFound(f"{place.scope} has no memory with the id {id}")
    return stored


def present(core: Core, scope: str, stored: Stored) -> Memory:
    return Memory(**_fields(core, scope, stored))


def search(core: Core, places: Sequence[Place], params: SearchParams, reach: Reach | None) -> Found:
    """Call this outside any transaction."""
    scopes = {place.partition: place.scope for place in places}
    filters = {
        place.partition: Filter(select(place, params), params.since, params.until, place.worktree, reach)
        for place in places
    }
    outcome = hits(core, params.query, filters, params.limit)
    if params.count_access:
        core.part(Accesses).count([hit.stored for hit in outcome.hits])
    results = [
        Hit(**_fields(core, scopes[hit.partition], hit.stored), score=round(hit.score, 4), match=hit.match)
        for hit in outcome.hits
    ]
    return Found(results=results, mode="hybrid" if outcome.by_meaning else "keyword", pending=outcome.pending)


def hits(core: Core, query: str, filters: Mapping[int, Filter], limit: int) -> Outcome:
    """The engine's hits, each text once and with changes of mind heeded. Call this outside any transaction."""
    for partition in filters:
        core.part(Reconsidering).catch_up(partition)
    # Spare hits make up for those that turn out to be one, which only a project's can.
    asked = limit * 2 if any(wanted.selection.projects for wanted in filters.values()) else limit
    while True:
        outcome = core.engine.search(query, filters, asked)
        with core.store.read() as db:
            found = arranging.each_once(db, outcome.hits, filters)
            if len(found) >= limit or len(outcome.hits) < asked:
                return outcome._replace(hits=arranging.newer_first(db, found, filters)[:limit])
        asked *= 3


def page(core: Core, db: Db, place: Place, params: ListParams) -> Page:
    after = _read_cursor(params.cursor) if params.cursor else None
    found, last = listing.page(db, place.partition, select(place, params), params.limit, after)
    return Page(
        memories=[present(core, place.scope, stored) for stored in found],
        next_cursor=f"{last[0]}.{last[1]}" if last else None,
    )


def history(core: Core, db: Db, place: Place, id: str, reach: Reach | None) -> History:
    stored = find(db, place, id, reach)
    return History(
        versions=[
            Version(
                **_fields(core, place.scope, stored._replace(record=memories.decode(logged.body))),
                version=logged.version,
                parents=logged.parents.split(),
                change=cast(Change, logged.change),
            )
            for logged in reversed(versions.history(db, place.partition, id))
            if logged.body
        ]
    )


def select(place: Place, params: Filtered) -> Selection:
    return Selection(place.projects, place.session, params.level, params.state, tuple(clean_tags(params.tags or ())))


def _fields(core: Core, scope: str, stored: Stored) -> dict[str, Any]:
    fields = asdict(stored.record)
    fields["access_count"], fields["last_accessed"] = core.part(Accesses).of(stored)
    fields.update(id=stored.id, memory_scope=scope, metadata=stored.record.metadata | {"memoryScope": scope})
    return fields


def _read_cursor(cursor: str) -> listing.Position:
    """A cursor is a position inside whichever partition is listed, so it tells nothing of any other."""
    try:
        created, born = (int(part[:19]) for part in cursor.split("."))
        if max(abs(created), abs(born)) < 1 << 63:
            return created, born
    except ValueError:
        pass
    raise BadParams("`cursor` is not the `nextCursor` of an earlier page")
