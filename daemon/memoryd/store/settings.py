"""Named values that belong to the store as a whole, such as the signed-in user."""

from memoryd.store.database import Db


def get(db: Db, name: str) -> str | None:
    value: str | None = db.value("SELECT value FROM settings WHERE name = ?", name)
    return value


def put(db: Db, name: str, value: str | None) -> None:
    """Set a value, or remove it with None."""
    if value is None:
        db.run("DELETE FROM settings WHERE name = ?", name)
    else:
        db.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)
