"""Partitions: the integer key behind each `memoryScope`, and their counts."""

from memoryd.protocol.memories import ScopeCount
from memoryd.store.database import Db

# The key of a partition that nothing was ever written to. No row has it, so every read finds nothing.
ABSENT = 0


def find(db: Db, scope: str) -> int:
    key: int = db.value("SELECT key FROM partitions WHERE scope = ?", scope) or ABSENT
    return key


def ensure(db: Db, scope: str) -> int:
    key: int = find(db, scope) or db.value("INSERT INTO partitions (scope) VALUES (?) RETURNING key", scope)
    return key


def scope_of(db: Db, key: int) -> str:
    scope: str = db.value("SELECT scope FROM partitions WHERE key = ?", key)
    return scope


def everything(db: Db) -> dict[str, int]:
    return dict(db.rows("SELECT scope, key FROM partitions ORDER BY scope"))


def of_account(db: Db, account: str) -> dict[str, int]:
    """The key of an account's main partition and of each of its domains, by scope."""
    sql = "SELECT scope, key FROM partitions WHERE scope = ?1 OR scope > ?1 || '/' AND scope < ?1 || '0' ORDER BY key"
    return dict(db.rows(sql, account))


def rename(db: Db, key: int, scope: str) -> None:
    db.run("UPDATE partitions SET scope = ? WHERE key = ?", scope, key)
    db.changed.identities = True


def redirect(db: Db, source: int, target: int) -> None:
    """Point the runs and bindings of one partition at another."""
    for table in ("runs", "clients"):
        db.run(f"UPDATE {table} SET partition = ? WHERE partition = ?", target, source)
    db.changed.identities = True


def count(db: Db, key: int) -> int:
    """How many memories a partition holds, in any state."""
    total: int = db.value("SELECT count(*) FROM stored WHERE partition = ?", key)
    return total


def summary(db: Db, only: int | None = None) -> list[ScopeCount]:
    """The counts of one partition, or of all, leaving out those that hold nothing."""
    where, values = ("", ()) if only is None else ("WHERE partition = ?", (only,))
    rows = db.rows(
        f"""SELECT scope, active, total - active FROM partitions JOIN (
                SELECT partition, sum(state = 'active') AS active, count(*) AS total FROM stored {where} GROUP BY 1
            ) ON partition = key ORDER BY scope""",
        *values,
    )
    return [ScopeCount(memory_scope=scope, count=active, inactive=inactive) for scope, active, inactive in rows]
