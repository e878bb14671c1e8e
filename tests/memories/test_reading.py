import pytest

PLACED = {
    "global": {},
    "project p": {"projectId": "p"},
    "project p, from s": {"projectId": "p", "sessionId": "s"},
    "project q": {"projectId": "q"},
    "session s": {"sessionId": "s"},
    "session t, in p": {"projectId": "p", "sessionId": "t", "level": "session"},
    "global, from q": {"projectId": "q", "level": "global"},
}
GLOBAL = ["global", "global, from q"]


@pytest.mark.parametrize(
    ("place", "seen"),
    [
        ({}, list(PLACED)),
        ({"projectId": "p"}, [*GLOBAL, "project p", "project p, from s"]),
        ({"sessionId": "s"}, [*GLOBAL, "session s"]),
        ({"projectId": "q", "sessionId": "s"}, [*GLOBAL, "project q", "session s"]),
        ({"projectId": "unheard-of"}, GLOBAL),
        ({"level": "session"}, ["session s", "session t, in p"]),
        ({"projectId": "q", "level": "project"}, ["project q"]),
    ],
)
def test_what_a_place_sees(wire, place, seen):
    wire.call("agent_memory_index_batch", memories=[{"content": name, **fields} for name, fields in PLACED.items()])
    assert sorted(wire.contents(**place)) == sorted(wire.find("anything", **place)) == sorted(seen)
    if "level" not in place:
        assert wire.call("agent_memory_stats", **place)["totalMemories"] == len(seen)


def test_pages_are_newest_first_and_hold_each_memory_once(wire):
    dated = [{"content": f"m{n}", "id": f"m{n}", "createdAt": f"196{n // 4}-01-01T00:00:00Z"} for n in range(10)]
    wire.call("agent_memory_index_batch", memories=dated)
    seen, cursor = [], None
    for _ in range(4):
        page = wire.call("agent_memory_list", limit=3, cursor=cursor)
        seen += [each["id"] for each in page["memories"]]
        cursor = page["nextCursor"]
        wire.call("agent_memory_delete", id=seen[-1])
        wire.add(f"newer than {seen[-1]}")
    assert (seen, cursor) == ([f"m{n}" for n in reversed(range(10))], None)


def test_stats(wire):
    wire.add("a", tags=["#api", "后端"], projectId="p")
    wire.add("b", tags=["api"], projectId="p")
    wire.call("agent_memory_update", id=wire.add("c", tags=["api"]), state="archived")
    assert wire.call("agent_memory_stats") == {
        "totalMemories": 2,
        "tagCounts": {"api": 2, "后端": 1},
        "projectCounts": {"p": 2},
    }
    assert {"memoryScope": wire.scope, "count": 2, "inactive": 1} in wire.call("agent_memory_scope_summary")["scopes"]
    assert wire.contents(tags=["#API", "后端"]) == ["a"]


def test_accesses_are_counted_without_a_write_and_saved_at_the_end(daemon, owner):
    owner.add("counted", id="a")
    # The first read finishes what the write began: comparing the memory with its neighbours.
    owner.contents()
    wal = (daemon.home / "memory.db-wal").read_bytes()
    owner.find("counted")
    owner.find("counted", countAccess=False)
    assert owner.call("agent_memory_get", id="a")["accessCount"] == 2
    assert (daemon.home / "memory.db-wal").read_bytes() == wal
    daemon.stop()
    memory = daemon.connect().call("agent_memory_list")["memories"][0]
    assert memory["accessCount"] == 2 and memory["lastAccessed"]


def test_a_query_that_names_a_time_is_not_answered_with_a_later_memory(wire):
    wire.add("deploy failed", createdAt="2023-05-09T12:00:00Z")
    wire.add("The deploy failed")
    assert wire.find("deploy in May 2023")[0] == "deploy failed"


def test_large_memories_end_a_page_early(owner):
    for number in range(70):
        owner.add("large " * 42_000, id=f"m{number}")
    first = owner.call("agent_memory_list", limit=1000)
    rest = owner.call("agent_memory_list", limit=1000, cursor=first["nextCursor"])
    assert len(first["memories"]) == 66 and rest["nextCursor"] is None
    assert [each["id"] for each in first["memories"] + rest["memories"]] == [f"m{n}" for n in reversed(range(70))]


def test_tags_match_in_any_letter_case_of_any_script(wire):
    wire.add("one", tags=["Ärger", "Работа"]), wire.add("two", tags=["ärger"])
    assert wire.contents(tags=["работа"]) == wire.find("one", tags=["РАБОТА", "ärger"]) == ["one"]
    assert wire.call("agent_memory_stats")["tagCounts"] == {"Ärger": 2, "Работа": 1}
