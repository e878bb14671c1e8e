"""Partition names, domains, bindings and runs."""

import pytest

from tests.harness import refused

ROOT = "__works_root__"


def scope(wire, **place):
    return wire.call("agent_memory_whoami", **place)["memoryScope"]


def test_partition_names(wire):
    for good in ("user:42", "local:a-b_c.d@e", "host:桌面", "user:हिन्दी", "user:4/domain:pd_x", "user:" + "x" * 128):
        assert scope(wire, memoryScope=good) == good
    bad = ("", "user", "user:", "User:1", "user:.x", "user:a/b", "user:a b", "user:1\n", "user:%", "user:" + "x" * 129)
    for each in (*bad, "host:a/domain:b", "user:1/domain:", "user:1/domain:a/domain:b"):
        with refused(-32602, "a partition.*memoryScope"):
            scope(wire, memoryScope=each)


def test_partitions_are_compared_whole(owner):
    scopes = ["user:4", "user:42", "user:4/domain:pd_x", "local:4", "host:4"]
    for each in scopes:
        owner.add(f"in {each}", memoryScope=each)
    assert [owner.find("in", memoryScope=each) for each in scopes] == [[f"in {each}"] for each in scopes]
    assert owner.call("agent_memory_clear_scope", memoryScope="user:4") == {"deleted": 1}
    assert len(owner.call("agent_memory_scope_summary")["scopes"]) == 4


def test_a_binding_applies_to_the_next_request(daemon, owner):
    host = daemon.connect("desk", name="Git Desk")
    domain = owner.call("private_domain_create", name="Work")
    for binding, expected in [(ROOT, scope(owner)), (domain["id"], domain["memoryScope"]), (None, "host:desk")]:
        assert owner.call("host_bridge_bind", clientId="desk", binding=binding)["memoryScope"] == expected
        assert scope(host) == expected
    with refused("notFound"):
        owner.call("host_bridge_bind", clientId="desk", binding="pd_nope")
    with refused(-32602, "binding"):
        owner.call("host_bridge_bind", clientId="desk", binding="user:1")
    (listed,) = owner.call("host_bridge_clients")["clients"]
    assert (listed["clientId"], listed["name"], listed["connected"]) == ("desk", "Git Desk", True)


def test_aliases_share_a_binding_unless_they_have_their_own(daemon, owner):
    owner.call("host_bridge_bind", clientId="desk", binding=ROOT, aliases=["desk-dev", "desk-beta"])
    dev, beta = daemon.connect("desk-dev"), daemon.connect("desk-beta")
    assert scope(dev) == scope(beta) == scope(owner)
    assert "alias of desk" in dev.call("agent_memory_whoami")["reason"]
    owner.call("host_bridge_bind", clientId="desk-beta", binding=None)
    assert (scope(dev), scope(beta)) == (scope(owner), "host:desk-beta")
    owner.call("host_bridge_bind", clientId="desk", binding=None)
    assert scope(dev) == "host:desk-dev"


def test_a_domain_that_is_gone_or_anothers_isolates_its_client(daemon, owner):
    owner.call("private_domain_create", name="Work", id="pd_w")
    owner.call("host_bridge_bind", clientId="desk", binding="pd_w")
    host = daemon.connect("desk")
    owner.call("agent_memory_login", userId="42")
    owner.call("private_domain_create", name="Same id", id="pd_w")
    assert scope(host) == "host:desk"
    owner.call("agent_memory_logout")
    assert scope(host).endswith("/domain:pd_w")
    owner.call("private_domain_delete", id="pd_w")
    owner.call("private_domain_create", name="Reborn", id="pd_w")
    assert scope(host) == owner.call("agent_run_start", mcpClientId="desk")["memoryScope"] == "host:desk"


@pytest.mark.parametrize(("fate", "kept"), [({"moveTo": "user:1"}, ["held"]), ({"clear": True}, [])])
def test_a_domain_with_memories_is_deleted_only_with_a_fate_for_them(owner, fate, kept):
    domain = owner.call("private_domain_create", name="工作")
    owner.call(
        "agent_memory_update",
        id=owner.add("held", memoryScope=domain["memoryScope"]),
        state="archived",
        memoryScope=domain["memoryScope"],
    )
    assert owner.call("private_domain_rename", id=domain["id"], name="Work")["name"] == "Work"
    with refused("conflict"):
        owner.call("private_domain_create", name="Twin", id=domain["id"])
    with refused("conflict", "moveTo"):
        owner.call("private_domain_delete", id=domain["id"])
    owner.call("private_domain_delete", id=domain["id"], **fate)
    assert owner.contents(memoryScope="user:1", state="archived") == kept
    assert owner.contents(memoryScope=domain["memoryScope"], state="archived") == []
    assert owner.call("private_domain_list") == {"domains": []}


def test_a_run_is_frozen_and_survives_a_restart(daemon, owner):
    first, second = (owner.call("private_domain_create", name=name) for name in "ab")
    owner.call("host_bridge_bind", clientId="agent", binding=second["id"])
    starts = [
        {"privateDomainId": first["id"], "mcpClientId": "agent"},
        {"mcpClientId": "agent"},
        {"mcpClientId": "new"},
    ]
    runs = [owner.call("agent_run_start", **start)["runId"] for start in starts]
    expected = [first["memoryScope"], second["memoryScope"], scope(owner)]
    owner.call("host_bridge_bind", clientId="agent", binding=None)
    owner.call("agent_memory_login", userId="42")
    daemon.kill()
    owner = daemon.connect()
    assert [scope(owner, runId=run) for run in runs] == expected
    with refused(-32602, "runId"):
        owner.add("x", runId=runs[0], memoryScope="user:42")
    owner.call("agent_run_end", runId=runs[0])
    with refused("notFound"):
        owner.add("x", runId=runs[0])


def test_actions_fill_in_the_partition(daemon):
    host = daemon.connect("desk")
    indexed = host.call("host_bridge_action", action="memory.index", params={"content": "by action"})
    found = host.call("host_bridge_action", action="memory.search", params={"query": "action"})
    assert (indexed["memoryScope"], found["results"][0]["id"]) == ("host:desk", indexed["id"])
    assert host.call("host_bridge_action", action="memory.stats")["totalMemories"] == 1
    with refused(-32602, "memory.search"):
        host.call("host_bridge_action", action="agent_memory_login", params={"userId": "1"})


def test_confinement_is_for_good(daemon, tmp_path):
    inside = tmp_path / "app" / "src"
    inside.mkdir(parents=True)
    (inside / "way-out").symlink_to(tmp_path)
    host = daemon.connect("desk", roots=[str(tmp_path / "app")])
    host.call("host_bridge_register", clientId="desk")
    host.add("inside", root=str(inside))
    for root in (tmp_path, inside / "way-out", inside / ".." / "..", tmp_path / "app2"):
        with refused("forbidden"):
            host.contents(root=str(root))
    for registration in ({"clientId": "other"}, {"clientId": "desk", "roots": [str(tmp_path)]}):
        with refused("forbidden"):
            host.call("host_bridge_register", **registration)


def test_a_confined_client_archives_and_clears_only_its_own(daemon, owner):
    host = daemon.connect("desk")
    host.add("own")
    assert host.call("agent_memory_clear_scope", memoryScope="host:desk") == {"deleted": 1}
    shared = owner.call("host_bridge_bind", clientId="desk", binding=ROOT)["memoryScope"]
    owner.add("the owner's", id="a")
    assert host.call("agent_memory_delete", id="a") == {"deleted": True}
    with refused("forbidden"):
        host.call("agent_memory_clear_scope", memoryScope=shared)
    assert owner.contents() == []
    assert owner.call("agent_memory_restore", id="a")["content"] == "the owner's"
