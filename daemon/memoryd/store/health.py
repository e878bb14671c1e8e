"""Checks that the database is sound, and that what is derived agrees with the text."""

from memoryd.store.database import Db


def damage(db: Db) -> list[str]:
    return [line for line in db.column("PRAGMA quick_check(5)") if line != "ok"]


def without_vector(db: Db) -> int:
    """How many memories have no vector and do not await one either."""
    sql = """SELECT count(*) FROM memories WHERE row NOT IN (SELECT memory FROM backlog)
             AND NOT EXISTS (SELECT 1 FROM vectors WHERE memory = row)"""
    return int(db.value(sql))
