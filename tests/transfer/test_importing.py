import json
import os
import time

import pytest

from tests.harness import refused


def counts(result):
    return result["created"], result["updated"], result["unchanged"]


def history(wire, id):
    return [each["content"] for each in wire.call("agent_memory_history", id=id)["versions"]]


def test_bad_lines_are_reported_and_the_rest_goes_in(wire, load):
    bad = [
        b'{"content": "cut',
        b"[1]",
        b'{"content": " "}',
        b'{"content": "x", "tags": "a"}',
        b'{"content": "x", "memoryScope": "../up"}',
        b'{"content": "x", "level": "project"}',
        b'{"content": "caf\xe9"}',
        b'{"content": "x", "formatVersion": 2}',
        b'{"content": "x", "createdAt": "0001-01-01T00:00:00+14:00"}',
        b'{"content": "%b"}' % (b"x" * 300_000),
        b'{"content": "x", "metadata": {"a": %b}}' % (b"[" * 5000 + b"]" * 5000),
        b'{"type": "unheard of"}',
    ]
    result = load(b"\r\n".join([b'\xef\xbb\xbf{"content": "first", "extra": 1}', b"", *bad, b'{"content": "last"}']))
    assert [each["line"] for each in result["skipped"]] == list(range(3, 3 + len(bad)))
    assert "`tags`" in result["skipped"][3]["reason"] and "UTF-8" in result["skipped"][6]["reason"]
    assert wire.contents() == ["last", "first"]


def test_whole_files_that_cannot_be_read(wire, load, tmp_path):
    with refused(-32602, "newer memoryd"):
        load([{"formatVersion": 2, "content": "x"}, {"content": "y"}])
    with refused(-32602, "not valid JSON.*line 4"):
        load('{\n  "results": [\n    {\n      "memory": oops')
    with refused("notFound"):
        wire.call("agent_memory_import", path=str(tmp_path / "absent"))
    assert counts(load("")) == (0, 0, 0)
    assert wire.contents() == []


def test_the_newer_record_wins_and_the_older_goes_into_history(wire, load):
    def dated(content, year):
        return [{"id": "a", "content": content, "updatedAt": f"{year}-01-01T00:00:00Z"}]

    assert counts(load(dated("middle", 2021))) == (1, 0, 0)
    assert counts(load(dated("new", 2022))) == (0, 1, 0)
    assert [load(dated("old", 2020))["older"] for _ in range(2)] == [1, 0]
    assert counts(load(dated("edited by hand", 2022))) == (0, 1, 0)
    assert wire.contents() == ["edited by hand"]
    assert history(wire, "a") == ["edited by hand", "new", "middle", "old"]


def test_importing_twice_adds_nothing_and_undoes_no_edit(wire, load):
    wire.add("known")
    records = [{"content": "known"}, {"content": "plain"}, {"id": "a", "content": "one"}, {"id": "a", "content": "two"}]
    assert counts(load(records)) == (2, 1, 1)
    wire.call("agent_memory_update", id="a", content="mine")
    assert counts(load(records)) == (0, 0, 4)
    assert history(wire, "a") == ["mine", "two", "one"]


def test_partitions_poured_into_one_keep_all_their_memories(wire, load):
    records = [{"id": "a", "content": name, "memoryScope": f"user:{name}"} for name in ("one", "two")]
    assert [counts(load(records)) for _ in range(2)] == [(2, 0, 0), (0, 0, 2)]
    assert wire.contents() == ["two", "one"]


def test_secrets_are_redacted(wire, load):
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    assert load([{"content": f"push with {secret}", "metadata": {"note": secret}}])["redacted"] == 2
    assert secret not in json.dumps(wire.call("agent_memory_list"))


def test_many_batches_report_progress_and_are_searchable_at_once(owner, tmp_path):
    (tmp_path / "many").write_text("".join(f'{{"content": "note word{n}"}}\n' for n in range(1200)))
    assert owner.call("agent_memory_import", path=str(tmp_path / "many"), workDoneToken="t")["created"] == 1200
    assert owner.notification("$/progress")["value"]["kind"] == "begin"
    assert owner.find("word1199") == ["note word1199"]


LAYOUTS = [
    lambda results: json.dumps({"results": results}),
    lambda results: json.dumps({"results": results}, indent=2),
    lambda results: "[\n" + ",\n".join(map(json.dumps, results)) + "\n]",
    lambda results: "\n".join(map(json.dumps, results)),
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_cut_emoji_costs_no_memory(wire, load, layout):
    assert counts(load(layout([{"memory": "Cut \ud83d"}, {"memory": "Whole 🚀 \\ud83d"}]))) == (2, 0, 0)
    assert sorted(wire.contents()) == ["Cut \ufffd", "Whole 🚀 \\ud83d"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_mem0(wire, load, layout):
    good = {"id": "u1", "memory": "Likes tea", "metadata": None, "user_id": "al", "categories": ["food"]}
    text = layout([good | {"created_at": "2024-07-20T01:02:03.5-07:00", "updated_at": None}, {"memory": 7}])
    result = load(text, "mem0.json")
    lines = text.splitlines()
    assert '"memory": 7' in "".join(lines[result["skipped"][0]["line"] - 1 :][:2])
    memory = wire.call("agent_memory_get", id="u1")
    assert (memory["content"], memory["tags"], memory["metadata"]["user_id"]) == ("Likes tea", ["food"], "al")
    assert memory["createdAt"] == "2024-07-20T01:02:03.500000-07:00"
    assert counts(load(text, "mem0.json")) == (0, 0, 1)


def test_the_mcp_memory_server(wire, load):
    graph = [
        {"type": "entity", "name": "Ada", "entityType": "person", "observations": ["Speaks French", "Has a cat"]},
        {"type": "entity", "name": "Acme", "entityType": "company", "observations": []},
        {"type": "relation", "from": "Ada", "to": "Acme", "relationType": "works_at"},
    ]
    assert [counts(load(graph, "memory.json")) for _ in range(2)] == [(4, 0, 0), (0, 0, 4)]
    assert wire.contents() == ["Ada works at Acme", "Acme (company)", "Ada: Has a cat", "Ada: Speaks French"]


NOTE = """---
title: Coffee
tags: [drinks]
type: note
---
# Coffee

I brew every morning.

- [x] buy filters
- [method] Pour over at 94 degrees #brewing

## Beans

```sh
# no heading
- [no] observation
```
"""


def test_a_folder_of_notes(wire, tmp_path):
    folder = tmp_path / "notes"
    (folder / ".trash").mkdir(parents=True)
    (folder / ".trash" / "gone.md").write_text("thrown away")
    (folder / "coffee.md").write_text(NOTE, encoding="utf-8-sig", newline="\r\n")
    (folder / "loose.md").write_text("---\nname: Style\ndescription: Use this: not that\n---\nShort names.")
    (folder / "old.md").write_bytes(b"caf\xe9")

    result = wire.call("agent_memory_import", path=str(folder))
    assert [each["file"] for each in result["skipped"]] == ["old.md"]
    listed = wire.call("agent_memory_list")["memories"]
    assert {each["content"]: (each["title"], each["category"], each["tags"]) for each in listed} == {
        "I brew every morning.\n\n- [x] buy filters": ("Coffee", "note", ["drinks"]),
        "Pour over at 94 degrees": ("Coffee", "method", ["drinks", "brewing"]),
        "```sh\n# no heading\n- [no] observation\n```": ("Coffee: Beans", "note", ["drinks"]),
        "Short names.": ("Style", None, []),
    }
    (folder / "coffee.md").write_text(NOTE.replace("morning", "evening"))
    assert counts(wire.call("agent_memory_import", path=str(folder))) == (0, 1, 3)
    assert counts(wire.call("agent_memory_import", path=str(folder.rename(tmp_path / "moved")))) == (0, 0, 4)


def test_importing_notes_again_keeps_edits_of_the_sections_that_did_not_change(wire, tmp_path):
    note = tmp_path / "note.md"
    note.write_text("# A\n\nfirst\n\n# B\n\nsecond\n")
    wire.call("agent_memory_import", path=str(note), memoryScope=wire.scope)
    ids = {each["content"]: each["id"] for each in wire.call("agent_memory_list")["memories"]}
    wire.call("agent_memory_update", id=ids["first"], content="corrected")
    for later, text in enumerate(("changed", "second"), 1):
        note.write_text(f"# A\n\nfirst\n\n# B\n\n{text}\n")
        os.utime(note, (time.time() + later,) * 2)
        assert counts(wire.call("agent_memory_import", path=str(note), memoryScope=wire.scope)) == (0, 1, 1)
        assert sorted(wire.contents()) == sorted(["corrected", text])


def test_a_time_that_lies_ahead_does_not_undo_an_edit(wire, tmp_path):
    path = tmp_path / "ahead.jsonl"
    path.write_text('{"id": "a", "content": "tea", "updatedAt": "2999-01-01T00:00:00Z"}')
    wire.call("agent_memory_import", path=str(path), memoryScope=wire.scope)
    wire.call("agent_memory_update", id="a", content="coffee")
    assert counts(wire.call("agent_memory_import", path=str(path), memoryScope=wire.scope)) == (0, 0, 1)


@pytest.mark.parametrize(
    ("note", "content"),
    [
        ("# Never deploy on Friday\n\n## Use pnpm\n", "Never deploy on Friday\nUse pnpm"),
        ("# Rules\n## Deploys\nNot on Friday\n\n## Use pnpm\n## Tabs\n", "Not on Friday\n\n## Use pnpm\n## Tabs"),
        ("---\nname: role\ndescription: A data scientist\n---\n", "A data scientist"),
        ("- [style] The brand colour is #ff6600 #design\n", "The brand colour is #ff6600"),
    ],
)
def test_no_text_of_a_note_is_dropped(wire, tmp_path, note, content):
    (tmp_path / "note.md").write_text(note)
    wire.call("agent_memory_import", path=str(tmp_path / "note.md"), memoryScope=wire.scope)
    assert wire.contents() == [content]


def test_a_note_that_is_out_of_reach_is_reported(wire, tmp_path):
    (tmp_path / "tea.md").write_text("Green tea steeps for two minutes.")
    (tmp_path / "loop.md").symlink_to(tmp_path / "loop.md")
    result = wire.call("agent_memory_import", path=str(tmp_path))
    assert (result["created"], [each["file"] for each in result["skipped"]]) == (1, ["loop.md"])


def test_a_memory_from_another_partition_does_not_replace_one_that_has_its_id(wire, tmp_path):
    for _ in range(2):
        for month, name in enumerate("ab", 1):
            line = {
                "id": "note",
                "memoryScope": f"user:{name}",
                "content": name,
                "createdAt": f"2026-0{month}-01T00:00:00Z",
            }
            (tmp_path / "in.jsonl").write_text(json.dumps(line))
            assert not wire.call("agent_memory_import", path=str(tmp_path / "in.jsonl"), memoryScope=wire.scope)[
                "updated"
            ]
    assert wire.contents() == ["b", "a"]


def test_a_bullets_new_tags_and_category_are_imported(wire, tmp_path):
    for bullet in ("- [fact] Deploy on Friday #ops", "- [rule] Deploy on Friday #ops #urgent"):
        (tmp_path / "ops.md").write_text(bullet)
        wire.call("agent_memory_import", path=str(tmp_path))
    (memory,) = wire.call("agent_memory_list")["memories"]
    assert (memory["category"], memory["tags"]) == ("rule", ["ops", "urgent"])


def test_vectors_follow_an_import(make_daemon, tmp_path):
    wire = make_daemon(model=True).connect()
    wire.await_vectors()
    (tmp_path / "in.jsonl").write_text("\n".join(json.dumps({"content": f"Fact {number}"}) for number in range(100)))
    assert wire.call("agent_memory_import", path=str(tmp_path / "in.jsonl"))["created"] == 100
    wire.await_vectors()
    assert wire.call("agent_memory_search", query="fact")["pending"] == 0
