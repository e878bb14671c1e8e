"""Memories between machines: edits, conflicts and deletions."""

import json

from tests.harness import refused


def test_only_the_users_partitions_travel_with_all_their_fields(machines, remote):
    a, b, _ = machines
    a.add(
        "第一", id="x", title="T", tags=["t"], metadata={"n": 1.0}, sessionId="s", createdAt="2020-01-01T00:00:00+08:00"
    )
    a.add("newer", supersedes=a.add("older"))
    a.add("of a host", memoryScope="host:h")
    a.add("of another user", memoryScope=f"user:{remote.user}2")
    assert a.sync(dryRun=True) == (3, 0, 0) and not remote.path.exists()
    assert a.sync("push") == (3, 0, 0)
    assert not remote.holds("of a")
    meta = json.loads((remote.changes.parent / "meta.json").read_text())
    assert (meta["formatVersion"], meta["userId"], meta["totalMemories"]) == (1, remote.user, 3)

    before = remote.files()
    b.call("agent_memory_subscribe")
    assert b.sync(dryRun=True) == (0, 3, 0) and b.contents() == []
    assert b.sync("pull") == (0, 3, 0)
    assert "x" in b.notification("agent_memory_changed")["ids"]
    for state in ("active", "superseded"):
        assert b.call("agent_memory_list", state=state) == a.call("agent_memory_list", state=state)
    assert b.find("第一") == ["第一"]
    assert a.sync() == b.sync() == (0, 0, 0) and remote.files() == before


def test_the_loser_of_concurrent_edits_stays_in_history(machines):
    a, b, c = machines
    a.add("base", id="x")
    a.sync(), b.sync()
    a.add("by a", id="x"), b.add("by b", id="x")
    assert a.sync() == (1, 0, 0)
    assert b.sync(dryRun=True) == b.sync() == (1, 1, 1)
    a.sync(), c.sync()
    assert a.contents() == b.contents() == c.contents()
    assert a.history("x") == c.history("x") and sorted(a.history("x")) == ["base", "by a", "by b"]
    c.add("settled", id="x"), c.add("and edited", id="x")
    c.sync()
    assert a.sync() == (0, 1, 0) and a.contents() == ["and edited"]


def test_a_deletion_beats_a_concurrent_edit_and_leaves_the_remote(machines, remote):
    a, b, c = machines
    a.add("doomed original", id="x"), a.add("kept")
    a.sync(), b.sync(), c.sync()
    a.add("doomed published edit", id="x"), c.add("doomed offline edit", id="x")
    a.sync()
    b.call("agent_memory_delete", id="x")
    b.sync("push")
    assert not remote.holds("doomed") and remote.holds("kept")
    assert c.sync("push") == (0, 0, 0) and not remote.holds("doomed")
    a.sync(), c.sync()
    assert a.contents() == b.contents() == c.contents() == ["kept"]
    assert c.daemon.files_holding("doomed") == []


def test_an_edit_that_loses_to_a_deletion_is_a_conflict(machines):
    a, b, c = machines
    a.add("base", id="x")
    a.sync(), b.sync(), c.sync()
    a.add("never published", id="x"), a.call("agent_memory_delete", id="x")
    b.add("edit", id="x")
    assert (a.sync(), b.sync(), c.sync()) == ((1, 0, 0), (0, 1, 1), (0, 1, 0))


def test_an_id_that_is_used_again_outlives_the_deletion_of_the_old_memory(machines, remote):
    a, b, _ = machines
    a.add("first life", id="x")
    a.sync(), b.sync()
    a.call("agent_memory_delete", id="x"), b.call("agent_memory_delete", id="x")
    a.add("second life", id="x")
    a.sync(), b.sync(), a.sync()
    assert a.history("x") == b.history("x") == ["second life"] and not remote.holds("first life")


def test_the_same_import_on_two_machines_does_not_undo_an_edit(machines, tmp_path):
    a, b, _ = machines
    path = tmp_path / "both.jsonl"
    path.write_text('{"id": "x", "content": "imported", "updatedAt": "2024-01-01T00:00:00Z"}')
    for number in range(5):
        b.add(f"raises the counter {number}", id="y")
    a.call("agent_memory_import", path=str(path)), b.call("agent_memory_import", path=str(path))
    a.add("edited", id="x")
    path.write_text('{"id": "x", "content": "ancient", "updatedAt": "2001-01-01T00:00:00Z"}')
    b.call("agent_memory_import", path=str(path))
    assert [each.sync()[2] for each in (a, b, a)] == [0, 0, 0]
    assert [each.call("agent_memory_get", id="x")["content"] for each in (a, b)] == ["edited", "edited"]
    assert a.history("x")[-1] == "ancient"


def test_a_push_writes_only_the_changes_and_files_stay_few(machines, remote):
    a, b, _ = machines
    a.call("agent_memory_index_batch", memories=[{"content": f"{n} " + "long " * 400} for n in range(600)])
    a.sync()
    large = {path for path, data in remote.files().items() if len(data) > 1 << 20}
    for number in range(40):
        before = remote.files()
        a.add(f"small {number}")
        a.sync("push")
        if number == 0:
            assert sum(len(data) for path, data in remote.files().items() if path not in before) < 1000
    assert large and large < set(remote.files()) and len(remote.files()) < 20
    assert b.sync() == (0, 640, 0)


def test_signed_out_or_with_a_bad_remote(machines):
    a = machines[0]
    with refused("unavailable", "sync setup"):
        a.call("agent_memory_sync")
    for url in ("file://relative", "https://example.invalid", "s3://key:hunter2@bucket/x", "s3://bucket/../x"):
        with refused(-32602, "`remote` must be") as caught:
            a.call("agent_memory_sync", remote=url)
        assert "hunter2" not in str(caught.value)
    a.call("agent_memory_logout")
    with refused("unavailable", "memoryd login"):
        a.sync()
