"""Migrations, moves and replacements that meet another machine's changes."""

import random

import pytest

from tests.sync.novel import file_of, note, notes


@pytest.fixture
def newcomer(machines, remote):
    """The second machine, signed out. `join` migrates what it stores."""
    wire = machines[1]
    wire.call("agent_memory_logout")
    wire.join = lambda: wire.call("agent_memory_login", userId=remote.user, migrate=True)
    return wire


def is_sound(wire):
    return all(each["ok"] for each in wire.call("memoryd_check")["checks"] if each["name"] != "model")


def test_deletions_in_the_anonymous_profile_stay_there(machines, newcomer):
    a = machines[0]
    for wire in (a, newcomer):
        wire.add("Renew the passport", id="todo")
        wire.call("private_domain_create", name="Diary", id="pd_diary")
    a.sync()
    newcomer.call("agent_memory_delete", id="todo")
    newcomer.call("private_domain_delete", id="pd_diary")
    newcomer.add("Brought along")
    newcomer.join()
    newcomer.sync(), a.sync()
    for wire in (a, newcomer):
        assert sorted(wire.contents()) == ["Brought along", "Renew the passport"]
        assert [each["name"] for each in wire.call("private_domain_list")["domains"]] == ["Diary"]


@pytest.mark.parametrize("first", ["both", "push", "pull"])
def test_a_migrated_memory_does_not_meet_the_remotes_use_of_its_id(machines, newcomer, tmp_path, first):
    a = machines[0]
    a.add("In both homes", id="shared")
    a.call(
        "agent_memory_export", path=str(tmp_path / "a.jsonl"), memoryScope=a.call("agent_memory_whoami")["memoryScope"]
    )
    a.add("Gone from A", id="todo"), a.add("A's own", id="1")
    a.sync()
    a.call("agent_memory_delete", id="todo")
    a.sync()
    own = newcomer.call("agent_memory_whoami")["memoryScope"]
    newcomer.call("agent_memory_import", path=str(tmp_path / "a.jsonl"), memoryScope=own)
    newcomer.add("B's todo", id="todo"), newcomer.add("B's outdated", id="old")
    newcomer.add("B's own", id="1", supersedes="old")
    newcomer.join()
    newcomer.sync(first), newcomer.sync(), a.sync()
    for wire in (a, newcomer):
        assert sorted(wire.contents()) == ["A's own", "B's own", "B's todo", "In both homes"]
        assert wire.history("1") == ["A's own"] and is_sound(wire)
        assert wire.history(wire.call("agent_memory_get", id="old")["supersededBy"]) == ["B's own"]

    newcomer.add("Edited on B", id="1")
    newcomer.sync(), a.sync()
    assert a.history("1") == ["Edited on B", "A's own"]


def test_a_moved_memory_keeps_an_id_that_this_machine_knew_to_be_free(machines, remote):
    a, b, _ = machines
    a.add("A's own", id="taken"), a.add("Deleted", id="free")
    a.sync()
    a.call("agent_memory_delete", id="free")
    a.sync(), b.sync()
    a.add("A's later", id="later")
    a.sync()
    b.add("The host's", id="later", memoryScope="host:h"), b.add("Also the host's", id="free", memoryScope="host:h")
    b.call("agent_memory_move", **{"from": "host:h", "to": f"user:{remote.user}"}, ids=["later", "free"])
    b.sync(), a.sync()
    assert sorted(a.contents()) == ["A's later", "A's own", "Also the host's", "The host's"]
    assert a.history("free") == ["Also the host's"]


@pytest.mark.parametrize("order", ["ababc", "babac", "bcacabc"])
def test_an_edit_follows_a_memory_that_was_moved_meanwhile(machines, remote, order):
    a, b, _ = machines
    domain = a.call("private_domain_create", name="Work")["memoryScope"]
    a.add("First", id="x"), a.add("Untouched", id="y")
    a.sync(), b.sync()
    a.call("agent_memory_move", **{"from": f"user:{remote.user}", "to": domain})
    b.add("Second", id="x"), b.add("Third", id="x")
    for name in order + "ab":
        machines["abc".index(name)].sync()
    for wire in machines:
        assert wire.contents() == [] and sorted(wire.contents(memoryScope=domain)) == ["Third", "Untouched"]
        history = wire.call("agent_memory_history", id="x", memoryScope=domain)["versions"]
        assert [each["content"] for each in history] == ["Third", "Second", "First"]


def test_memories_that_supersede_each_other_are_not_both_hidden(machines):
    a, b, c = machines
    a.add("Tea", id="x"), a.add("Coffee", id="y")
    a.sync(), b.sync()
    a.add("Tea", id="x", supersedes="y"), b.add("Coffee", id="y", supersedes="x")
    for wire in (a, b, a, c):
        wire.sync()
    assert a.contents() == b.contents() == c.contents() == ["Coffee"]


def test_a_drives_own_files_are_ignored(machines, remote, make_daemon):
    a, b, _ = machines
    a.add("Kept")
    a.sync()
    for folder in (remote.changes, remote.changes.parent, remote.path / "desktop"):
        (folder / "Icon\r").touch()
        (folder / "@eaDir").mkdir()
    assert b.sync() == (0, 1, 0)
    assert make_daemon().connect().call("agent_memory_sync_setup", remote=remote.path.as_uri())["userId"] == remote.user


def move(wire, source, to, **more):
    wire.call("agent_memory_move", **{"from": source, "to": to}, **more)


def settle(machines):
    for wire in machines * 2:
        wire.sync()
    assert [wire.sync() for wire in machines] == [(0, 0, 0)] * 3


@pytest.mark.parametrize("first", [0, 1])
def test_a_deletion_spares_a_memory_that_its_machine_never_saw(machines, first):
    a, b, _ = machines
    listener = b.daemon.connect()
    a.add("Old", id="todo")
    a.call("agent_memory_delete", id="todo")
    b.add("New", id="todo")
    listener.call("agent_memory_subscribe")
    machines[first].sync()
    settle(machines)
    assert all(wire.history("todo") == ["New"] and is_sound(wire) for wire in machines)
    assert listener.notification("agent_memory_changed")["change"] == "updated"


def test_a_deletion_ends_all_that_its_machine_saw_under_the_id(machines, remote):
    a, b, c = machines
    a.add("From A", id="x"), b.add("From B", id="x")
    settle(machines)
    c.call("agent_memory_delete", id="x")
    a.add("Edited", id="x")
    settle(machines)
    assert a.contents() == b.contents() == [] and not any(map(remote.holds, ["From A", "From B", "Edited"]))


def test_crossed_moves_lose_nothing(machines, remote):
    a, b, _ = machines
    main = f"user:{remote.user}"
    x, y = f"{main}/domain:pd_x", f"{main}/domain:pd_y"
    a.add("Wandering")
    settle(machines)
    move(a, main, x), move(a, x, y), move(b, main, y), move(b, y, x)
    settle(machines)
    assert all(wire.contents(memoryScope=x) == wire.contents(memoryScope=y) == ["Wandering"] for wire in machines)


def test_an_edit_outlives_a_move_that_is_undone(machines, remote):
    a, b, _ = machines
    main = f"user:{remote.user}"
    a.add("First", id="x")
    settle(machines)
    move(a, main, f"{main}/domain:pd_x"), move(a, f"{main}/domain:pd_x", main)
    b.add("Second", id="x")
    settle(machines)
    assert all(wire.history("x") == ["Second", "First"] for wire in machines)


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("anew", [[], ["Anew"]])
def test_clearing_spares_a_workspace_file_that_its_machine_never_saw(machines, remote, first, anew):
    a, b, c = machines
    note(a, "Cleared")
    a.sync(), c.sync()
    a.call("agent_memory_clear_scope", memoryScope=f"user:{remote.user}")
    for text in anew:
        note(a, text)
    if first:
        a.sync("push")
    note(b, "B's own")
    b.sync("push")
    settle(machines)
    assert all(notes(wire) == [*anew, "B's own"] for wire in machines) and not remote.holds("Cleared")


def test_an_entry_follows_a_workspace_file_that_was_moved_meanwhile(machines, remote):
    a, b, _ = machines
    domain = a.call("private_domain_create", name="Work")["memoryScope"]
    note(a, "Before")
    settle(machines)
    move(a, f"user:{remote.user}", domain)
    note(b, "Meanwhile")
    settle(machines)
    assert all(notes(wire, memoryScope=domain) == ["Before", "Meanwhile"] for wire in machines)


@pytest.mark.parametrize("first", ["pull", "push", None])
def test_a_missing_workspace_file_is_pulled_again(machines, first):
    a, b, _ = machines
    note(a, "Kept")
    settle(machines)
    file_of(b).unlink()
    if first:
        b.sync(first)
    note(b, "Later")
    settle(machines)
    assert notes(a) == notes(b) == ["Kept", "Later"]


def test_a_file_that_moves_onto_a_missing_one_does_not_replace_it(machines, remote):
    a, b, _ = machines
    note(a, "Kept")
    settle(machines)
    file_of(b).unlink()
    note(b, "The host's", memoryScope="host:h")
    move(b, "host:h", f"user:{remote.user}")
    settle(machines)
    assert notes(a) == notes(b) == ["Kept", "The host's"]


@pytest.mark.parametrize("direction", ["both", "push"])
def test_a_pushed_edit_follows_a_move_though_its_machine_never_syncs_again(machines, remote, direction):
    a, b, c = machines
    domain = a.call("private_domain_create", name="Work")["memoryScope"]
    a.add("First", id="x"), note(a, "Before")
    a.sync(), b.sync()
    b.add("Second", id="x"), note(b, "Meanwhile")
    b.sync()
    delivered_again = remote.files()
    move(a, f"user:{remote.user}", domain)
    a.sync(direction), c.sync()
    assert (c.contents(), c.contents(memoryScope=domain)) == ([], ["Second"])
    assert notes(c, memoryScope=domain) == ["Before", "Meanwhile"]
    settle(machines)
    assert all((wire.contents(), wire.contents(memoryScope=domain)) == ([], ["Second"]) for wire in machines)

    a.call("agent_memory_delete", id="x", memoryScope=domain)
    settle(machines)
    for path, data in delivered_again.items():
        path.write_bytes(data)
    settle(machines)
    assert not remote.holds("Second")


@pytest.mark.parametrize("order", ["abc", "bac"])
def test_only_a_new_entry_stays_behind_a_file_that_left_for_another_account(machines, remote, order):
    a, b, _ = machines
    note(a, "Before")
    settle(machines)
    note(b, "Meanwhile")
    move(a, f"user:{remote.user}", f"user:{remote.user}2")
    for name in order:
        machines["abc".index(name)].sync()
    settle(machines)
    assert all(notes(wire) == ["Meanwhile"] for wire in machines) and not remote.holds("Before")


def test_an_entry_follows_a_moved_file_after_a_third_machine_began_another(machines, remote):
    a, b, c = machines
    domain = a.call("private_domain_create", name="Work")["memoryScope"]
    note(a, "From A")
    a.sync(), c.sync()
    note(c, "From C"), note(b, "From B")
    move(a, f"user:{remote.user}", domain)
    settle(machines)
    for wire in machines:
        assert (notes(wire), notes(wire, memoryScope=domain)) == (["From B"], ["From A", "From C"])


@pytest.mark.parametrize("seed", range(4))
def test_moves_lose_no_entry(machines, remote, seed):
    chance, written = random.Random(seed), set()
    scopes = [f"user:{remote.user}{domain}" for domain in ("", "/domain:pd_x", "/domain:pd_y")]
    for step in range(40):
        wire, (scope, other), roll = chance.choice(machines), chance.sample(scopes, 2), chance.random()
        if roll < 0.4:
            note(wire, f"Note {step}", memoryScope=scope)
            written.add(f"Note {step}")
        elif roll < 0.6:
            move(wire, scope, other)
        else:
            wire.sync()
    for wire in machines * 3:
        wire.sync()
    held = [[notes(wire, memoryScope=scope) for scope in scopes] for wire in machines]
    assert held[0] == held[1] == held[2] and set().union(*held[0]) == written


def test_a_removal_follows_a_moved_file(machines, remote):
    a, b, _ = machines
    domain = a.call("private_domain_create", name="Work")["memoryScope"]
    gone, _ = note(a, "Gone"), note(a, "Kept")
    settle(machines)
    b.call("project_memory_remove_entry", projectId="novel", id=gone)
    move(a, f"user:{remote.user}", domain)
    settle(machines)
    assert all(notes(wire, memoryScope=domain) == ["Kept"] for wire in machines)


@pytest.mark.parametrize(
    "name", ["{}\u3000冲突副本.jsonl", "{} 9.41\u202fAM.jsonl", "{}.jsonl.conflict1", "{}.jsonl (1)"]
)
def test_erased_text_leaves_a_conflicted_copy_of_any_name(machines, remote, name):
    a = machines[0]
    id = a.add("Erased")
    a.sync()
    (file,) = remote.changes.iterdir()
    file.copy(file.with_name(name.format(file.stem)))
    a.call("agent_memory_delete", id=id)
    a.sync()
    assert not remote.holds("Erased")
