import pytest

from tests.harness import refused

RULE = "From now on, always run the linter before you commit."
KEY = "ghp_" + "q7Zr4Lm9Xw2Kd8Tb5Nv1Hc6Jy3Fs0GpAe7Ru"
JANUARY, FEBRUARY = "2025-01-01T00:00:00Z", "2025-02-01T00:00:00Z"


def say(wire, content, role="user", **fields):
    return wire.call("agent_memory_capture_dialog", role=role, content=content, **fields)["memories"]


def test_the_lasting_sentence_is_kept_and_outlives_its_session(wire):
    [memory] = say(wire, f"Thanks, that worked! {RULE}", projectId="p", sessionId="s")
    assert (memory["content"], memory["source"], memory["captured"]) == (RULE, "dialog", True)
    assert (memory["level"], memory["sessionId"]) == ("project", "s")
    assert wire.find("lint", projectId="p", sessionId="later") == [RULE]
    assert wire.find("lint", projectId="q") == []


@pytest.mark.parametrize(
    ("content", "fields", "level"),
    [
        (RULE, {"sessionId": "s"}, "global"),
        (RULE, {"sessionId": "s", "level": "session"}, "session"),
        ("I prefer tabs over spaces in all my repos.", {"projectId": "p"}, "global"),
        ("以后都用中文回答", {"projectId": "p"}, "global"),
    ],
)
def test_levels(wire, content, fields, level):
    assert [memory["level"] for memory in say(wire, content, **fields)] == [level]


def test_a_level_needs_its_place(wire):
    with refused(-32602, "level"):
        say(wire, RULE, level="project")


@pytest.mark.parametrize("content", ["", "Rename this variable", f"<memoryd-context>\n{RULE}\n</memoryd-context>"])
def test_most_messages_leave_nothing(wire, content):
    assert say(wire, content) == []


def test_extracting_stores_nothing(wire):
    [found] = wire.call("agent_memory_extract", content="Never mock the database in tests.")["candidates"]
    assert (sorted(found["tags"]), found["confidence"] >= 0.5) == (["database", "testing"], True)
    assert wire.contents() == []


def test_the_minimum_confidence_is_a_setting(make_daemon):
    assert say(make_daemon().connect(), RULE)
    assert not say(make_daemon(config="[capture]\nmin_confidence = 1").connect(), RULE)


def test_a_repeat_adds_nothing(wire):
    assert say(wire, RULE)
    assert not say(wire, RULE, sessionId="another")
    assert not say(wire, RULE.lower().rstrip("."))
    assert not say(wire, RULE, projectId="p")


@pytest.mark.parametrize(
    ("method", "fields"),
    [("delete", {}), ("update", {"state": "archived"}), ("update", {"content": "Lint only in CI."})],
)
def test_replayed_dialog_undoes_nothing_but_saying_it_again_does(wire, method, fields):
    [memory] = say(wire, RULE, timestamp=JANUARY)
    assert memory["createdAt"] == JANUARY
    wire.call(f"agent_memory_{method}", id=memory["id"], **fields)
    assert not say(wire, RULE, timestamp=JANUARY)
    assert say(wire, RULE)


def test_dialog_from_before_the_archiving_does_not_bring_a_memory_back(wire):
    [memory] = say(wire, RULE, timestamp=JANUARY)
    wire.call("agent_memory_update", id=memory["id"], state="archived")
    assert not say(wire, RULE, timestamp=FEBRUARY)


def test_replayed_dialog_changes_nothing_but_a_real_change_back_is_heard(wire):
    npm, pnpm = "Always use npm to install packages.", "Use pnpm from now on."
    dialog = {npm: "2025-01-01T00:00:00Z", pnpm: "2025-02-01T00:00:00Z"}
    assert [len(say(wire, text, timestamp=time)) for text, time in [*dialog.items()] * 2] == [1, 1, 0, 0]
    assert wire.find("packages") == [pnpm]
    assert say(wire, npm, timestamp="2025-03-01T00:00:00Z")
    assert wire.find("packages") == [npm]


def test_a_cleared_partition_can_be_filled_again(wire):
    say(wire, RULE, timestamp=JANUARY)
    wire.call("agent_memory_clear_scope")
    assert say(wire, RULE, timestamp=JANUARY)


def test_a_confined_client_captures_into_its_own_partition(daemon, owner):
    agent = daemon.connect("agent")
    assert say(agent, RULE)[0]["memoryScope"] == "host:agent"
    assert owner.contents() == []
    with refused("forbidden"):
        say(agent, RULE, memoryScope="user:1")


def test_no_write_leaves_a_secret_in_the_home(daemon, owner):
    fields = {"title": KEY, "tags": [KEY], "category": KEY, "speaker": KEY, "metadata": {"password": "swordfish"}}
    indexed = owner.call("agent_memory_index", content=f"Deploy with {KEY}", **fields)
    assert indexed["redacted"] == 6
    assert owner.call("agent_memory_index_batch", memories=[{"content": KEY}])["results"][0]["redacted"] == 1
    updated = owner.call("agent_memory_update", id=indexed["id"], content=f"Now {KEY}", metadata={"a": [KEY]})
    assert updated["content"] == "Now [REDACTED]"
    message = f"From now on, always deploy with the token {KEY}."
    assert KEY not in str(owner.call("agent_memory_extract", content=message))
    captured = owner.call("agent_memory_capture_dialog", role="user", content=message)
    assert (len(captured["memories"]), captured["redacted"]) == (1, 1)
    data = {"error": f"Expired {KEY}", "apiKey": "swordfish"}
    assert owner.call("agent_memory_capture_event", type="error_resolved", data=data)["redacted"] == 2
    assert daemon.files_holding(KEY[:16]) == daemon.files_holding("swordfish") == []


def test_redaction_can_be_turned_off(make_daemon):
    wire = make_daemon(config="[capture]\nredact_secrets = false").connect()
    wire.add(KEY)
    assert wire.contents() == [KEY]
