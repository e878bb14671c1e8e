"""Reads the memories that an opening brief is made of."""

from memoryd.store import listing
from memoryd.store.database import Db
from memoryd.store.listing import Selection
from memoryd.store.memories import Stored


def rules(db: Db, partition: int, selection: Selection) -> list[Stored]:
    found, _ = listing.page(db, partition, selection, 1000)
    return [stored for stored in found if stored.record.category in ("preference", "constraint")]
