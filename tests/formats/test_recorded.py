"""What any release stored opens, whole, in this one."""

import json
import shutil

import pytest

from tests.formats.recording import RECORDINGS, WORKSPACE, describe


@pytest.fixture(params=sorted(path.name for path in RECORDINGS.iterdir()))
def recorded(request, tmp_path):
    return shutil.copytree(RECORDINGS / request.param, tmp_path / "recorded")


def holds(found, expected):
    """Whether all that was recorded is still there. A later release may add fields."""
    if isinstance(expected, dict):
        return all(key in found and holds(found[key], value) for key, value in expected.items())
    return found == expected


def check(owner, recorded, *, history=True, account=""):
    expected = json.loads((recorded / "expected.json").read_text("utf-8"))
    expected = {scope: held for scope, held in expected.items() if scope.startswith(account)}
    found = describe(owner)
    assert found.keys() == expected.keys()
    for scope, held in expected.items():
        assert found[scope]["memories"].keys() == held["memories"].keys()
        assert holds(found[scope]["memories"], held["memories"]), scope
        assert not history or found[scope]["history"] == held["history"]
    assert [domain["name"] for domain in owner.call("private_domain_list")["domains"]] == ["工作"]
    assert "The narrator lies" in owner.call("project_memory_summary", **WORKSPACE)["text"]
    assert owner.find("而非")[0].startswith("使用 PostgreSQL")


@pytest.mark.parametrize("source", ["database", "rolling backup", "backup"])
def test_a_store(daemon, recorded, source):
    if source == "backup":
        daemon.run("backup", "--restore", recorded / "backup.sqlite")
    else:
        shutil.copytree(recorded / "home", daemon.home)
    if source == "rolling backup":
        (daemon.home / "memory.db").unlink()
        daemon.run("doctor", "--repair")
    check(daemon.connect(), recorded)
    assert daemon.connect("desk-dev").contents() == ["Kept in the domain"]
    daemon.run("doctor")


def test_an_export(owner, recorded):
    owner.call("agent_memory_login", userId="42")
    assert owner.call("agent_memory_import", path=str(recorded / "export.jsonl"))["skipped"] == []
    check(owner, recorded, history=False)


def test_a_sync_remote(owner, recorded):
    owner.call("agent_memory_login", userId="42")
    owner.call("agent_memory_sync", direction="pull", remote=(recorded / "remote").as_uri())
    check(owner, recorded, account="user:42")
