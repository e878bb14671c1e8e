"""An entry keeps the lead-in and the headings that negate or narrow it."""

import re

import pytest

from memoryd import document

FILE = """# App

## Preferences

- Write tests

These cost us a day each. Never do any of these:

- Force-push to main

### Only in legacy/

- Use jQuery

## 禁止事项 [protected]

### 数据库

- 直接修改生产数据

## Workflow Status

### Backend

| Step | Status |
|-|-|
| [Tests](tests.md) | done |
"""


def test_passages_have_it_in_their_titles():
    assert [(each.title, each.text) for each in document.passages(FILE) if each.entry] == [
        ("Preferences", "Write tests"),
        ("Preferences / Never do any of these", "Force-push to main"),
        ("Preferences / Only in legacy/", "Use jQuery"),
        ("禁止事项 / 数据库", "直接修改生产数据"),
    ]


def test_the_summary_keeps_the_lists_apart():
    summary = document.summary(FILE)
    assert "## Preferences / Never do any of these\n\n- Force-push to main\n" in summary
    assert "- Backend / [Tests](tests.md): ✅ Completed" in summary


def test_the_brief_gives_it(owner, tmp_path):
    (tmp_path / "AGENTS.md").write_text(FILE)
    lines = owner.call("agent_memory_context", query="", root=str(tmp_path))["text"].splitlines()[2:-1]
    assert {line.partition("] ")[2] for line in lines} == {
        "Write tests",
        "Never do any of these: Force-push to main",
        "Only in legacy/: Use jQuery",
        "禁止事项 / 数据库: 直接修改生产数据",
        "Backend: [Tests](tests.md): ✅ Completed",
    }


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- a\n\nNever:\n\n- b\n", "- a\n- NEW\n\nNever:\n\n- b\n"),
        ("**不要**\n- b\n", "- NEW\n\n**不要**\n- b\n"),
        ("Our rules:\n\n- b\n", "Our rules:\n\n- b\n- NEW\n"),
    ],
)
def test_a_new_entry_joins_no_list_that_would_change_its_meaning(before, after):
    change = document.append_entry(f"## Preferences\n\n{before}", "preferences", "NEW")
    assert re.sub(r"\d.*NEW.*", "NEW", change.text) == f"## Preferences\n\n{after}"


def test_a_step_that_is_a_link_is_known_by_its_text():
    steps = document.parse(document.update_workflow(FILE, "Tests", "failed").text).workflow
    assert [each.status for each in steps] == ["failed"]
