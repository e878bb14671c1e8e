import msgspec
import pytest

from memoryd.document import folds, parse
from tests.document.samples import CHINESE, ENGLISH, entries

DAY, MINUTE = "2024-12-08T00:00:00Z", "2024-12-08T22:30:00Z"


def test_the_layout_reads_in_its_wire_shape():
    wire = msgspec.to_builtins(parse(ENGLISH, "2025-02-01T00:00:00Z"))
    assert (wire["title"], wire["description"]) == ("Lighthouse", "A guide to the coast.")
    assert (wire["info"], wire["updatedAt"]) == ({"Type": "travel book"}, "2025-02-01T00:00:00Z")
    assert [(each["kind"], each["protected"], each["line"], each["endLine"]) for each in wire["sections"]] == [
        ("custom", False, 1, 32),
        ("info", False, 5, 7),
        ("preferences", True, 9, 14),
        ("choices", True, 16, 18),
        ("workflow", False, 20, 25),
        ("params", False, 27, 32),
    ]
    entry = wire["sections"][2]["entries"][0]
    assert entry == {
        "id": entry["id"],
        "content": "Keep sentences short",
        "category": "style",
        "source": None,
        "metadata": {},
        "timestamp": "2025-01-06T08:30:00Z",
        "line": 13,
        "endLine": 13,
    }
    assert wire["workflow"][1] == {
        "step": "Draft",
        "status": "in_progress",
        "timestamp": "2025-01-07T10:00:00Z",
        "line": 25,
    }
    assert wire["params"][0]["params"] == {"model": "small", "temperature": 0.7}


@pytest.mark.parametrize(
    ("typed", "timestamp", "category", "content"),
    [
        ("* Use tabs", None, None, "Use tabs"),
        ("12) [style] Use tabs", None, "style", "Use tabs"),
        ("• Use tabs", None, None, "Use tabs"),
        ("-用制表符", None, None, "用制表符"),
        ("- Use tabs,\n  not spaces,\nanywhere", None, None, "Use tabs, not spaces, anywhere"),
        ("- 句子\n  要短", None, None, "句子要短"),
        ("- Use tabs\n  - in Go", None, None, "Use tabs\n- in Go"),
        ("- 2024/12/8 22:30：【风格】简洁", MINUTE, "风格", "简洁"),
        ("- 2024年12月8日 晚上10：30 简洁", MINUTE, None, "简洁"),
        ("- Dec 8th, 2024 at 10:30 PM - Use tabs", MINUTE, None, "Use tabs"),
        ("- 8 DECEMBER 2024: Use tabs", DAY, None, "Use tabs"),
        ("- 08.12.2024 Use tabs", DAY, None, "Use tabs"),
        ("- 12/25/2024: Use tabs", "2024-12-25T00:00:00Z", None, "Use tabs"),
        ("- 12/08/2024: Use tabs", None, None, "12/08/2024: Use tabs"),
        ("- **2024-12-08**: Use tabs", DAY, None, "Use tabs"),
        ("- [2024-12-08] [style] Use tabs", DAY, "style", "Use tabs"),
        ("- [style] 2024-12-08: Use tabs", DAY, "style", "Use tabs"),
        ("- 2024-12-08T22:30:05+08:00: Use tabs", "2024-12-08T22:30:05+08:00", None, "Use tabs"),
        ("- 2024-13-45: Use tabs", None, None, "2024-13-45: Use tabs"),
        ("- 2024-12-08 is the deadline", None, None, "2024-12-08 is the deadline"),
        ("- 2024-12-08-notes.md has more", None, None, "2024-12-08-notes.md has more"),
        ("- [The guide](guide.md) rules", None, None, "[The guide](guide.md) rules"),
        ("- [x] Ship it", None, None, "[x] Ship it"),
        (r"- Avoid `<br>` and C:\*", None, None, r"Avoid `<br>` and C:\*"),
    ],
)
def test_entries_read_as_people_type_them(typed, timestamp, category, content):
    [entry] = entries(parse(f"## Preferences\n{typed}"))
    assert (entry.timestamp, entry.category, entry.content) == (timestamp, category, content)


@pytest.mark.parametrize(
    ("heading", "kind", "protected"),
    [
        ("### USER PREFERENCES [Protected]", "preferences", True),
        ("## 🎨 **User preferences:**", "preferences", False),
        ("## 2. 关键选择【受保护】", "choices", True),
        ("##用户偏好", "preferences", False),
        ("##\u00a0Key\u00a0Choices", "choices", False),
        ("Key choices\n---", "choices", False),
        ("## Notes [protected]\n### Older", "custom", True),
        ("## Preferences\n### Style", "preferences", False),
        ("## Workflow", "custom", False),
    ],
)
def test_headings_read_as_people_type_them(heading, kind, protected):
    section = parse(f"# Title\n\n{heading}\n- text\n").sections[-1]
    assert (section.kind, section.protected) == (kind, protected)


@pytest.mark.parametrize(
    "table",
    [
        "| Step | Status |\n|-|-|\n| Draft | DONE |",
        "| status | step |\n|:-:|--|\n| ✅ | Draft |",
        "Step | Status\n--- | ---\nDraft | completed (by Friday)",
        "| 步骤 | 状态 |\n|-|-|\n\n｜Draft｜已完成｜",
        "| Draft | **Done** |",
        "| Mark | Meaning |\n|-|-|\n| ✅ | over |\n\n| Step | Status |\n|-|-|\n| Draft | done |",
    ],
)
def test_workflow_tables_read_as_people_type_them(table):
    assert [(each.step, each.status) for each in parse(f"## Workflow\n{table}").workflow] == [("Draft", "completed")]


@pytest.mark.parametrize("wrapper", ["```\n{}\n```", "<!--\n{}\n-->", "---\nkey: |\n{}\n---", "~~~\n{}"])
def test_examples_are_not_read(wrapper):
    assert parse(wrapper.format("## Preferences\n- Use tabs")).sections == []


def test_deep_nesting_does_not_hide_the_rest():
    assert parse("- " * 500 + "deep\n\n## Preferences\n- Use tabs\n").sections[-1].entries[0].content == "Use tabs"


def test_ids_come_from_section_and_text():
    ids = [entry.id for entry in entries(parse("## A\n- one\n- one\n- two\n## B\n- one\n"))]
    assert len(set(ids)) == 4
    assert [entry.id for entry in entries(parse("# New\n\n## A [protected]\n\n1. two\n"))] == [ids[2]]


def test_language_follows_the_managed_headings_and_then_the_prose():
    texts = [
        CHINESE,
        ENGLISH,
        ENGLISH + "中文" * 500,
        "# 指南\n用 pnpm 安装依赖\n",
        "# Guide\nSay 你好 to all our new users\n",
    ]
    assert [parse(text).language for text in texts] == ["zh", "en", "en", "zh", "en"]


def test_folds():
    assert folds("---\na: 1\n---\n# A\n```\nx\n```\n\n# B\n") == [(1, 3), (4, 7), (5, 7)]
