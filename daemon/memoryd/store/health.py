"""Checks that the database is sound, and that what is derived agrees with the text."""

from contextlib import suppress

from memoryd.store import memories, shapes
from memoryd.store.database import UNREADABLE, Damaged, Db, Store

AUDIT_ROWS = 20_000
_WRITE_FORMAT_AT = 18
_MISCOUNTED = """SELECT 1 FROM partitions AS p
                 WHERE tick != (SELECT coalesce(max(tick), 0) FROM versions WHERE partition = p.key)"""


def verify(store: Store) -> list[str]:
    """Read the whole database, and return what is wrong with it. If anything is, the store takes no more writes."""
    with suppress(Damaged), store.read() as db:
        problems = examine(db)
        store.is_damaged |= bool(problems)
        return problems
    return ["SQLite cannot read it"]


def examine(db: Db) -> list[str]:
    """What is wrong with a store: with the file, or between its tables."""
    if problems := damage(db):
        return problems
    if db.row("PRAGMA foreign_key_check"):
        return ["a row refers to one that is missing"]
    if db.row(_MISCOUNTED):
        return ["a partition's clock differs from its history"]
    return [f"{n} memories differ from their history"] if (n := _disagreements(db)) else []


def damage(db: Db) -> list[str]:
    """What is wrong with a file's header, definitions, pages, indexes or values."""
    try:
        if altered := shapes.altered(db):
            return [f"the definition of `{table}` has changed" for table in sorted(altered)[:3]]
        # SQLite refuses all writes to a file whose header names a later format of its own.
        if db.filename and db.read("main", 0, _WRITE_FORMAT_AT, 1)[1][0] > 2:
            return ["its header has changed"]
        found = [" ".join(line.split())[:200] for line in db.column("PRAGMA integrity_check(3)") if line != "ok"]
        # The audit makes malformed vectors anew, which needs no repair.
        tables = (table for table in shapes.tables() if table != "vectors")
        return found or [f"`{table}` holds a malformed value" for table in tables if shapes.has_misfits(db, table)]
    except UNREADABLE as error:
        return ["it holds bytes that are not text" if isinstance(error, UnicodeError) else str(error)]


def last_row(db: Db) -> int:
    return int(db.value("SELECT coalesce(max(row), 0) FROM memories"))


def underived(db: Db, after: int, through: int) -> list[tuple[int, int]]:
    """The partition and row of each memory in a range whose terms or vectors are missing or malformed."""
    sql = """SELECT partition, row FROM memories WHERE row > ?1 AND row <= ?2 AND (
                 typeof(terms) != 'blob' OR length(terms) % 8
                 OR row NOT IN (SELECT memory FROM backlog) AND NOT EXISTS (SELECT 1 FROM vectors WHERE memory = row)
                 OR EXISTS (
                     SELECT 1 FROM vectors WHERE memory = row
                     AND (typeof(vector) != 'blob' OR length(vector) != ?3 OR vector = zeroblob(length(vector)))
                 )
             )"""
    sizes = "SELECT length(vector) AS size FROM vectors LIMIT 101"
    return db.rows(
        sql, after, through, db.value(f"SELECT size FROM ({sizes}) GROUP BY 1 ORDER BY count(*) DESC, 1 DESC")
    )


def misderived(db: Db, after: int, through: int) -> list[tuple[int, int]]:
    """As `underived`, for well-formed terms or a speaker that are not the record's. This splits every text anew."""
    sql = "SELECT partition, row, terms, speaker, body FROM memories WHERE row > ? AND row <= ?"
    found = []
    for partition, row, terms, speaker, body in db.execute(sql, (after, through)):
        record = memories.decode(body)
        if (terms, speaker) != (memories.terms_of(record), record.speaker):
            found.append((partition, row))
    return found


def derive_row(db: Db, partition: int, row: int) -> None:
    for stored in memories.fetch(db, partition, [row]).values():
        memories.put(db, partition, stored.id, stored.record)
        db.run("DELETE FROM vectors WHERE memory = ?", row)
        db.run("INSERT OR REPLACE INTO backlog (memory) VALUES (?)", row)
        db.changed.reloaded.add(partition)


def drop_dangling(db: Db) -> None:
    """Delete the rows of all tables that refer to something which is not there."""
    sql = """SELECT t.name, k."from", k."table", (SELECT name FROM pragma_table_info(k."table") WHERE pk)
             FROM sqlite_schema AS t, pragma_foreign_key_list(t.name) AS k WHERE t.type = 'table'"""
    for table, column, parent, key in db.rows(sql):
        db.run(f"DELETE FROM {table} WHERE {column} NOT IN (SELECT {key} FROM {parent})")


def _disagreements(db: Db) -> int:
    """How many memories are not a version that the log holds, and how many in the log have no memory."""
    sql = """SELECT (
                 SELECT count(*) FROM stored AS m WHERE NOT EXISTS (
                     SELECT 1 FROM versions INDEXED BY versions_by_memory
                     WHERE partition = m.partition AND id = m.id AND body = m.body
                 )
             ) + (
                 SELECT count(*) FROM versions AS v WHERE head AND body IS NOT NULL
                 AND NOT EXISTS (SELECT 1 FROM memories WHERE partition = v.partition AND id = v.id)
             )"""
    return int(db.value(sql))
