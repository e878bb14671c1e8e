"""A full disk, a read-only home, and a socket or home that vanishes or belongs to somebody else."""

import os
import shutil
import subprocess
from contextlib import suppress

import pytest

from tests.harness import MEMORYD, Failure, is_gone, needs_program, refused, repository, until

NOBODY = 65534


@pytest.fixture
def small_disk(daemon):
    """The daemon's home on a file system of its own, of 4 MB."""
    daemon.home.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m,mode=700", "small", daemon.home]).returncode:
        pytest.skip("mounting a file system needs root on Linux")
    yield daemon.home
    daemon.stop()
    subprocess.run(["umount", "--lazy", daemon.home], check=True)


def fill_up(folder):
    with suppress(OSError), (folder / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))


@pytest.mark.parametrize("restart", [None, "stop", "kill"])
def test_a_full_disk(daemon, small_disk, restart):
    wire = daemon.connect()
    wire.add("written in time")
    if restart:
        getattr(daemon, restart)()
    fill_up(small_disk)
    wire = daemon.connect("desk") and daemon.connect()
    acknowledged = ["written in time"]
    with refused("storage", "full"):
        for n in range(100):
            wire.add(text := f"{n} " + "large " * 20_000)
            acknowledged.append(text)
    assert wire.find("time") == ["written in time"]
    assert wire.contents()[::-1] == acknowledged
    (small_disk / "filler").unlink()
    wire.add("room again")
    daemon.kill()
    assert daemon.connect().contents()[::-1] == [*acknowledged, "room again"]
    daemon.run("doctor")


@pytest.mark.parametrize("restart", ["stop", "kill"])
def test_a_read_only_home(daemon, small_disk, restart, tmp_path):
    daemon.connect().add("written in time")
    getattr(daemon, restart)()
    subprocess.run(["mount", "-o", "remount,ro", small_disk], check=True)
    wire = daemon.connect()
    pid = wire.call("memoryd_status")["pid"]
    try:
        assert wire.find("time", root=str(repository(tmp_path))) == ["written in time"]
        assert "read-only" in daemon.run("add", "refused", code=8).stderr
        assert wire.contents() == ["written in time"]
        subprocess.run(["mount", "-o", "remount,rw", small_disk], check=True)
        daemon.run("add", "writable again")
        assert wire.contents() == ["writable again", "written in time"]
    finally:
        daemon.run("stop")
    assert is_gone(pid)


def test_a_deleted_socket_is_bound_again(daemon, owner):
    pid = daemon.pid
    (daemon.home / "daemon.sock").unlink()
    daemon.run("add", "through the new socket")
    assert (owner.contents(), daemon.pid) == (["through the new socket"], pid)


def test_a_daemon_whose_home_is_deleted_acknowledges_nothing_and_leaves(daemon, owner):
    pid = daemon.pid
    # The daemon's first backup makes and removes files meanwhile.
    until(lambda: shutil.rmtree(daemon.home, ignore_errors=True) or not daemon.home.exists())
    with pytest.raises((Failure, EOFError, ConnectionError)):
        owner.add("into the void")
    daemon.run("add", "a new start")
    until(lambda: is_gone(pid))
    assert daemon.connect().contents() == ["a new start"]


@pytest.mark.skipif(os.geteuid() != 0, reason="giving a file away needs root")
@pytest.mark.parametrize("name", ["", "daemon.sock"])
def test_a_home_or_socket_of_another_user_is_refused(daemon, owner, name):
    os.chown(daemon.home / name, NOBODY, NOBODY)
    assert "another user" in daemon.run("add", "private", code=4).stderr
    assert owner.contents() == []


@needs_program("strace")
def test_the_daemon_opens_no_network_connection(make_daemon, tmp_path):
    daemon = make_daemon(model=True)
    for name in ("MEMORYD_AUTO_PREPARE", "ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"):
        del daemon.env[name]
    trace, root = tmp_path / "trace", str(repository(tmp_path / "app", "https://example.invalid/app.git"))
    strace = ["strace", "--seccomp-bpf", "-f", "-e", "trace=socket,connect", "-o", trace]
    with subprocess.Popen([*strace, *MEMORYD, "serve"], env=daemon.env):
        try:
            until(lambda: (daemon.home / "daemon.sock").exists())
            wire = daemon.connect()
            wire.call("initialize", processId=None, rootUri=None, capabilities={})
            wire.call("agent_memory_prepare_embedding")
            wire.call("project_memory_init", root=root)
            wire.call("agent_memory_capture_dialog", role="user", content="Always use pnpm in this repo.", root=root)
            assert wire.call("agent_memory_context", query="Which package manager: pnpm?", root=root)["ids"]
            daemon.run("doctor")
        finally:
            daemon.stop()
    assert "AF_UNIX" in trace.read_text() and "AF_INET" not in trace.read_text()
