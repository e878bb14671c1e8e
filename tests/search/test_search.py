"""Search through the socket. Every test runs on both backends."""

import pytest

NOTES = {
    "database": "使用 PostgreSQL 而非 MySQL",
    "cache": "首页的缓存每十分钟失效一次",
    "cat": "我的猫叫团子",
    "tokyo": "東京オフィスの会議は毎週火曜日です",
    "cpp": "The engine is written in C++",
    "csharp": "The editor is written in C#",
    "c": "The driver is written in C",
    "hooks": "Never commit with --no-verify",
    "verify": "No need to verify the address twice",
    "token": "Call rotateRefreshToken before each upload",
    "cafe": "Meet at the Café Zürich",
    "peanuts": "Dana is allergic to peanuts",
}
BY_KEYWORD = {
    "缓存": "cache",
    "猫": "cat",
    "会議": "tokyo",
    "オフィス": "tokyo",
    "C++": "cpp",
    "c#": "csharp",
    "--no-verify": "hooks",
    "RefreshToken": "token",
    "rotate": "token",
    "rotaterefreshtoken": "token",
    "uploads": "token",
    "cafe zurich": "cafe",
    "postgresql": "database",
    '"peanuts': "peanuts",
    "peanuts* AND (NOT) NEAR/2 ^col: {x} %_\\'; --": "peanuts",
}
BY_MEANING = {
    "which database did we pick?": "database",
    "what is my pet's name": "cat",
    "谁对花生过敏": "peanuts",
}


@pytest.fixture(params=["sqlite-vec", "light"])
def wire(request, wire):
    assert wire.call("agent_memory_set_backend", backend=request.param)["backend"] == request.param
    yield wire
    wire.call("agent_memory_set_backend", backend="sqlite-vec")


def load(wire):
    wire.call("agent_memory_index_batch", memories=[{"id": id, "content": text} for id, text in NOTES.items()])


def firsts(wire, queries):
    return {query: wire.call("agent_memory_search", query=query)["results"][0]["id"] for query in queries}


def test_hybrid(wire):
    load(wire)
    assert firsts(wire, BY_KEYWORD | BY_MEANING) == BY_KEYWORD | BY_MEANING
    found = wire.call("agent_memory_search", query="?!", limit=3)
    scores = [hit["score"] for hit in found["results"]]
    assert (found["mode"], found["pending"], len(scores)) == ("hybrid", 0, 3)
    assert scores == sorted(scores, reverse=True)


def test_without_a_model_search_is_by_keyword_and_says_so(owner):
    load(owner)
    assert firsts(owner, BY_KEYWORD) == BY_KEYWORD
    assert owner.call("agent_memory_search", query="zebra") == {"results": [], "mode": "keyword", "pending": len(NOTES)}
    assert owner.find("?!") == []


def test_the_next_search_on_any_connection_sees_a_write_by_meaning(wire, shared_daemon):
    other = shared_daemon.connect()
    load(wire)
    for text, query in [("I cycle to work", "自行车通勤"), ("My sister plays the violin", "musical instrument")]:
        wire.add(text, id="changing")
        assert other.find(query, memoryScope=wire.scope)[0] == text
    wire.call("agent_memory_delete", id="changing")
    assert len(other.find("violin", memoryScope=wire.scope, limit=100)) == len(NOTES)


def test_filters_apply_before_the_top_k(wire):
    crowd = [{"content": f"release checklist {n}", "projectId": "busy"} for n in range(250)]
    wanted = {
        "content": "Water the ferns",
        "projectId": "quiet",
        "tags": ["a", "b"],
        "createdAt": "2020-06-01T00:00:00Z",
    }
    wire.call("agent_memory_index_batch", memories=[wanted, {**crowd[0], "content": "only a", "tags": ["a"]}, *crowd])
    wire.await_vectors()
    between = {"since": "2020-06-01T08:00:00+08:00", "until": "2020-06-02T00:00:00Z"}
    for narrowing in ({"projectId": "quiet"}, {"tags": ["#a", "b"]}, between):
        assert wire.find("release checklist", limit=1, **narrowing) == ["Water the ferns"]
    assert wire.find("", tags=["a"]) == ["only a", "Water the ferns"]
    assert len(wire.find("release", limit=1000)) == 252


@pytest.mark.parametrize(
    ("filler", "ending", "query"),
    [
        (
            "Item {} of the budget review was carried over. ",
            "The spare key is under the flowerpot.",
            "备用钥匙藏在哪里",
        ),
        ("第{}项预算审核推迟到下次会议再议。", "备用钥匙放在门口的花盆下面。", "where is the spare key hidden"),
    ],
)
def test_the_last_sentence_of_a_long_text_is_found(wire, filler, ending, query):
    load(wire)
    wire.add("".join(filler.format(n) for n in range(80)) + ending, id="long")
    assert firsts(wire, [query]) == {query: "long"}


def test_other_partitions_do_not_move_a_score(wire):
    def scores():
        found = wire.call("agent_memory_search", query="engine written in C++", countAccess=False)
        return {hit["id"]: hit["score"] for hit in found["results"]}

    load(wire)
    before = scores()
    noise = [{"content": f"engine {n} is written in C++"} for n in range(30)]
    wire.call("agent_memory_index_batch", memories=noise, memoryScope=f"{wire.scope}2")
    assert scores() == pytest.approx(before, abs=0.01)


def test_several_partitions_at_once(wire):
    scopes = [f"{wire.scope}/domain:pd_{n}" for n in range(3)]
    for scope in scopes:
        wire.add("same text", id="same", memoryScope=scope)
    found = wire.call("agent_memory_search", query="text", memoryScope=None, memoryScopes=[*scopes[:2], "user:none"])
    assert sorted(hit["memoryScope"] for hit in found["results"]) == scopes[:2]


def test_an_index_that_was_evicted_or_much_rewritten_is_still_right(make_daemon):
    wire = make_daemon(config="[search]\ncached_memories = 1").connect()
    for round in range(4):
        for scope in ("user:a", "user:b", "user:c"):
            memories = [
                {"id": str(n), "content": f"round{round} item{n}"} for n in range(600 if scope == "user:a" else 2)
            ]
            wire.call("agent_memory_index_batch", memories=memories, memoryScope=scope)
            assert wire.find(f"item1 round{round - 1}", memoryScope=scope) == [f"round{round} item1"]
