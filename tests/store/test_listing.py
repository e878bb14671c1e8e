"""Pages and counts agree with a plain filter of all memories, whichever index finds them."""

import itertools
import random
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from memoryd.protocol.memories import Record
from memoryd.store import listing, memories, partitions, standing
from memoryd.store.database import Store
from memoryd.store.listing import Selection

SELECTIONS = [
    Selection(projects, session, level, state, tags)
    for projects, session in [((), None), (("a",), None), (("a", "b"), "s"), ((), "t")]
    for level in (None, "global", "project", "session")
    for state, tags in [("active", ()), ("archived", ()), ("active", ("Common",)), ("active", ("common", "rare"))]
]


@pytest.fixture(scope="module")
def filled():
    chance, store, records = random.Random(1), Store(None), {}
    with store.write() as db:
        key = partitions.ensure(db, "user:ada")
        for number in range(1500):
            time = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(days=chance.randrange(300))
            records[f"m{number}"] = record = Record(
                content=f"Note {number}",
                level=chance.choice(["global", "project", "session"]),
                project_id=chance.choice("abc"),
                session_id=chance.choice("st"),
                state="archived" if number % 9 == 0 else "active",
                category=chance.choice(["Rule", None, None]),
                tags=[
                    tag
                    for tag, share in [("common", 0.8), ("rare", 0.1), ("constraint", 0.1)]
                    if chance.random() < share
                ],
                created_at=time,
                updated_at=time,
            )
            memories.save(db, key, f"m{number}", record, "created")
        memories.put(db, key, "file:1", records["m1"], worktree="/project")
    newest = dict(sorted(records.items(), key=lambda each: each[1].created_at)[::-1])
    with store.read() as db:
        yield db, key, newest
    store.close()


def seen(records, selection):
    return {
        id: each
        for id, each in records.items()
        if selection.reaches(each.level, each.project_id, each.session_id)
        and selection.level in (None, each.level)
        and each.state == selection.state
        and all(tag.lower() in each.tags for tag in selection.tags)
    }


def test_pages_hold_all_of_a_selection_in_order(filled):
    db, key, records = filled
    for selection in SELECTIONS:
        found, after = listing.page(db, key, selection, 70)
        while after:
            more, after = listing.page(db, key, selection, 70, after)
            found += more
        assert [stored.id for stored in found] == list(seen(records, selection)), selection


@pytest.mark.parametrize("selection", [Selection(), Selection(("a",)), Selection(("a", "b"), "s")])
def test_stats_count_all_of_a_selection(filled, selection):
    db, key, records = filled
    expected, stats = seen(records, selection).values(), listing.stats(db, key, selection)
    assert stats.total_memories == len(expected)
    assert stats.tag_counts == Counter(tag for each in expected for tag in each.tags)
    assert stats.project_counts == Counter(each.project_id for each in expected)


@pytest.mark.parametrize("selection", [Selection(level="global"), Selection(("a", "b"), "s")])
def test_standing_rules_are_the_newest_by_category_or_tag(filled, selection):
    db, key, records = filled
    expected = [id for id, each in seen(records, selection).items() if each.category or "constraint" in each.tags]
    assert [stored.id for stored in standing.rules(db, key, selection, 40)] == expected[:40]


@pytest.mark.parametrize(
    "read",
    [
        lambda db, key: listing.page(db, key, Selection(("quiet",)), 5),
        lambda db, key: listing.page(db, key, Selection(level="global"), 5),
        lambda db, key: listing.page(db, key, Selection(("busy",)), 5),
        lambda db, key: listing.page(db, key, Selection(tags=("rare",)), 5),
        lambda db, key: listing.stats(db, key, Selection(("quiet",))),
        lambda db, key: standing.rules(db, key, Selection(("busy",)), 5),
    ],
)
def test_a_small_read_takes_no_more_steps_in_a_larger_store(read):
    store, now, steps = Store(None), datetime.now(UTC), []
    record = Record(content="A", level="project", project_id="busy", category="rule", created_at=now, updated_at=now)
    with store.write() as db:
        key = partitions.ensure(db, "user:ada")
        old = replace(record, project_id="quiet", tags=["rare"])
        memories.save(db, key, "old", old, "created")
        for size in (100, 1000):
            for number in range(size):
                memories.save(db, key, f"m{number}", record, "created")
            counted = itertools.count()
            db.set_progress_handler(lambda counted=counted: next(counted) < 0, 1)
            read(db, key)
            db.set_progress_handler(None)
            steps.append(next(counted))
    store.close()
    assert steps[1] < 1.5 * steps[0]
