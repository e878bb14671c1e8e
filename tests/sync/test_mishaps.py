"""What synced drives, crashes, backups and strangers do to a remote."""

import hashlib
import json
import os
import shutil

from memoryd.store import salvage
from tests.harness import refused, until


def change_file(*changes, version=1):
    rest = "".join(json.dumps(each) + "\n" for each in changes).encode()
    return json.dumps({"formatVersion": version, "sha256": hashlib.sha256(rest).hexdigest()}).encode() + b"\n" + rest


def memory(content, **fields):
    body = {"content": content, "createdAt": "2024-01-01T00:00:00Z", "updatedAt": "2024-01-01T00:00:00Z"}
    return {"kind": "memory", "id": content[:9], "version": os.urandom(8).hex(), "lamport": 1, "body": body} | fields


def test_an_emptied_missing_or_switched_remote_is_filled_again(machines, remote, tmp_path):
    a, b, c = machines
    assert a.sync("pull") == (0, 0, 0) and "does not exist" in a.last["warnings"][0]
    a.add("one"), a.add("two")
    a.sync(), b.sync()
    shutil.rmtree(remote.path)
    assert b.sync("pull") == (0, 0, 0) and b.sync() == (2, 0, 0) and a.sync() == (0, 0, 0)
    assert b.sync(remote=tmp_path / "other") == (2, 0, 0) and c.sync(remote=tmp_path / "other") == (0, 2, 0)
    shutil.rmtree(remote.path.parent)
    with refused("unavailable", "connect its drive"):
        a.sync()
    assert a.contents() == b.contents() == c.contents() == ["two", "one"]


def test_a_half_copied_file_waits_until_it_is_whole(machines, remote):
    a, b, _ = machines
    a.add("one", id="x"), a.add("two")
    a.sync()
    [path] = remote.changes.iterdir()
    whole = path.read_bytes()
    a.add("one, edited", id="x")
    a.sync()
    for part in (b"", whole[: whole.rindex(b"\n", 0, -1) + 1], whole[:-9] + bytes(9)):
        path.write_bytes(part)
        b.sync()
        assert b.contents() == ["one, edited"] and path.name in b.last["warnings"][0] and path.read_bytes() == part
    path.write_bytes(whole.replace(b"\n", b"\r\n"))
    assert b.sync() == (0, 2, 0) and b.last["warnings"] == []
    assert sorted(b.contents()) == ["one, edited", "two"] and b.history("x") == ["one, edited", "one"]


def test_a_machine_that_read_a_file_whole_replaces_it_once_it_is_damaged(machines, remote):
    a, b, _ = machines
    a.add("one")
    a.sync()
    [path] = remote.changes.iterdir()
    path.write_bytes(path.read_bytes()[:-5])
    assert a.sync("pull") == (0, 0, 0) and a.sync() == (1, 0, 0) and not path.exists()
    assert b.sync() == (0, 1, 0)


def test_deleted_text_leaves_copies_leftovers_and_files_that_come_back(machines, remote):
    a, b, _ = machines
    a.add("doomed", id="x"), a.add("kept")
    a.sync()
    [path] = remote.changes.iterdir()
    data = path.read_bytes()
    path.with_name(f"{path.stem} (Al's conflicted copy 100% #2).jsonl").write_bytes(data)
    (staged := path.with_name(f"{path.name}#1")).write_bytes(data[:-1])
    os.utime(staged, (0, 0))
    assert b.sync("pull") == (0, 2, 0)
    b.call("agent_memory_delete", id="x")
    b.sync()
    assert not remote.holds("doomed")
    path.write_bytes(data)
    a.sync(), b.sync()
    assert not remote.holds("doomed") and a.contents() == b.contents() == ["kept"]


def test_a_machine_that_went_back_in_time_and_a_copy_of_a_home(make_daemon, remote):
    daemon, twin = make_daemon(), make_daemon()
    a = remote.join(daemon)
    a.add("old"), a.add("deleted later", id="x")
    a.sync()
    daemon.stop()
    shutil.copytree(daemon.home, twin.home)
    a = remote.join(daemon)
    a.add("new"), a.call("agent_memory_delete", id="x")
    a.sync()
    daemon.stop()
    shutil.copy(twin.home / "memory.db", daemon.home)

    a, b = remote.join(daemon), remote.join(twin)
    for number in range(3):
        a.add(f"restored {number}"), b.add(f"copied {number}")
    assert (a.sync(), b.sync(), a.sync()) == ((3, 2, 0), (3, 5, 0), (0, 3, 0))
    assert sorted(a.contents()) == sorted(b.contents()) and len(a.contents()) == 8
    assert not remote.holds("deleted later")


def test_a_kill_during_a_pull_and_a_damaged_cache_lose_nothing(make_daemon, machines, remote):
    a, daemon = machines[0], make_daemon()
    for batch in range(3):
        a.call("agent_memory_index_batch", memories=[{"content": f"note {batch} {n}"} for n in range(1000)])
    a.sync()
    b = remote.join(daemon)
    b.request("agent_memory_sync", remote=remote.path.as_uri())
    until(lambda: b.call("agent_memory_stats")["totalMemories"])
    daemon.kill()
    b = remote.join(daemon)
    b.sync()
    assert b.call("agent_memory_stats")["totalMemories"] == 3000

    [cache] = (daemon.home / "sync").iterdir()
    cache.write_bytes(cache.read_bytes()[:4096].ljust(cache.stat().st_size, b"\xff"))
    with refused("storage", "sync again"):
        b.sync()
    b.add("still writable")
    assert b.sync() == (1, 0, 0)


def test_a_remote_cannot_reach_other_partitions_or_pass_the_limits(machines, remote):
    a = machines[0]
    before = a.call("agent_memory_scope_summary")["scopes"]
    remote.changes.mkdir(parents=True)
    elsewhere = memory("elsewhere", memoryScope="host:victim")
    elsewhere["body"] |= {"memoryScope": "host:victim", "metadata": {"memoryScope": "host:victim"}}
    bad_file = {"kind": "file", "id": "../../x", "version": "ab" * 8, "body": "text"}
    for name, data in {
        "a": change_file(elsewhere, memory("x" * 300_000), memory("no record", body=[1]), bad_file),
        "b": change_file(memory("traversal", domain="../../user:other")),
        "c": change_file(memory("overflow", lamport=1 << 63)),
        "d": b"[" * 100_000,
    }.items():
        (remote.changes / f"{name}.jsonl").write_bytes(data)
    (remote.changes.parent / "meta.json").write_text("{")
    a.sync()
    assert len(a.last["warnings"]) == 6 and a.contents() == ["elsewhere"]
    after = a.call("agent_memory_scope_summary")["scopes"]
    assert [each["memoryScope"] for each in after if each not in before] == [f"user:{remote.user}"]


def test_a_newer_format_is_refused_and_left_alone(machines, remote):
    a = machines[0]
    a.add("mine")
    remote.changes.mkdir(parents=True)
    (remote.changes / "new.jsonl").write_bytes(change_file(memory("new"), version=2))
    before = remote.files()
    with refused("unavailable", "upgrade memoryd"):
        a.sync()
    assert remote.files() == before


def test_a_repair_arrives_at_the_state_that_sync_did(make_daemon, remote, tmp_path):
    remote.changes.mkdir(parents=True)
    root = memory("root", id="x")
    edit, copy = memory("edit", id="x", lamport=2, parents=[root["version"]]), memory("root", id="x", lamport=9)
    late = {"kind": "memory", "id": "y", "version": "ab" * 8, "lamport": 9, "change": "deleted"}
    (remote.changes / "a.jsonl").write_bytes(change_file(root, edit, copy, memory("again", id="y", life=1), late))
    daemon = make_daemon()
    a = remote.join(daemon)
    a.sync()
    assert sorted(a.contents()) == ["again", "edit"]
    daemon.stop()
    assert salvage.rebuild(daemon.home / "memory.db", tmp_path / "none", tmp_path / "new.db") == (2, True)
    shutil.copy(tmp_path / "new.db", daemon.home / "memory.db")
    assert sorted(remote.join(daemon).contents()) == ["again", "edit"]
