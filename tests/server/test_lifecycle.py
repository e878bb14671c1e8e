"""Starting, stopping and replacing the daemon."""

import json
import os
import shutil
import stat
import subprocess
from pathlib import Path

import psutil
import pytest

import memoryd
from tests.harness import MEMORYD, Daemon, is_gone, until


def serve(daemon, *arguments):
    process = subprocess.Popen([*MEMORYD, "serve", *arguments], env=daemon.env, stderr=subprocess.PIPE, text=True)
    while "Listening" not in (line := process.stderr.readline()):
        assert line, "the daemon did not start"
    return process


def release(daemon, folder, version):
    """The same home, as a copy of memoryd with another version number sees it."""
    package = shutil.copytree(Path(memoryd.__file__).parent, folder / "memoryd")
    (package / "__init__.py").write_text(f"__version__ = {version!r}\n")
    other = Daemon(daemon.home, daemon.env["MEMORYD_MODELS"])
    other.env["PYTHONPATH"] = str(folder)
    return other


def test_racing_clients_start_one_daemon(daemon):
    racers = [subprocess.Popen([*MEMORYD, "add", f"racer {n}"], env=daemon.env, cwd="/", stdout=-1) for n in range(8)]
    assert [racer.communicate() and racer.returncode for racer in racers] == [0] * 8
    assert len(daemon.connect().contents()) == 8
    assert (daemon.home / "daemon.log").read_text().count("is listening") == 1


def test_the_daemon_is_detached_from_its_starter(daemon, tmp_path):
    forwarder = daemon.stdio()
    process = psutil.Process(forwarder.call("memoryd_status")["pid"])
    assert psutil.Process(forwarder.process.pid).children(recursive=True) == []
    assert os.getsid(process.pid) != os.getsid(0)
    assert process.cwd() == "/"


def test_stop_waits_until_the_daemon_is_gone(daemon, owner):
    pid = daemon.pid
    assert daemon.json("stop") == {"stopped": True}
    assert is_gone(pid)
    assert not (daemon.home / "daemon.sock").exists()
    assert daemon.json("stop") == {"stopped": False}


def test_stop_leaves_a_program_that_inherited_the_pid_alone(daemon, owner):
    daemon.kill()
    with subprocess.Popen(["sleep", "60"]) as bystander:
        (daemon.home / "daemon.json").write_text(json.dumps({"pid": bystander.pid, "version": memoryd.__version__}))
        assert daemon.json("stop") == {"stopped": False}
        assert bystander.poll() is None
        bystander.kill()


def test_an_answered_write_survives_a_kill(daemon, owner):
    owner.add("survivor")
    daemon.kill()
    assert daemon.connect().find("survivor") == ["survivor"]


def test_only_a_daemon_on_demand_with_no_client_leaves_when_idle(make_daemon):
    used, served, idle = (make_daemon(config="[daemon]\nidle_minutes = 0.02") for _ in range(3))
    client, process = used.connect(), serve(served)
    idle.run("socket")
    until(lambda: idle.pid is None)
    assert client.call("agent_memory_stats")["totalMemories"] == 0
    assert process.poll() is None
    client.close()
    until(lambda: used.pid is None)
    served.run("stop")
    assert process.communicate() and process.returncode == 0


def test_a_second_serve_is_refused(daemon, owner):
    assert "already serves" in daemon.run("serve", code=5).stderr


def test_ephemeral_keeps_everything_in_ram(make_daemon):
    daemon = make_daemon(model=True)
    process = serve(daemon, "--ephemeral")
    wire = daemon.connect()
    wire.add("The cat is called Biscuit")
    wire.call("agent_memory_delete", id=wire.add("A passing thought"))
    assert wire.find("名字 宠物") == ["The cat is called Biscuit"]
    wire.call("project_memory_append_entry", projectId="novel", section="choices", content="Biscuit narrates")
    file = Path(wire.call("project_memory_get", projectId="novel")["path"])
    assert "Biscuit" in file.read_text()
    assert not daemon.files_holding("Biscuit")
    assert not list(daemon.home.glob("memory.db*"))
    daemon.run("stop")
    process.communicate()
    assert not file.exists()
    assert daemon.connect().contents() == []


def test_a_newer_client_replaces_the_daemon_once_and_an_older_one_never(daemon, tmp_path):
    editor = daemon.stdio()
    editor.add("kept across the upgrade")
    newer = release(daemon, tmp_path, "99.0.0")
    first = daemon.pid
    upgraded = newer.json("status")
    assert (upgraded["version"], is_gone(first)) == ("99.0.0", True)
    assert editor.contents() == ["kept across the upgrade"]
    assert [each.json("status")["pid"] for each in (daemon, newer, daemon)] == [upgraded["pid"]] * 3


@pytest.mark.parametrize(
    ("config", "named"),
    [
        ("[search]\nbackned = 'light'", "backned"),
        ("[search]\nbackend = 'fast'", "search.backend"),
        ("[daemon]\nidle_minutes = -1", "daemon.idle_minutes"),
        ("[daemon\n", "line 1"),
    ],
)
def test_a_bad_config_is_named(make_daemon, config, named):
    daemon = make_daemon(config=config)
    message = daemon.run("list", code=7).stderr
    assert named in message and "config.toml" in message and "Traceback" not in message
    assert named in daemon.run("doctor", code=1).stdout


def test_a_config_as_notepad_saves_it(make_daemon):
    daemon = make_daemon(config="\ufeff[search]\r\nbackend = 'light'\r\n")
    assert daemon.json("status")["embedding"]["backend"] == "light"


def test_the_home_is_private(daemon):
    daemon.home.mkdir(mode=0o755)
    daemon.connect().add("private")
    for path in (daemon.home, *daemon.home.iterdir()):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


def test_a_long_home_in_chinese(make_daemon):
    daemon = make_daemon(name="记忆 " * 30 + "home")
    daemon.run("add", "far away")
    assert daemon.connect().contents() == ["far away"]
    daemon.run("stop")


def test_the_log_holds_no_text(make_daemon):
    daemon = make_daemon(config="[daemon]\nlog_level = 'debug'")
    wire = daemon.connect()
    wire.call("initialize", processId=None, rootUri=None, capabilities={})
    wire.notify("textDocument/didChange", textDocument={"uri": "file:///x", "version": 1}, contentChanges="zanzibar")
    wire.notify(
        "textDocument/didOpen", textDocument={"uri": "file:///x", "version": 1, "languageId": "", "text": "zanzibar"}
    )
    wire.answer(wire.request("agent_memory_index", content="x", confidence="zanzibar"))
    wire.add("zanzibar")
    wire.find("zanzibar")
    daemon.stop()
    log = (daemon.home / "daemon.log").read_text()
    assert "is listening" in log and "zanzibar" not in log
