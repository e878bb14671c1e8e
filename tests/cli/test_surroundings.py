"""Odd paths, files, settings and locales get a right result, or an error that names the cause."""

import os
import subprocess

import pytest

from memoryd.cli.commands import memories
from memoryd.errors import BadParams
from tests.harness import MEMORYD, repository


@pytest.mark.parametrize(
    "command, code", [(["export"], 8), (["backup"], 8), (["backup", "--restore", "-y"], 1), (["import"], 8)]
)
def test_a_file_name_that_is_too_long(daemon, tmp_path, command, code):
    assert "name too long" in daemon.run(*command, tmp_path / ("x" * 300), code=code).stderr


@pytest.mark.parametrize("closed, words, code", [("<&-", [], 2), (">&-", ["tea"], 0), ("<&- >&- 2>&-", ["tea"], 0)])
def test_closed_standard_streams(daemon, closed, words, code):
    command = ["sh", "-c", f'"$@" {closed}', "sh", *MEMORYD, "add", *words]
    done = subprocess.run(command, env=daemon.env, cwd="/", capture_output=True, text=True)
    assert done.returncode == code and "Traceback" not in done.stderr
    assert daemon.connect().contents() == words


def test_a_card_of_the_wrong_shape_counts_as_none(daemon):
    daemon.home.mkdir()
    for card in ["3", "[]", "{}", '{"pid": "x"}', '{"pid": -1, "version": "0"}', '{"pid": 1, "version": 1}']:
        (daemon.home / "daemon.json").write_text(card)
        assert daemon.json("stop") == {"stopped": False}
    daemon.run("whoami")


@pytest.mark.parametrize("variable", ["MEMORYD_HOME", "MEMORYD_MODELS"])
@pytest.mark.parametrize("path, cause", [(b"/nowhere/\xff", "not UTF-8"), (b"~no-such-user/x", "unknown user")])
def test_a_folder_that_cannot_be_named(daemon, variable, path, cause):
    daemon.env[variable] = os.fsdecode(path)
    error = daemon.run("status", code=2).stderr
    assert cause in error and variable in error
    daemon.run("hook", "claude-code", input='{"hook_event_name": "SessionStart", "session_id": "s", "cwd": "/"}')


@pytest.mark.parametrize("section, key", [("projects", "workspaces"), ("embedding", "model")])
@pytest.mark.parametrize("path, cause", [("/a\\u0000", "NUL"), ("~no-such-user/x", "does not exist")])
def test_a_path_in_the_config_that_cannot_be(daemon, section, key, path, cause):
    daemon.configure(f'[{section}]\n{key} = "{path}"')
    said = daemon.run("doctor", code=1).stdout
    assert said.startswith("FAIL  config") and f"`{key}`" in said and cause in said


def test_a_c_locale_without_utf8_mode(make_daemon, tmp_path):
    daemon = make_daemon(name="记忆")
    daemon.env |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    daemon.run("add", "--project", "项目", "你好")
    daemon.run("add", "在这里", cwd=repository(tmp_path / "仓库"))
    daemon.run("backup", tmp_path / "备份.db")
    assert (tmp_path / "备份.db").exists()
    assert "你好" in daemon.connect().contents(projectId="项目")


@pytest.mark.parametrize("command", [["list"], ["project", "show"], []])
def test_a_wrong_argument_does_not_act_on_the_terminal(daemon, command):
    error = daemon.run(*command, "\x1b[31m\x9b", code=2).stderr
    assert "\\x1b[31m\\x9b" in error and "\x1b" not in error


def test_erasing_a_workspace_file_needs_consent(daemon):
    scope = daemon.json("domain", "create", "Diary")["memoryScope"]
    daemon.run("project", "add", "--scope", scope, "--project", "book", "First person")
    assert "Erase 1 workspace file" in daemon.run("domain", "delete", "Diary", "--clear", code=1).stderr
    assert "Erase 1 workspace file" in daemon.run("clear", scope, code=1).stderr


def test_setting_sync_up_for_another_user_says_what_stays_behind(daemon, tmp_path):
    daemon.run("add", "Green tea")
    daemon.run("sync", "setup", tmp_path, "--user", "first")
    assert "memoryd move user:first user:second" in daemon.run("sync", "setup", tmp_path, "--user", "second").stdout


def test_a_draft_that_is_not_utf_8_is_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("VISUAL", "printf '\\302\\314' >")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(BadParams, match="did not save UTF-8"):
        memories._in_editor("Tea")
    assert [path.read_bytes() for path in tmp_path.rglob("memory.md")] == ["绿".encode("gbk")]
