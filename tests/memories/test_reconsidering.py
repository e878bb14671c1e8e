"""Changes of mind, through the daemon."""

import pytest

from tests.harness import refused

NPM, PNPM = "Use npm", "Use pnpm from now on"
OLD, NEW = "The demo is on Tuesday.", "The demo is on Friday."


def pairs(wire, **place):
    found = wire.call("agent_memory_pairs", **place)["pairs"]
    return [(pair["older"]["content"], pair["newer"]["content"]) for pair in found]


@pytest.mark.parametrize("connection", ["wire", "owner"], ids=["with the model", "without"])
def test_a_clear_replacement_supersedes_and_can_be_undone(request, connection):
    wire = request.getfixturevalue(connection)
    old, new = wire.add(NPM), wire.add(PNPM)
    assert wire.call("agent_memory_get", id=old)["supersededBy"] == new
    assert NPM not in wire.find(NPM)
    wire.call("agent_memory_restore", id=old)
    wire.add(PNPM)
    assert wire.find(NPM)[0] == NPM
    assert pairs(wire) == []


def test_it_happens_without_a_read_and_across_a_restart(daemon, owner):
    owner.call("agent_memory_subscribe")
    owner.add(NPM), owner.add(PNPM)
    owner.expect(lambda message: message.get("params", {}).get("change") == "superseded")
    owner.add("Use yarn from now on")
    daemon.kill()
    later = daemon.connect()
    assert later.contents() == ["Use yarn from now on"]


def test_a_likely_replacement_keeps_both_and_puts_the_newer_first(wire):
    wire.add(OLD, tags=["old"]), wire.add(NEW), wire.add("The retro is on Tuesday.")
    hits = wire.call("agent_memory_search", query=OLD)["results"]
    assert [hit["content"] for hit in hits[:2]] == [NEW, OLD]
    assert hits[0]["score"] == hits[1]["score"]
    assert wire.find(OLD, limit=1) == [NEW]
    assert wire.find(OLD, tags=["old"]) == [OLD]
    assert pairs(wire) == [(OLD, NEW)]


def test_the_newest_of_a_chain_is_first(wire):
    for day in ("Monday", "Tuesday", "Friday"):
        wire.add(f"The demo is on {day}.")
    assert wire.find("The demo is on Monday.")[0] == NEW


def test_what_was_said_later_is_newer_whenever_it_is_written(wire):
    wire.add(PNPM), wire.add(NPM, createdAt="2020-01-01T00:00:00Z")
    assert wire.find(NPM) == [PNPM]


def test_saying_the_older_again_changes_back(wire):
    wire.add(OLD), wire.add(NEW)
    assert pairs(wire) == [(OLD, NEW)]
    wire.add(OLD)
    assert pairs(wire) == [(NEW, OLD)]


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ({"projectId": "a"}, {"projectId": "b"}),
        ({}, {"projectId": "a"}),
        ({"projectId": "a"}, {}),
        ({"memoryScope": "user:apart"}, {}),
        ({"speaker": "Ann"}, {"speaker": "Ann"}),
        ({"sessionId": "s"}, {"sessionId": "s"}),
        ({"source": "dialog"}, {"source": "dialog"}),
        ({"source": "file"}, {}),
        ({}, {"metadata": {"role": "assistant"}}),
    ],
)
def test_nothing_is_hidden_across_places_or_in_conversations(wire, older, newer):
    wire.add(NPM, **older), wire.add(PNPM, **newer)
    assert PNPM in wire.find(PNPM, **{key: newer[key] for key in newer.keys() & {"projectId"}})
    assert NPM in wire.find(NPM, **{key: older[key] for key in older.keys() & {"memoryScope"}})


@pytest.mark.parametrize(
    ("older", "newer", "hidden"),
    [
        ("Always use npm.", "A few notes:\n- Use pnpm from now on.", 1),
        ("Always use npm.", "Use pnpm from now on. Only in the docs folder, though.", 0),
        ("We use Postgres.", "For the analytics service:\n- We switched to MySQL.", 0),
        ("We use Postgres.", "The analytics service was too slow. We switched to MySQL.", 0),
        ("统一用 npm。", "文档站点：\n- 以后改用 pnpm", 0),
    ],
)
def test_a_change_in_one_part_of_a_project_hides_nothing(wire, older, newer, hidden):
    for content in (older, newer):
        assert wire.call("agent_memory_capture_dialog", role="user", content=content)["memories"]
    wire.find(older)
    assert len(wire.contents(state="superseded")) == hidden


def test_small_talk_is_not_paired(wire):
    for turn in (
        "Ann: I won't quit, I promise.",
        "Ann: I won't quit now, I swear.",
        "Hey! I quit.",
        "Hey! I stay now.",
    ):
        wire.add(turn)
    assert pairs(wire) == []


def test_a_bulk_load_hides_nothing_and_is_never_hidden(owner):
    notes = [NPM, "Use yarn from now on", *(f"note {number}" for number in range(300))]
    owner.call("agent_memory_index_batch", memories=[{"content": note} for note in notes])
    assert owner.find(NPM)[0] == NPM
    owner.add(PNPM)
    assert owner.find(NPM)[0] == PNPM
    assert owner.contents(state="superseded") == []


@pytest.mark.parametrize(("keep", "left"), [("newer", [NEW]), ("older", [OLD]), ("both", [OLD, NEW])])
def test_settling_a_pair(wire, keep, left):
    ids = {"older": wire.add(OLD), "newer": wire.add(NEW)}
    assert pairs(wire)
    wire.call("agent_memory_settle_pair", keep=keep, **ids)
    assert (wire.find(OLD), pairs(wire)) == (left, [])
    with refused("notFound"):
        wire.call("agent_memory_settle_pair", keep=keep, **ids)


@pytest.mark.parametrize(
    ("method", "fields"),
    [
        ("delete", {}),
        ("update", {"state": "archived"}),
        ("update", {"content": "Lunch is free."}),
        ("update", {"level": "project", "projectId": "p"}),
    ],
)
def test_a_pair_ends_with_either_memory(wire, method, fields):
    _, new = wire.add(OLD), wire.add(NEW)
    assert pairs(wire)
    wire.call(f"agent_memory_{method}", id=new, **fields)
    assert (wire.find(OLD)[0], pairs(wire)) == (OLD, [])


def test_a_pair_never_spans_partitions_and_follows_a_move_of_both(wire):
    old, new = wire.add(OLD), wire.add(NEW)
    assert pairs(wire)
    other = f"{wire.scope}-other"
    wire.call("agent_memory_move", **{"from": wire.scope, "to": other}, ids=[new])
    assert (wire.find(OLD), pairs(wire), pairs(wire, memoryScope=other)) == ([OLD], [], [])
    wire.call("agent_memory_move", **{"from": wire.scope, "to": other}, ids=[old])
    assert (pairs(wire), pairs(wire, memoryScope=other)) == ([], [(OLD, NEW)])


def test_reviewing_on_the_command_line(daemon, owner):
    old, new = owner.add(OLD), owner.add(NEW)
    listed = daemon.run("review", "list").stdout
    assert all(text in listed for text in (old, new, OLD, NEW, "1 pair awaits"))
    assert daemon.json("review", "keep", "newer", old, new) == {"superseded": old}
    assert daemon.json("review", "list") == {"pairs": [], "total": 0}
