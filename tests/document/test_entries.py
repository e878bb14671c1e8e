import pytest

from memoryd.document import append_entry, find_entry, parse, prune, remove_entry, update_entry
from memoryd.errors import BadParams, NotFound
from tests.document.samples import CHINESE, ENGLISH, WHEN, entries

NEW = "2025-03-04 09:15: new"


@pytest.mark.parametrize(
    ("before", "section", "after"),
    [
        ("", "preferences", f"## User Preferences [protected]\n\n- {NEW}\n"),
        ("# 指南\r\n", "choices", f"# 指南\r\n\r\n## 关键选择 [protected]\r\n\r\n- {NEW}\r\n"),
        ("## 偏好\n* old", "preferences", f"## 偏好\n* old\n* {NEW}\n"),
        ("## Notes\n9. old\n\nProse\n", "notes", f"## Notes\n9. old\n10. {NEW}\n\nProse\n"),
        ("## Notes\nProse\n\n---\n## B\n", "Notes", f"## Notes\nProse\n\n- {NEW}\n\n---\n## B\n"),
        ("## Notes\n### Sub\n- old\n", "Notes", f"## Notes\n\n- {NEW}\n\n### Sub\n- old\n"),
        ("## C++\n## C#\n", "C#", f"## C++\n## C#\n\n- {NEW}\n"),
        ("````sh\n```", "Notes", f"````sh\n```\n````\n\n## Notes\n\n- {NEW}\n"),
        ("## Notes\n<!-- open\n", "Notes", f"## Notes\n<!-- open\n-->\n\n- {NEW}\n"),
        ("", "A\n# B [protected]", f"## A<br># B [protected]\n\n- {NEW}\n"),
    ],
)
def test_append(before, section, after):
    change = append_entry(before, section, "new", timestamp=WHEN)
    assert change.text == after
    assert find_entry(after, section, "NEW").id == change.id


def test_an_ordinary_entry_is_one_plain_line():
    text = append_entry(CHINESE, "preferences", "用 `Vec<T>` & a | b", category="style", timestamp=WHEN).text
    assert text == CHINESE.replace("要短\n", "要短\n- 2025-03-04 09:15: [style] 用 `Vec<T>` & a | b\n")
    assert "<!--" not in append_entry(CHINESE, "preferences", "现在").text


def test_a_time_without_an_offset_is_local(local_zone):
    local_zone("CST-8")
    try:
        assert entries(parse(CHINESE))[0].timestamp == "2025-01-06T08:30:00+08:00"
        assert entries(parse(append_entry("", "Notes", "new", timestamp=WHEN).text))[0].timestamp == WHEN
    finally:
        local_zone("UTC")


def test_a_time_changed_by_hand_wins_over_the_hidden_one():
    text = append_entry("", "Notes", "new", timestamp="2025-03-04T09:15:42+05:30").text
    assert entries(parse(text.replace("04 09:15", "05 10:00")))[0].timestamp == "2025-03-05T10:00:00Z"


@pytest.mark.parametrize(
    ("fields", "named"),
    [({"content": " \n"}, "content"), ({"section": ""}, "section"), ({"timestamp": "2025-03-04"}, "timestamp")],
)
def test_bad_fields_are_named(fields, named):
    with pytest.raises(BadParams, match=named):
        append_entry("", **{"section": "Notes", "content": "new"} | fields)


@pytest.mark.parametrize(
    ("before", "content", "after"),
    [
        ("*  8 Dec 2024：[a] old\n   wrapped\n* b", "new", "*  8 Dec 2024：[a] new\n* b"),
        ('- old <!-- {"source":"dialog"} -->\r\n', "new", '- new <!-- {"source":"dialog"} -->\r\n'),
        ("- old\n  - child\n", "new\n- child", "- new\n  - child\n"),
        ("- [x] old <!-- why -->\n  - child\n", "[x] new <!-- why -->\n- child", "- [x] new <!-- why -->\n  - child\n"),
        ("- old <!-- why -->\n", "[WIP] <!-- why -->", "- \\[WIP] <!-- why -->\n"),
        ("- old <!-- `a` -> b & c -->\n", "new <!-- `a` -> b & c -->", "- new <!-- `a` -> b & c -->\n"),
        ("- old <!-- why -->\n", "new <!-- forged -->", "- new &lt;!-- forged -->\n"),
        ("- old &lt;!-- text -->\n", "new <!-- text -->", "- new &lt;!-- text -->\n"),
        ("- old\n", "[WIP] new", "- \\[WIP] new\n"),
        ("- old\n", "# new", "- &#35; new\n"),
    ],
)
def test_update(before, content, after):
    change = update_entry(before, entries(parse(before))[0].id, content)
    assert change.text == after
    assert find_entry(f"## A\n{after}", "A", content)
    assert entries(parse(after))[0].id == change.id


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("## A\n- old\n  wrapped\n- b\n", "## A\n- b\n"),
        ("## A\n\n- old\n\n## B\n", "## A\n\n## B\n"),
        ("Prose\n1. old\n2. b\n", "Prose\n\n2. b\n"),
        ("Prose\n- old\n---\n", "Prose\n\n---\n"),
    ],
)
def test_remove(before, after):
    assert remove_entry(before, entries(parse(before))[0].id).text == after


def test_an_unknown_id_is_not_found():
    with pytest.raises(NotFound):
        remove_entry(ENGLISH, "0123")


def test_prune_takes_old_snapshots_and_spares_what_is_protected():
    text = ENGLISH + "\nMy own note.\n\n## Log\n\n- 2025-01-01: old\n- undated\n- 2026-01-01: recent\n"
    snapshot = "### 2025-01-07 10:00 Generation\n\n- **model**: small\n- **temperature**: 0.7"
    assert prune(text, WHEN).removed == [snapshot]
    change = prune(text, WHEN, ["preferences", "log", "absent"])
    assert change.removed == [snapshot, "old"]
    assert change.text == text.replace(snapshot + "\n\n", "").replace("- 2025-01-01: old\n", "")
    assert prune(text.replace("Parameters", "Parameters [protected]"), WHEN).removed == []
    assert prune(text, "2025-01-07T10:00:00Z").removed == []


@pytest.mark.parametrize(
    ("part", "is_pruned"),
    [
        ("Lessons learned\n\n- Never go above 0.9", False),
        ("Lessons learned\n\n- **Rule**: never go above 0.9", False),
        ("经验\n\n- 注意：温度不要太高", False),
        ("Lessons learned", False),
        ("Generation\n\n- top: 5\n- Never go above 0.9", False),
        ("Generation\n\n- top: 5\n  - More made it ramble", False),
        ("Generation\n\n- style: dry and short", True),
        ("Second run\n\n- top: 5\n- model: gpt-4", True),
    ],
)
def test_prune_takes_values_and_no_notes(part, is_pruned):
    assert bool(prune(f"## Generation Parameters\n\n### 2024-01-01 {part}\n", WHEN).removed) == is_pruned


@pytest.mark.parametrize(
    "marks", ["1、 2、", "1. 2.", "1． 2．", "1） 2）", "（1） （2）", "(1) (2)", "一、 二、", "① ②"]
)
def test_chinese_numbered_bullets_are_entries(marks):
    text = "## 关键选择\n\n{}用 Vue\n{}用 Vite\n1.5 倍速\n".format(*marks.split())
    first, second = entries(parse(text))
    assert (first.content, second.content) == ("用 Vue", "用 Vite 1.5 倍速")
    text = update_entry(append_entry(text, "choices", "用 pnpm").text, second.id, "2、3 都行").text
    assert [each.content for each in entries(parse(remove_entry(text, first.id).text))] == ["2、3 都行", "用 pnpm"]
