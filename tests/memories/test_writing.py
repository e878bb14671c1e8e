import pytest

from tests.harness import refused


def get(wire, id):
    return wire.call("agent_memory_get", id=id)


def history(wire, id):
    return wire.call("agent_memory_history", id=id)["versions"]


def test_an_id_replaces_and_keeps_the_creation_time(wire):
    assert wire.call("agent_memory_index", id="a", content="old", title="Old", tags=["x"])["status"] == "created"
    created = get(wire, "a")["createdAt"]
    assert wire.call("agent_memory_index", id="a", content="new")["status"] == "updated"
    memory = get(wire, "a")
    assert (memory["content"], memory["title"], memory["tags"], memory["createdAt"]) == ("new", None, [], created)
    assert memory["updatedAt"] > created


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        ({}, {}, "duplicate"),
        ({}, {"content": " same\n"}, "duplicate"),
        ({}, {"id": "own"}, "created"),
        ({}, {"projectId": "p"}, "created"),
        ({"projectId": "p"}, {"projectId": "q"}, "created"),
        ({"projectId": "p", "sessionId": "s"}, {"projectId": "p", "sessionId": "t"}, "duplicate"),
        ({"sessionId": "s"}, {"sessionId": "t"}, "created"),
    ],
)
def test_duplicates(wire, first, second, status):
    id = wire.add("same", **first)
    again = wire.call("agent_memory_index", **{"content": "same"} | second)
    assert (again["status"], again["id"] == id) == (status, status == "duplicate")


def test_the_text_of_a_hidden_memory_is_no_duplicate(wire):
    wire.call("agent_memory_update", id=wire.add("again"), state="archived")
    assert wire.call("agent_memory_index", content="again")["status"] == "created"


def test_metadata_may_name_the_partition(owner):
    owner.add("x", id="a", metadata={"memoryScope": "host:desk", "k": 1})
    assert owner.contents() == []
    owner.call("agent_memory_move", **{"from": "host:desk"}, to="host:other")
    memory = owner.call("agent_memory_get", id="a", memoryScope="host:other")
    assert memory["metadata"] == {"k": 1, "memoryScope": "host:other"}
    with refused(-32602, "different partitions"):
        owner.add("x", memoryScope="user:1", metadata={"memoryScope": "user:2"})


def test_a_batch_is_all_or_nothing(wire):
    with refused(-32602, r"memories\[1\]"):
        wire.call("agent_memory_index_batch", memories=[{"content": "fine"}, {"content": "x", "level": "session"}])
    with refused("notFound"):
        wire.call("agent_memory_index_batch", memories=[{"content": "fine"}, {"content": "x", "supersedes": "nope"}])
    assert wire.contents() == wire.find("fine") == []


def test_a_batch_gives_its_place_to_items_that_name_none(wire):
    other = f"{wire.scope}/domain:pd_x"
    items = [{"content": "a"}, {"content": "b", "projectId": "q"}, {"content": "c", "memoryScope": other}]
    results = wire.call("agent_memory_index_batch", memories=items, projectId="p", sessionId="s")["results"]
    stored = [wire.call("agent_memory_get", id=each["id"], memoryScope=each["memoryScope"]) for each in results]
    assert [(each["memoryScope"], each["projectId"], each["sessionId"]) for each in stored] == [
        (wire.scope, "p", "s"),
        (wire.scope, "q", "s"),
        (other, "p", "s"),
    ]


def test_update_changes_only_the_given_fields(wire):
    wire.add("walrus", id="a", title="Title", tags=["one"], projectId="p", metadata={"n": 1})
    memory = wire.call("agent_memory_update", id="a", content="penguin", title=None, metadata={"n": True})
    assert (memory["title"], memory["tags"], memory["projectId"]) == (None, ["one"], "p")
    assert memory["metadata"]["n"] is True
    assert wire.call("agent_memory_search", query="walrus")["results"][0]["match"]["keywords"] == 0
    assert wire.call("agent_memory_update", id="a", level="global")["level"] == "global"
    with refused("notFound"):
        wire.call("agent_memory_update", id="nope", content="x")


def test_history_and_restore(wire):
    for content in ("one", "two", "two", "three"):
        wire.add(content, id="a")
    versions = history(wire, "a")
    assert [(v["content"], v["change"]) for v in versions] == [
        ("three", "updated"),
        ("two", "updated"),
        ("one", "created"),
    ]
    assert [v["parents"] for v in versions] == [[versions[1]["version"]], [versions[2]["version"]], []]
    assert wire.call("agent_memory_restore", id="a")["content"] == "two"
    assert wire.call("agent_memory_restore", id="a", version=versions[2]["version"])["content"] == "one"
    assert len(history(wire, "a")) == 5
    with refused("notFound"):
        wire.call("agent_memory_restore", id="a", version="nope")


def test_superseding_hides_and_can_be_undone(wire):
    old = wire.add("The office is upstairs")
    new = wire.add("We work across the road", supersedes=old)
    assert wire.contents() == wire.find("office") == ["We work across the road"]
    assert wire.contents(state="superseded") == wire.find("office", state="superseded") == ["The office is upstairs"]
    assert get(wire, old)["supersededBy"] == new
    assert wire.call("agent_memory_restore", id=old)["state"] == "active"
    assert len(wire.contents()) == 2


def test_a_deleted_id_starts_anew(wire):
    wire.add("first life", id="a")
    assert [wire.call("agent_memory_delete", id="a") for _ in range(2)] == [{"deleted": True}, {"deleted": False}]
    for method in ("get", "history", "restore"):
        with refused("notFound"):
            wire.call(f"agent_memory_{method}", id="a")
    wire.add("second life", id="a")
    assert [version["content"] for version in history(wire, "a")] == ["second life"]


def test_odd_text_comes_back_as_given(wire):
    text = "nul\0 escape\x1b[2J quote' \" \u2028 𠮷 \\"
    assert get(wire, wire.add(text, id="a\0'b", tags=["t\0x"], sessionId="s\0x"))["content"] == text
    assert wire.find(text, tags=["t\0x"], sessionId="s\0x") == wire.contents(tags=["t\0x"]) == [text]
    assert wire.contents(sessionId="s") == wire.contents(tags=["t"]) == []


def test_a_time_that_could_not_travel_is_refused(wire):
    with refused(-32602, "`createdAt` is out of range"):
        wire.add("early", createdAt="0001-01-01T00:00:00+08:00")
