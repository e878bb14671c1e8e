import json
import subprocess

import pytest
from wcwidth import wcswidth

from tests.harness import MEMORYD, repository


def texts(found):
    return [each["content"] for each in found.get("results", found.get("memories"))]


def test_add_then_search_by_meaning(make_daemon):
    daemon = make_daemon(model=True)
    daemon.run("add", "The", "cat", "is", "called", "Biscuit")
    id = daemon.json("add", "使用 PostgreSQL 而非 MySQL")["id"]
    header, first, _ = daemon.run("search", "which database did we pick?").stdout.splitlines()
    assert header.startswith("ID") and first.startswith(id) and first.endswith("使用 PostgreSQL 而非 MySQL")
    assert daemon.json("status")["embedding"]["ready"]
    assert all(check["ok"] for check in daemon.json("doctor")["checks"])


def test_a_memory_from_start_to_end(daemon):
    daemon.run("add", "--id", "a", "-t", "#one", input="\ufefffirst line\r\nsecond line\r\n")
    assert daemon.json("show", "a")["content"] == "first line\nsecond line"
    assert daemon.json("edit", "a", "changed")["tags"] == ["one"]
    assert daemon.json("edit", "a", "--title", "Title")["content"] == "changed"
    shown = daemon.run("show", "a").stdout
    assert shown.startswith("id ") and "Title" in shown and shown.endswith("\nchanged\n")
    first = daemon.json("history", "a")["versions"][-1]["version"]
    assert daemon.json("restore", "a", first)["content"] == "first line\nsecond line"
    assert "keyword only" in daemon.run("search", "--since", "2020-01-01", "--", "--second").stderr
    assert texts(daemon.json("search", "-t", "one")) == ["first line\nsecond line"]
    assert daemon.json("rm", "a") == {"deleted": 1}
    assert texts(daemon.json("list")) == []


def test_inside_a_repository_it_means_that_project(daemon, tmp_path):
    here, there = repository(tmp_path / "here"), repository(tmp_path / "there")
    daemon.run("add", "for here", cwd=here)
    daemon.run("add", "for all", "--global", cwd=here)
    assert texts(daemon.json("list", cwd=here)) == ["for all", "for here"]
    assert texts(daemon.json("list", cwd=there)) == ["for all"]
    assert len(texts(daemon.json("list", "--global", cwd=there))) == 2


def test_columns_line_up_and_escapes_print_as_text(daemon, owner):
    owner.add("wide\x1b[2J\x9b\u202e\nnext", id="中文的编号")
    owner.add("narrow", id="abc")
    lines = daemon.run("list").stdout.splitlines()
    assert len({wcswidth(line[: line.index("global")]) for line in lines[1:]}) == 1
    assert lines[2].endswith(r"wide\x1b[2J\x9b\u202e next")
    for command in (["show", "中文的编号"], ["list", "--json"]):
        assert not set(daemon.run(*command).stdout) & set("\x1b\x9b\u202e")
    assert "\x1b" not in daemon.run("show", "\x1b[2J", code=3).stderr


def test_a_c_locale(daemon):
    daemon.env |= {"LC_ALL": "C", "LANG": "C"}
    daemon.run("add", "缓存十分钟")
    assert "缓存十分钟" in daemon.run("search", "缓存").stdout


def test_clear_asks_first(daemon, owner):
    owner.add("doomed", memoryScope="user:1")
    for reply in ("", "n\n"):
        assert "Erase 1 memory in user:1" in daemon.run("clear", "user:1", input=reply, code=1).stderr
    assert "user:1" in daemon.run("scopes").stdout
    assert daemon.json("clear", "user:1", input="y\n") == {"deleted": 1}


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["show", "nope"], 3, "nope"),
        (["rm", "nope"], 3, "nope"),
        (["add"], 2, "empty"),
        (["add", "x", "--scope", "nonsense"], 2, "a partition"),
        (["search", "x", "--since", "yesterday"], 2, "yesterday"),
        (["search", "x", "-n", "5000"], 6, "limit"),
        (["call", "nope"], 2, "no method"),
        (["call", "agent_memory_list", "{"], 2, "not JSON"),
        (["call", "agent_memory_logout", "--client", "desk"], 4, "confined"),
        (["domain", "rename", "nope", "x"], 3, "nope"),
    ],
)
def test_exit_codes(shared_daemon, arguments, code, cause):
    message = shared_daemon.run(*arguments, code=code).stderr
    assert cause in message and message.count("\n") == 1


def test_bytes_that_are_not_utf8_are_refused(shared_daemon):
    for arguments, given in (([], b"caf\xe9"), ([b"caf\xe9"], b"")):
        done = subprocess.run([*MEMORYD, "add", *arguments], input=given, env=shared_daemon.env, capture_output=True)
        assert done.returncode == 2 and b"UTF-8" in done.stderr


def test_call_takes_its_params_from_standard_input(daemon):
    done = daemon.run("call", "agent_memory_index", "-", input='{"content": "x", "id": "a"}')
    assert json.loads(done.stdout)["id"] == "a"


def test_accounts_domains_and_clients(daemon):
    daemon.run("add", "anonymous")
    assert "--migrate" in daemon.run("login", "42").stdout
    assert daemon.json("login", "42", "--migrate")["migrated"] == 1
    assert "signed in" in daemon.run("whoami").stdout
    scope = daemon.json("domain", "create", "工作")["memoryScope"]
    daemon.connect("desk").add("from before")
    assert f"memoryd move host:desk {scope}" in daemon.run("client", "bind", "desk", "--domain", "工作").stderr
    assert daemon.json("client", "bind", "desk", "--domain", "工作", "--alias", "desk-dev", "--move")["moved"] == 1
    assert "desk-dev" in daemon.run("client", "list").stdout
    assert daemon.json("whoami", "--client", "desk-dev")["memoryScope"] == scope
    daemon.run("domain", "rename", "工作", "Work")
    assert "Work" in daemon.run("domain", "list").stdout
    assert "--move-to" in daemon.run("domain", "delete", "Work", code=5).stderr
    daemon.run("domain", "delete", "Work", "--move-to", "user:42")
    assert texts(daemon.json("list")) == ["from before", "anonymous"]
    assert daemon.json("logout")["memoryScope"].startswith("local:")


def test_an_id_of_another_partition_points_to_scope(daemon, owner):
    owner.add("theirs", id="a", memoryScope="host:agent")
    for command in (["show"], ["history"], ["restore"], ["edit", "--title", "T"], ["rm"]):
        assert daemon.run(*command, "a", code=3).stderr.endswith("name that with --scope\n")


def test_a_working_folder_that_is_gone(daemon, tmp_path):
    (tmp_path / "gone").mkdir()
    command = ["sh", "-c", 'rmdir ../gone; exec "$@"', "-", *MEMORYD, "add", "hello"]
    done = subprocess.run(command, cwd=tmp_path / "gone", env=daemon.env, capture_output=True, text=True)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, "memoryd: the working folder does not exist")
