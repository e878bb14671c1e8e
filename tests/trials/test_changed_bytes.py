"""One changed byte anywhere in a database is harmless, or is named by `doctor` and repaired.

Most rounds call the daemon's own functions, since starting it for each would allow only a few.
"""

import random
import shutil
from collections import Counter
from contextlib import closing, suppress

import pytest

from memoryd.backups import replacing
from memoryd.home import Home
from memoryd.store import bulk, health, journal, memories, partitions
from memoryd.store.database import Damaged, Store
from tests.harness import Failure
from tests.trials.size import report, size

# A higher format number, in bytes 60 to 63, cannot be told from a newer release's, and is refused untouched.
FORMAT = range(60, 64)
HEADER = 100


@pytest.fixture
def sound(daemon, owner):
    """The bytes of a small store with something in most tables, and of its rolling backup."""
    owner.call("agent_memory_login", userId="42")
    owner.call("host_bridge_bind", clientId="desk", binding=owner.call("private_domain_create", name="Work")["id"])
    daemon.connect("desk").add("in the domain")
    for n in range(12):
        owner.add(f"note {n} 记忆", id=str(n % 10), tags=["t"], speaker="Ann")
    owner.call("agent_memory_delete", id="8")
    owner.call("agent_memory_get", id="7")
    owner.call("agent_memory_capture_dialog", role="user", content="Always use pnpm in this repo.", projectId="p")
    daemon.stop()
    return {name: (daemon.home / name).read_bytes() for name in ("memory.db", "backup.db")}


def changes(data, seed, count):
    """Most of a small file is empty space, so most changes go where something is stored."""
    chance = random.Random(seed)
    used = [at for at in range(len(data) - 1) if data[at] or data[at + 1]]
    for _ in range(count):
        at = chance.choice(chance.choices([used, range(len(data)), range(HEADER)], [17, 2, 1])[0])
        at += len(FORMAT) * (at in FORMAT)
        byte = data[at] ^ chance.choice([1 << chance.randrange(8), chance.randrange(1, 256)])
        yield (at, byte), data[:at] + bytes([byte]) + data[at + 1 :]


def lay(home, files):
    for path in [*home.glob("memory.db*"), *home.glob("backup.db*"), *home.glob("needs-repair")]:
        path.unlink()
    for folder in home.glob("replaced-*"):
        shutil.rmtree(folder)
    for name, data in files.items():
        (home / name).write_bytes(data)


def records(home):
    """Every memory, after what a start and `doctor` do, or None if they find damage."""
    with suppress(Damaged), closing(Store(home.database, examine=health.examine)) as store:
        with suppress(journal.Unusable):
            journal.catch_up(home.database, home.backup)
        with store.write() as db:
            found = {
                (scope, id): stored and stored.record
                for scope, key in partitions.everything(db).items()
                for id in bulk.all_ids(db, key)
                for stored in [memories.get(db, key, id)]
            }
        return None if health.verify(store) else found


def test_changed_bytes_cost_no_memory(daemon, sound):
    home, outcomes = Home(daemon.home), Counter()
    expected = records(home)
    for change, data in changes(sound["memory.db"], 1, size(100, 3000)):
        lay(home.path, sound | {"memory.db": data})
        try:
            found = records(home)
            outcomes["harmless" if found else "repaired"] += 1
            if not found:
                replacing.repair(home)
                found = records(home)
            assert found == expected
        except Exception as error:
            error.add_note(f"at and byte: {change}")
            raise
    report(dict(outcomes))


@pytest.mark.parametrize("name", ["memory.db", "backup.db"])
def test_changed_bytes_give_no_internal_error(daemon, sound, name, tmp_path):
    calls = {
        "agent_memory_list": {},
        "agent_memory_search": {"query": "note"},
        "agent_memory_history": {"id": "1"},
        "agent_memory_export": {"path": str(tmp_path / "export.jsonl")},
        "agent_memory_index": {"content": "more"},
        "agent_memory_delete": {"id": "2"},
        "private_domain_list": {},
    }
    for change, data in changes(sound[name], 2, size(2, 150)):
        lay(daemon.home, sound | {name: data})
        try:
            wire = daemon.connect()
        except AssertionError as refusal:
            assert "run `memoryd doctor`" in str(refusal), change
        else:
            for method, params in calls.items():
                try:
                    wire.call(method, **params)
                except Failure as failure:
                    assert failure.kind != -32603, (change, failure)
                except EOFError, ConnectionError:
                    break
        daemon.run("doctor", "--repair")
        daemon.stop()
