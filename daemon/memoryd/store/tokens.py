"""The HTTP tokens of clients, as digests."""

import json
from datetime import datetime
from typing import NamedTuple

from memoryd.store import clients
from memoryd.store.database import Db


class Grant(NamedTuple):
    client: str
    digest: bytes
    roots: list[str]
    created: datetime


def put(db: Db, grant: Grant) -> None:
    """Replace the client's token, and list the client if it is new."""
    clients.record(db, grant.client)
    values = (grant.client, grant.digest, json.dumps(grant.roots), grant.created.isoformat())
    db.run("INSERT OR REPLACE INTO tokens VALUES (?, ?, ?, ?)", *values)


def remove(db: Db, client: str) -> bool:
    db.changed.identities = True
    return bool(db.run("DELETE FROM tokens WHERE client = ?", client))


def everything(db: Db) -> list[Grant]:
    rows = db.rows("SELECT client, digest, roots, created FROM tokens ORDER BY client")
    return [Grant(client, digest, json.loads(roots), datetime.fromisoformat(at)) for client, digest, roots, at in rows]
