"""Fixtures that give each test a real daemon in a home of its own."""

import os
import shutil
import tempfile
import uuid
from pathlib import Path

import pytest

from memoryd.home import model_cache
from tests.bucket import bucket  # noqa: F401
from tests.harness import Daemon

os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")


@pytest.fixture(scope="session")
def shared_daemon():
    """One daemon with the real model, for tests that keep to a partition of their own. Builds it if need be."""
    folder = Path(tempfile.mkdtemp(prefix="memoryd-")).resolve()
    daemon = Daemon(folder, model_cache())
    daemon.run("prepare")
    yield daemon
    daemon.close()
    shutil.rmtree(folder)


@pytest.fixture
def make_daemon(request):
    """Makes homes. Without `model=True` the daemon has no model, and searches by keyword."""
    # pytest's own temporary folders can be too deep for a socket to lie in them.
    folder = Path(tempfile.mkdtemp(prefix="memoryd-")).resolve()
    made = []

    def make(*, model=False, config="", name=None):
        if model:
            request.getfixturevalue("shared_daemon")
        made.append(
            Daemon(folder / (name or f"home{len(made)}"), model_cache() if model else folder / "models", config)
        )
        return made[-1]

    yield make
    for daemon in made:
        daemon.close()
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def daemon(make_daemon):
    return make_daemon()


@pytest.fixture
def owner(daemon):
    return daemon.connect()


@pytest.fixture
def wire(shared_daemon):
    """An owner's connection to the shared daemon, whose `memoryScope` is a new partition unless a call names one."""
    wire = shared_daemon.connect()
    wire.scope = f"user:{uuid.uuid4().hex}"
    request = wire.request
    wire.request = lambda method, /, **params: request(method, **_placed(method, wire.scope) | params)
    yield wire
    wire.close()


def _placed(method, scope):
    unplaced = ("embedding", "backend", "scope_summary", "move", "extract")
    placed = method.startswith(("agent_memory_", "project_memory_")) and not any(word in method for word in unplaced)
    return {"memoryScope": scope} if placed else {}
