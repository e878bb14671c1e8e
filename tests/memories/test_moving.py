"""Moving memories, and migrating the anonymous profile to a user."""

import json

import apsw
import pytest

from tests.harness import refused


def move(wire, source, to, **more):
    return wire.call("agent_memory_move", **{"from": source}, to=to, **more)


def test_a_move_takes_history_tags_and_vectors_along(wire):
    there = f"{wire.scope}/domain:pd_x"
    wire.add("draft", id="a")
    wire.add("使用 PostgreSQL", id="a", tags=["db"])
    wire.add("stays", id="b")
    wire.find("warms the index")
    assert move(wire, wire.scope, there, ids=["a"]) == {"moved": 1, "renamed": {}}
    assert wire.find("database") == ["stays"]
    assert wire.find("database", memoryScope=there, tags=["db"]) == ["使用 PostgreSQL"]
    versions = wire.call("agent_memory_history", id="a", memoryScope=there)["versions"]
    assert [version["content"] for version in versions] == ["使用 PostgreSQL", "draft"]
    with refused("notFound"):
        move(wire, wire.scope, there, ids=["b", "nope"])
    with refused(-32602):
        move(wire, there, there)
    assert wire.contents() == ["stays"]


def test_a_whole_move_takes_workspace_files_and_a_domains_name_along(daemon, owner, tmp_path):
    theirs, own = "local:other/domain:pd_d", owner.call("agent_memory_index", content="mine")["memoryScope"]
    lines = [{"type": "domain", "name": "Diary"}, {"content": "dear diary", "formatVersion": 1}]
    (tmp_path / "in.jsonl").write_text("\n".join(json.dumps(line | {"memoryScope": theirs}) for line in lines))
    advice = daemon.run("import", tmp_path / "in.jsonl").stdout.partition(": memoryd ")[2].split()
    assert advice == ["move", theirs, f"{own}/domain:pd_d"]
    owner.call(
        "project_memory_append_entry", memoryScope=theirs, projectId="w", section="choices", content="Lined paper"
    )
    daemon.run(*advice)
    assert [(each["name"], each["count"]) for each in owner.call("private_domain_list")["domains"]] == [("Diary", 1)]
    assert "Lined paper" in owner.call("project_memory_summary", memoryScope=advice[2], projectId="w")["text"]
    assert owner.contents() == ["mine"]


@pytest.mark.parametrize("user_has_memories", [False, True], ids=["rename", "merge"])
def test_migration_takes_everything_along(daemon, owner, user_has_memories):
    if user_has_memories:
        owner.add("the user's", id="same", memoryScope="user:42")
        owner.add("the user's domain", id="same", memoryScope="user:42/domain:pd_w")
    owner.add("first draft", id="same")
    owner.add("anonymous", id="same", projectId="p")
    domain = owner.call("private_domain_create", name="Work", id="pd_w")["memoryScope"]
    owner.add("in the domain", id="same", memoryScope=domain)
    owner.call("host_bridge_bind", clientId="desk", binding="pd_w")
    run = owner.call("agent_run_start", privateDomainId="pd_w")["runId"]

    assert owner.call("agent_memory_login", userId="42", migrate=True) == {
        "memoryScope": "user:42",
        "migrated": 2,
        "leftBehind": 0,
    }
    daemon.kill()
    owner = daemon.connect()
    assert owner.contents(projectId="p") == ["anonymous"] + ["the user's"] * user_has_memories
    moved = owner.call("agent_memory_search", query="anonymous")["results"][0]["id"]
    assert len(owner.call("agent_memory_history", id=moved)["versions"]) == 2
    in_domain = ["in the domain"] + ["the user's domain"] * user_has_memories
    assert daemon.connect("desk").contents() == owner.contents(runId=run) == in_domain
    assert [each["name"] for each in owner.call("private_domain_list")["domains"]] == ["Work"]
    owner.call("agent_memory_logout")
    assert owner.contents() == owner.call("private_domain_list")["domains"] == []


def test_a_migration_that_fails_half_way_changes_nothing(daemon, owner):
    domain = owner.call("private_domain_create", name="Work")["memoryScope"]
    owner.add("main")
    owner.add("domain", memoryScope=domain)
    before = owner.call("agent_memory_scope_summary"), owner.call("agent_memory_whoami")
    db = apsw.Connection(str(daemon.home / "memory.db"))
    db.execute(
        """CREATE TRIGGER fault BEFORE UPDATE OF scope ON partitions WHEN new.scope LIKE '%/domain:%'
           BEGIN SELECT raise(ABORT, 'fault'); END"""
    )
    db.close()
    with refused(-32603):
        owner.call("agent_memory_login", userId="42", migrate=True)
    assert (owner.call("agent_memory_scope_summary"), owner.call("agent_memory_whoami")) == before


def test_signing_in_without_migrating_leaves_the_profile(owner):
    profile = owner.call("agent_memory_index", content="anonymous")["memoryScope"]
    assert owner.call("agent_memory_login", userId="张三") == {
        "memoryScope": "user:张三",
        "migrated": 0,
        "leftBehind": 1,
    }
    assert owner.contents() == []
    assert owner.call("agent_memory_logout") == {"memoryScope": profile}
    assert owner.contents() == ["anonymous"]


def test_a_domain_with_only_a_workspace_file_is_not_empty(daemon, owner):
    place = {"memoryScope": owner.call("private_domain_create", name="Diary", id="pd_d")["memoryScope"]}
    owner.call("project_memory_append_entry", **place, projectId="book", section="choices", content="hushhush")
    assert owner.call("private_domain_list")["domains"][0]["files"] == 1
    with refused("conflict", "workspace files"):
        owner.call("private_domain_delete", id="pd_d")
    owner.call("private_domain_delete", id="pd_d", clear=True)
    assert daemon.files_holding("hushhush") == []
