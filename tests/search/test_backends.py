"""Switching backends, falling back by itself, and running on an old CPU."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import sqlite_vec

from tests.harness import MEMORYD, needs_program, refused, until

TEXTS = ["使用 PostgreSQL 而非 MySQL", "The cat is called Biscuit", "Deploys happen on Tuesdays"]


def load(wire):
    wire.call("agent_memory_index_batch", memories=[{"content": text} for text in TEXTS])


def hits(wire):
    found = wire.call("agent_memory_search", query="which database did we pick?", countAccess=False)
    assert (found["mode"], found["pending"]) == ("hybrid", 0)
    return {hit["content"]: hit["score"] for hit in found["results"]}


def test_switching_loses_nothing_and_lasts(make_daemon):
    daemon = make_daemon(model=True)
    wire = daemon.connect()
    load(wire)
    standard = hits(wire)
    assert wire.call("agent_memory_set_backend", backend="light")["pending"] == 0
    assert hits(wire) == pytest.approx(standard, abs=0.01)
    daemon.kill()
    assert daemon.json("status")["embedding"]["backend"] == "light"


def test_light_serves_when_the_extension_cannot_be_loaded(make_daemon, tmp_path):
    daemon = make_daemon(model=True)
    load(daemon.connect())
    daemon.stop()
    broken = shutil.copytree(Path(sqlite_vec.__file__).parent, tmp_path / "sqlite_vec")
    next(broken.glob("vec0.*")).write_bytes(b"not a library")
    daemon.env["PYTHONPATH"] = str(tmp_path)
    wire = daemon.connect()
    assert next(iter(hits(wire))) == TEXTS[0]
    assert wire.call("agent_memory_embedding_status")["backend"] == "light"
    with refused("unavailable", "sqlite-vec cannot run"):
        wire.call("agent_memory_set_backend", backend="sqlite-vec")
    assert "sqlite-vec cannot run" in daemon.run("doctor").stdout


@pytest.mark.skipif((sys.platform, platform.machine()) != ("linux", "x86_64"), reason="it emulates x86-64 Linux")
@needs_program("qemu-x86_64")
def test_a_cpu_without_avx(make_daemon):
    daemon = make_daemon(model=True)
    # The variable would make OpenBLAS use the host's instructions, whatever the CPU is.
    environment = {name: value for name, value in daemon.env.items() if not name.startswith("OPENBLAS")}
    with subprocess.Popen(["qemu-x86_64", "-cpu", "Nehalem", *MEMORYD, "serve"], env=environment) as emulated:
        try:
            until(lambda: emulated.poll() is not None or (daemon.home / "daemon.sock").exists(), 200)
            wire = daemon.connect()
            assert wire.call("memoryd_status")["pid"] == emulated.pid
            load(wire)
            wire.await_vectors()
            for backend in ("sqlite-vec", "light"):
                wire.call("agent_memory_set_backend", backend=backend)
                assert next(iter(hits(wire))) == TEXTS[0]
        finally:
            emulated.kill()
