import shutil
import tempfile
import uuid
from pathlib import Path

import pytest

from tests.harness import Daemon


@pytest.fixture(scope="session")
def three_homes():
    folder = Path(tempfile.mkdtemp(prefix="memoryd-")).resolve()
    daemons = [Daemon(folder / name, folder / "models") for name in "abc"]
    yield daemons
    for daemon in daemons:
        daemon.close()
    shutil.rmtree(folder)


class Folder:
    """A remote, and a user who is new to it."""

    def __init__(self, path):
        self.path = path
        self.user = f"用户{uuid.uuid4().hex}"
        self.changes = path / "desktop" / self.user / "memory" / "changes"

    def join(self, daemon):
        """A signed-in connection, whose `sync` uses this remote and returns the three counts."""
        wire = daemon.connect()
        wire.daemon = daemon
        wire.call("agent_memory_login", userId=self.user)

        def sync(direction="both", remote=self.path, **params):
            wire.last = wire.call("agent_memory_sync", direction=direction, remote=remote.as_uri(), **params)
            return wire.last["pushed"], wire.last["pulled"], wire.last["conflicts"]

        wire.sync = sync
        wire.history = lambda id: [each["content"] for each in wire.call("agent_memory_history", id=id)["versions"]]
        return wire

    def files(self):
        return {path: path.read_bytes() for path in self.path.rglob("*") if path.is_file()}

    def holds(self, text):
        return any(text.encode() in data for data in self.files().values())


@pytest.fixture
def remote(tmp_path):
    return Folder(tmp_path / "My Drive" / "memoryd")


@pytest.fixture
def machines(three_homes, remote):
    wires = [remote.join(daemon) for daemon in three_homes]
    yield wires
    for wire in wires:
        wire.close()
