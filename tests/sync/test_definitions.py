"""Domains, projects and workspace files between machines."""

import random

import pytest

from tests.harness import git, repository
from tests.sync.novel import entries, file_of, note, notes


def names(wire):
    return [(each["name"], each["count"]) for each in wire.call("private_domain_list")["domains"]]


def test_domains(machines, remote):
    a, b, _ = machines
    scope = a.call("private_domain_create", name="Diary", id="pd_d")["memoryScope"]
    a.call("agent_memory_move", **{"from": f"user:{remote.user}"}, to=scope, ids=[a.add("private")])
    a.sync(), b.sync()
    assert names(b) == [("Diary", 1)] and b.contents() == [] and b.last["otherPulled"] == 1
    a.call("private_domain_rename", id="pd_d", name="By a"), b.call("private_domain_rename", id="pd_d", name="By b")
    a.sync(), b.sync(), a.sync()
    assert names(a) == names(b) and not remote.holds("Diary")

    for name in ("By one", "By two", "By three"):
        b.call("private_domain_rename", id="pd_d", name=name)
    a.call("private_domain_delete", id="pd_d", clear=True)
    b.sync(), a.sync(), b.sync()
    assert names(a) == names(b) == [] and not remote.holds("By ") and not remote.holds("private")
    b.call("private_domain_create", name="Again", id="pd_d")
    b.sync(), a.sync()
    assert names(a) == [("Again", 0)]


def test_a_clone_at_another_path_is_the_same_project(machines, remote, tmp_path):
    a, b, _ = machines
    here = repository(tmp_path / "here")
    a.add("from before the origin", root=str(here))
    git(here, "remote", "add", "origin", "https://al:hunter2@example.invalid/team/app.git")
    a.add("from after", root=str(here))
    a.add("unrelated", root=str(repository(tmp_path / "x", "https://example.invalid/secret")), memoryScope="host:h")
    there = repository(tmp_path / "there", "git@example.invalid:team/app")
    b.add("from the clone", root=str(there))
    a.sync(), b.sync(), a.sync(), b.sync()
    assert len(b.contents(root=str(there))) == 3 and a.contents(root=str(here)) == b.contents(root=str(there))
    assert not any(map(remote.holds, (str(tmp_path), "hunter2", "invalid/secret")))
    assert (b.last["otherPushed"], b.last["otherPulled"]) == (0, 0)


def test_workspace_files(machines, remote):
    a, b, c = machines
    first = note(a, "First person")
    a.sync(), b.sync()
    assert notes(b) == ["First person"] and b.find("person")
    note(a, "Past tense"), note(b, "Short chapters")
    a.sync(), b.sync(), a.sync(), c.sync()
    assert notes(a) == notes(b) == notes(c) == ["First person", "Past tense", "Short chapters"]

    b.call("project_memory_remove_entry", projectId="novel", id=first)
    b.sync(), a.sync()
    assert notes(a) == ["Past tense", "Short chapters"] and not remote.holds("First person")
    before = remote.files()
    a.sync(), b.sync()
    assert remote.files() == before

    a.call("agent_memory_clear_scope", memoryScope=f"user:{remote.user}")
    note(c, "Too late")
    a.sync(), b.sync(), c.sync()
    assert not remote.holds("Past tense") and c.daemon.files_holding("Past tense") == []
    note(b, "A new start")
    b.sync(), c.sync()
    assert notes(c) == ["A new start"]


@pytest.mark.parametrize("order", ["ababc", "babac", "acbabc"])
def test_a_removed_entry_beats_a_concurrent_edit_of_its_file(machines, remote, order):
    a, b, _ = machines
    gone, reworded = note(a, "First person"), note(a, "Past tense")
    a.sync(), b.sync()
    a.call("project_memory_remove_entry", projectId="novel", id=gone)
    b.call("project_memory_update_entry", projectId="novel", id=reworded, content="Present tense")
    note(b, "Short chapters")
    for name in order:
        machines["abc".index(name)].sync()
    assert [notes(each) for each in machines] == [["Present tense", "Short chapters"]] * 3
    assert not remote.holds("First person") and not remote.holds("Past tense")

    note(b, "First person"), note(a, "No prologue")
    a.sync(), b.sync(), a.sync()
    assert notes(a) == notes(b) == ["First person", "No prologue", "Present tense", "Short chapters"]


DRAFT = """# Draft

## Setting

It is set in Lisbon.

The narrator is a cook.

## Cut scenes

The duel at dawn.

## Workflow Status

| Step | Status | Time |
|---|---|---|
| Outline | completed | 2025-01-06 09:00 |
| Prologue | pending | 2025-01-06 09:00 |
| Ending | pending | 2025-01-06 09:00 |

## Key Choices

- First person
"""


@pytest.mark.parametrize("order", ["ababc", "babac", "acbabc"])
def test_an_edit_by_hand_survives_a_concurrent_entry(machines, remote, order):
    a, b, _ = machines
    note(a, "First person")
    file_of(a).write_text(DRAFT)
    a.sync(), b.sync()
    edited = DRAFT.replace("Lisbon", "Porto").replace("Draft", "Salt")
    edited = edited.replace("## Cut scenes\n\nThe duel at dawn.\n\n", "")
    edited = edited.replace("| Prologue | pending | 2025-01-06 09:00 |\n", "")
    file_of(a).write_text(edited)
    note(b, "Short chapters")
    wanted = edited + file_of(b).read_text().removeprefix(DRAFT)
    for name in order:
        machines["abc".index(name)].sync()
    assert [file_of(each).read_text() for each in machines] == [wanted] * 3
    assert not any(map(remote.holds, ("Lisbon", "duel", "Prologue")))


def test_a_pull_leaves_a_closed_project_closed(machines):
    a, b, _ = machines
    note(a, "First person")
    a.sync(), b.sync()
    b.call("project_memory_close", projectId="novel")
    note(a, "Past tense")
    a.sync(), b.sync()
    assert b.find("tense") == [] and notes(b) == ["First person", "Past tense"]


def test_an_erased_capture_stays_out_of_a_file_that_was_edited_elsewhere(machines, remote):
    a, b, _ = machines
    said = {"role": "user", "content": "From now on, always use tabs in this project.", "projectId": "novel"}
    (kept,) = a.call("agent_memory_capture_dialog", **said)["memories"]
    a.sync(), b.sync()
    assert notes(b) == [kept["content"]]
    a.call("agent_memory_delete", id=kept["id"])
    note(b, "Short chapters")
    b.sync(), a.sync(), b.sync()
    assert notes(a) == notes(b) == ["Short chapters"] and not remote.holds("use tabs")


@pytest.mark.parametrize("seed", range(4))
def test_entries_converge_in_any_order(machines, seed):
    chance, wanted = random.Random(seed), set()
    for number in range(40):
        wire, roll = chance.choice(machines), chance.random()
        if roll < 0.35:
            note(wire, f"Note {number}")
            wanted.add(f"Note {number}")
        elif roll < 0.55 and (held := entries(wire)):
            entry = chance.choice(held)
            wire.call("project_memory_remove_entry", projectId="novel", id=entry["id"])
            wanted.discard(entry["content"])
        else:
            wire.sync(chance.choice(["both", "both", "push", "pull"]))
    for wire in machines * 2:
        wire.sync()
    assert [notes(each) for each in machines] == [sorted(wanted)] * 3
