"""Setting a step changes its status and time, and no word of the user's."""

import pytest

from memoryd.document import merge, parse, update_workflow
from memoryd.errors import Conflict
from tests.document.samples import WHEN

DONE, NOW = "✅ Completed", "2025-03-04 09:15"
TABLE = "| Step | Status | Time |\n|-|-|-|\n"
TWO = f"## Workflow Status\n### Backend\n{TABLE}| Tests | todo | |\n### Frontend\n{TABLE}| Tests | failed | |\n"


def completed(body, step="API"):
    return update_workflow(f"## Workflow Status\n{body}", step, "completed", WHEN).text.partition("\n")[2]


@pytest.mark.parametrize(
    "table",
    [
        "| Task | Result | Notes |\n|-|-|-|\n| API | {} | see PR 12 |\n",
        "| Task | Done? | Owner |\n|-|-|-|\n| API | {} | Bob |\n",
        "| 阶段 | 完成情况 | 负责人 |\n|-|-|-|\n| API | {} | 李四 |\n",
        "| What | Who | How far | Due |\n|-|-|-|-|\n| API | Bob | {} | 2030-01-01 |\n",
        "| # | Work package | Status |\n|-|-|-|\n| 1 | API | {} |\n",
        "| ID | Status | Description |\n|-|-|-|\n| T1 | {} | API |\n",
        "| | Task |\n|-|-|\n| {} | API |\n",
        "| 1. | API | {} |\n",
        "| API | {} | Bob |\n",
    ],
)
def test_the_users_own_columns_stay(table):
    assert completed(table.format("pending")) == table.format(DONE)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("🔄 In progress (blocked on PR #12, ask Bob) | -", f"{DONE} (blocked on PR #12, ask Bob) | {NOW}"),
        ("进行中，等李四 | TBD", f"{DONE}，等李四 | {NOW}"),
        ("todo<br>ask Bob | 2025-01-01 (by Bob)", f"{DONE}<br>ask Bob | {NOW} (by Bob)"),
        ("**todo - ask Bob** | *2025-01-01*", f"**{DONE} - ask Bob** | *{NOW}*"),
        ("⏸️ waiting for Bob | after the launch", f"{DONE} (waiting for Bob) | after the launch"),
        ("with legal | ?", f"{DONE} (with legal) | {NOW}"),
        ("[ ] todo | -", f"{DONE} | {NOW}"),
    ],
)
def test_remarks_stay(before, after):
    changed = completed(f"{TABLE}| API | {before} |\n")
    assert changed == f"{TABLE}| API | {after} |\n" == completed(changed)


@pytest.mark.parametrize(
    "legend",
    [
        "| Icon | Meaning |\n|-|-|\n| ✅ | done |",
        "| Status | Description |\n|-|-|\n| ✅ Completed | Merged and released |",
        "| 图标 | 状态 | 说明 |\n|-|-|-|\n| ✅ | 完成 | 已经上线 |",
        "Legend:\n\n| ✅ | done |",
        "Legend: ✅ done | ⏳ pending | ❌ failed",
    ],
)
def test_a_legend_holds_no_steps(legend):
    changed = completed(f"{TABLE}\n{legend}\n")
    assert changed == f"{TABLE}| API | {DONE} | {NOW} |\n\n{legend}\n"
    assert [each.step for each in parse(f"## Workflow Status\n{changed}").workflow] == ["API"]


@pytest.mark.parametrize(
    "text",
    [TWO, "## Workflow\n| Area | Task | Status |\n|-|-|-|\n| Backend | Tests | todo |\n| Frontend | Tests | failed |"],
)
def test_steps_of_one_name_need_their_full_names(text):
    with pytest.raises(Conflict, match=r"Backend / Tests.*Frontend / Tests"):
        update_workflow(text, "Tests", "completed")
    changed = update_workflow(text, "backend/tests", "completed").text
    assert [each.status for each in parse(changed).workflow] == ["completed", "failed"]


def test_merging_tells_steps_of_one_name_apart():
    other = update_workflow(TWO, "Frontend / Tests", "completed", WHEN).text
    assert merge(TWO, other).text == other == merge(other, TWO).text
    assert merge(TWO.replace("| Tests | todo | |\n", ""), other).text.index("Pending") < other.index("Frontend")
