import shutil

import apsw
import pytest

from memoryd.store import migrations, settings
from memoryd.store.database import Store


@pytest.fixture
def next_migration(tmp_path, monkeypatch):
    """A store in today's format, and the script of a migration to come."""
    store = Store(tmp_path / "memory.db")
    with store.write() as db:
        settings.put(db, "kept", "yes")
    store.close()
    folder = tmp_path / "schema" / str(migrations.latest() + 1)
    monkeypatch.setattr(migrations, "SCHEMA", shutil.copytree(migrations.SCHEMA, tmp_path / "schema"))
    folder.mkdir()
    return folder / "change.sql"


def test_a_migration_is_applied_whole_or_not_at_all(next_migration, tmp_path):
    next_migration.write_text("CREATE TABLE added (x); SELECT 1; DELETE FROM settings; NONSENSE;")
    with pytest.raises(apsw.SQLError):
        Store(tmp_path / "memory.db")
    next_migration.write_text("SELECT 1; CREATE TABLE added (x);")
    with Store(tmp_path / "memory.db").read() as db:
        assert (settings.get(db, "kept"), db.pragma("user_version")) == ("yes", migrations.latest())
        assert db.rows("SELECT * FROM added") == []


def test_a_database_from_a_newer_release_is_refused_untouched(daemon, owner):
    owner.add("from the future")
    daemon.stop()
    path = daemon.home / "memory.db"
    db = apsw.Connection(str(path))
    db.pragma("user_version", 999)
    db.close()
    before = path.read_bytes()
    assert "newer memoryd" in daemon.run("list", code=7).stderr
    assert path.read_bytes() == before


def test_terms_from_another_release_are_made_again(daemon, owner):
    owner.add("findable")
    daemon.stop()
    db = apsw.Connection(str(daemon.home / "memory.db"))
    db.execute("UPDATE memories SET terms = x''; UPDATE settings SET value = '0' WHERE name = 'terms_version'")
    db.close()
    assert daemon.connect().find("findable") == ["findable"]
