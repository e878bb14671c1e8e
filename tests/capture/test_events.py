import pytest

from tests.harness import refused


def event(wire, type, data, **fields):
    return wire.call("agent_memory_capture_event", type=type, data=data, **fields)["memories"]


def task(wire, name, **fields):
    return event(wire, "task_completed", {"task": name}, **fields)


@pytest.mark.parametrize(
    ("type", "data", "title", "content", "tags"),
    [
        (
            "task_completed",
            {
                "task": "实现用户认证模块",
                "description": "完成了 JWT 认证和刷新 token 逻辑",
                "tags": ["backend", "auth"],
            },
            "完成：实现用户认证模块",
            "完成：实现用户认证模块\n完成了 JWT 认证和刷新 token 逻辑",
            ["backend", "auth", "completed", "implementation"],
        ),
        (
            "feature_implemented",
            {"feature": "Visual Workflow Enhancement", "tags": ["frontend", "vue"]},
            "Implemented: Visual Workflow Enhancement",
            "Implemented: Visual Workflow Enhancement",
            ["frontend", "vue", "feature", "implementation"],
        ),
        (
            "decision_made",
            {"decision": "使用 PostgreSQL 而非 MySQL", "description": "考虑到 JSON 支持和扩展性"},
            "决策：使用 PostgreSQL 而非 MySQL",
            "使用 PostgreSQL 而非 MySQL\n考虑到 JSON 支持和扩展性",
            ["decision"],
        ),
        ("preference_expressed", {"preference": "Tabs"}, "Preference: Tabs", "Tabs", ["preference"]),
        (
            "error_resolved",
            {"error": "EMFILE", "solution": "Raise the limit"},
            "Resolved: EMFILE",
            "Resolved: EMFILE\nSolution: Raise the limit",
            ["bugfix"],
        ),
        ("milestone_reached", {"milestone": "v1.0"}, "Milestone: v1.0", "Milestone: v1.0", ["milestone"]),
    ],
)
def test_each_type_has_its_title_tags_and_time(wire, type, data, title, content, tags):
    [memory] = event(wire, type, data, projectId="p", sessionId="s", timestamp="2024-12-08T10:30:00Z")
    assert (memory["title"], memory["content"], memory["tags"]) == (title, content, tags)
    assert (memory["level"], memory["sessionId"], memory["createdAt"]) == ("project", "s", "2024-12-08T10:30:00Z")


def test_captured_events_are_searched_and_counted(wire):
    event(wire, "task_completed", {"task": "实现用户认证模块", "tags": ["backend"]}, projectId="one")
    event(wire, "feature_implemented", {"feature": "Visual Workflow", "tags": ["frontend", "vue"]}, projectId="two")
    assert wire.find("workflow")[0] == "Implemented: Visual Workflow"
    assert wire.find("", tags=["frontend", "#vue"]) == ["Implemented: Visual Workflow"]
    assert wire.find("实现", tags=["backend"]) == ["完成：实现用户认证模块"]
    stats = wire.call("agent_memory_stats")
    assert (stats["totalMemories"], stats["tagCounts"]["implementation"]) == (2, 2)
    assert stats["projectCounts"] == {"one": 1, "two": 1}


def test_a_repeat_within_the_window_is_one_event(wire):
    times = ["10:00", "10:59", "09:30", "11:01"]
    assert [len(task(wire, "Deploy", timestamp=f"2025-01-01T{time}:00Z")) for time in times] == [1, 0, 0, 1]
    assert task(wire, "Deploy", timestamp="2025-01-01T10:00:00Z", projectId="other")


def prefer(wire, text, **fields):
    return event(wire, "preference_expressed", {"preference": text}, **fields)


def test_changing_back_is_no_repeat_but_replaying_is(wire):
    said = [(f"Use {tool} from now on", f"2025-01-01T10:0{at}:00Z") for at, tool in enumerate(["npm", "pnpm", "npm"])]
    for new in (1, 0):
        assert [len(prefer(wire, text, timestamp=time)) for text, time in said] == [new] * 3
        assert wire.contents() == ["Use npm from now on"]


def test_what_a_person_stored_gets_no_copy(wire):
    wire.add("Use tabs", createdAt="2020-01-01T00:00:00Z")
    wire.add("Completed: Deploy")
    assert prefer(wire, "Use tabs") == prefer(wire, "Use tabs", projectId="p") == task(wire, "Deploy") == []
    assert task(wire, "Deploy", timestamp="2020-01-01T00:00:00Z")


@pytest.mark.parametrize(("least", "kept"), [(0.9, 1), (0.95, 0)])
def test_the_minimum_confidence_holds_for_events(make_daemon, least, kept):
    assert len(task(make_daemon(config=f"[capture]\nmin_confidence = {least}").connect(), "Deploy")) == kept


def test_the_window_is_a_setting(make_daemon):
    wire = make_daemon(config="[capture]\nevent_window_seconds = 60").connect()
    times = ["00:00", "00:30", "02:00"]
    assert [len(task(wire, "Deploy", timestamp=f"2025-01-01T10:{time}Z")) for time in times] == [1, 0, 1]


@pytest.mark.parametrize(
    ("data", "field"),
    [
        ({}, "data.task"),
        ({"task": " "}, "data.task"),
        ({"task": 3}, "data.task"),
        ({"task": "a", "tags": 1}, "data.tags"),
    ],
)
def test_bad_data_is_named(wire, data, field):
    with refused(-32602, field):
        event(wire, "task_completed", data)


def test_other_keys_become_metadata_and_a_long_title_is_cut(wire):
    [memory] = event(wire, "task_completed", {"task": "word " * 100, "ticket": 7})
    assert memory["metadata"] == {"ticket": 7, "event": "task_completed", "memoryScope": wire.scope}
    assert memory["title"].endswith("word…")


def test_caps_archive_the_least_useful_captured_memories(make_daemon):
    wire = make_daemon(config="[capture]\nmax_per_project = 3\nmax_per_partition = 4").connect()
    wire.add("stored on purpose", projectId="p", createdAt="2001-01-01T00:00:00Z", confidence=0.1)
    [used] = task(wire, "used", projectId="p", timestamp="2020-01-01T00:00:00Z")
    task(wire, "old", projectId="p", timestamp="2021-01-01T00:00:00Z")
    [doubtful] = task(wire, "doubtful", projectId="p")
    wire.call("agent_memory_get", id=used["id"])
    wire.call("agent_memory_update", id=doubtful["id"], confidence=0.2)
    task(wire, "new", projectId="p")
    assert wire.contents(state="archived") == ["Completed: old"]
    task(wire, "elsewhere", projectId="q")
    task(wire, "global")
    assert wire.contents(state="archived") == ["Completed: doubtful", "Completed: old"]
    assert len(wire.contents()) == 5
    assert "stored on purpose" in wire.contents()
