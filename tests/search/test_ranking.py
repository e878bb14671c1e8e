"""The order of hits, and the reasons given for it, with the real model and by keyword."""

from datetime import UTC, datetime, timedelta

import pytest

FACTS = [
    "The staging database is restored from backup every Sunday.",
    "Buttons use the teal accent colour.",
    "Invoices are rounded half up.",
    "The office plants need water twice a week.",
]
CHAT = [
    ("Ana", "Good morning! The train was late again."),
    ("Bruno", "That is annoying. What instrument are you learning?"),
    ("Ana", "oh"),
    ("Ana", "The cello, and it is going slowly."),
    ("Bruno", "Nice. I have to water the garden now."),
]


def add_all(wire, memories):
    batch = [{"content": each} if isinstance(each, str) else each for each in memories]
    return [each["id"] for each in wire.call("agent_memory_index_batch", memories=batch)["results"]]


def hits(wire, query, **fields):
    return wire.call("agent_memory_search", query=query, **fields)["results"]


def scores(wire, query, **fields):
    return {hit["content"]: hit["score"] for hit in hits(wire, query, **fields)}


def chat(turns=CHAT):
    return [{"content": content, "speaker": speaker, "sessionId": "chat"} for speaker, content in turns]


def test_three_memories_are_ranked_by_meaning(wire):
    add_all(wire, ["使用 PostgreSQL 而非 MySQL", "We did pick teal for the buttons.", "Lunch is at noon."])
    assert wire.find("which database do we use?")[0] == "使用 PostgreSQL 而非 MySQL"


@pytest.mark.parametrize(
    ("query", "wanted"),
    [("C#", 1), ("Ｃ＃", 1), ("C++", 2), ("which part is written in C#?", 1), ("HBL-655", 4), ("回滚", 6)],
)
def test_an_exact_match_beats_what_looks_like_it(wire, query, wanted):
    contents = [
        "written in C",
        "The billing exporter that finance runs each night is written in C#",
        "written in C++",
        "HBL-656",
        "Refunds go back to the original card only, as was decided in HBL-655 after a long debate.",
        "撤销上一次发布",
        "周五下午不要改配置，出了问题没人能及时回滚，客服也不在。",
    ]
    add_all(wire, contents)
    assert wire.find(query)[0] == contents[wanted]


def test_a_reply_is_found_by_the_question_before_it(wire):
    add_all(wire, [*FACTS, *chat()])
    found = hits(wire, "What instrument is Ana learning?")
    (reply,) = (hit for hit in found[:2] if "cello" in hit["content"])
    assert reply["match"]["keywords"] == 0
    assert all(reply["match"]["boosts"][name] > 0 for name in ("question", "speaker"))


def test_an_exact_match_beats_its_neighbours(wire):
    add_all(wire, [*chat(), *({"content": fact, "sessionId": "work"} for fact in FACTS)])
    for content in (*FACTS, *(content for _, content in CHAT)):
        assert wire.find(content)[0] == content


@pytest.mark.parametrize("speaker", [None, "user"])
def test_a_session_is_no_advantage(wire, speaker):
    common = {"createdAt": "2024-01-01T00:00:00Z", "speaker": speaker}
    add_all(wire, [{"content": fact, "id": f"in{at}", "sessionId": "work", **common} for at, fact in enumerate(FACTS)])
    add_all(wire, [{"content": FACTS[2], "id": "alone", **common}])
    found = {hit["id"]: hit["score"] for hit in hits(wire, "how do we round amounts on a bill?")}
    assert found["in2"] == pytest.approx(found["alone"], abs=0.3)
    assert set(list(found)[:2]) == {"in2", "alone"}


def test_unrelated_neighbours_do_not_crowd_out_a_second_answer(wire):
    second = "Snapshots of Postgres are kept for thirty days."
    work = [*FACTS[1:3], FACTS[0], FACTS[3], "Commit subjects are imperative."]
    add_all(wire, [second, *({"content": fact, "sessionId": "work"} for fact in work)])
    assert wire.find("database backups")[:2] == [FACTS[0], second]


@pytest.mark.parametrize("hidden_by", ["archiving", "a filter"])
def test_a_hidden_memory_lends_nothing(wire, hidden_by):
    turns = [turn | {"tags": [] if "instrument" in turn["content"] else ["kept"]} for turn in chat()]
    question = add_all(wire, turns)[1]
    if hidden_by == "archiving":
        wire.call("agent_memory_update", id=question, state="archived")
    found = hits(wire, "instrument", **({"tags": ["kept"]} if hidden_by == "a filter" else {}))
    assert "cello" in found[0]["content"] or "cello" in found[1]["content"]
    assert all("question" not in hit["match"]["boosts"] for hit in found if "cello" in hit["content"])


@pytest.mark.parametrize(("query", "speaker"), [("Samantha", "Samantha"), ("Sam", "Samantha"), ("王芳", "王芳")])
def test_the_speaker_that_the_query_names_comes_first(owner, query, speaker):
    add_all(owner, [{"content": "I prefer tabs", "speaker": name, "id": name} for name in ("Samantha", "王芳", "Li")])
    assert hits(owner, f"{query} tabs")[0]["speaker"] == speaker


def test_a_role_is_no_name(owner):
    add_all(owner, [{"content": "The table is large", "speaker": "user"}])
    assert "speaker" not in hits(owner, "user table")[0]["match"]["boosts"]


@pytest.mark.parametrize(
    ("when", "first"), [("", "billing"), ("in May 2023", "search"), ("2023年5月", "search"), ("20 days ago", "maps")]
)
def test_a_date_boosts_and_never_filters(owner, when, first):
    now = datetime.now(UTC)
    times = {"billing": now, "maps": now - timedelta(20), "search": datetime(2023, 5, 9, tzinfo=UTC)}
    times = {id: time.isoformat() for id, time in times.items()}
    endings = {"billing": "went smoothly", "maps": "hung twice", "search": "needs approval"}
    add_all(owner, [{"content": f"{id} deploy {endings[id]}", "id": id, "createdAt": times[id]} for id in times])
    found = hits(owner, f"deploy {when}")
    assert (found[0]["id"], len(found)) == (first, 3)


def test_a_question_of_when_prefers_a_text_that_tells_a_time(owner):
    add_all(owner, ["The kiln broke yesterday", "The kiln broke badly"])
    assert owner.find("When did the kiln break?")[0] == "The kiln broke yesterday"


def test_keyword_mode_returns_only_what_shares_a_term(owner):
    add_all(owner, chat())
    assert owner.find("instrument") == [CHAT[1][1]]


def test_other_partitions_change_no_score(owner):
    add_all(owner, [*FACTS, *chat()])
    before = scores(owner, "Ana water")
    owner.call("agent_memory_index_batch", memoryScope="user:other", memories=chat([("Ana", "water")] * 50))
    assert scores(owner, "Ana water") == before


def test_a_memory_that_came_and_went_between_two_searches(wire):
    add_all(wire, FACTS)
    before = scores(wire, "backup")
    wire.call("agent_memory_delete", id=wire.add("A passing backup."))
    assert scores(wire, "backup") == before
