import pytest

from memoryd.document import init, parse, record_params, update_workflow
from memoryd.errors import BadParams
from tests.document.samples import CHINESE, ENGLISH, WHEN


def test_init_writes_a_new_file():
    assert init("", title="灯塔", description="海岸指南", info={"类型": "游记"}).text == (
        "# 灯塔\n\n海岸指南\n\n## 项目信息\n\n- **类型**: 游记\n\n## 用户偏好 [protected]\n\n"
        "## 关键选择 [protected]\n\n## 工作流状态\n\n| 步骤 | 状态 | 时间 |\n|------|------|------|\n\n## 生成参数\n"
    )


def test_init_adds_only_what_is_missing():
    assert init(ENGLISH, title="Other", description="Other", info={"Type": "other"}).text == ENGLISH
    assert init(CHINESE).text == CHINESE + "\n## 项目信息\n\n## 关键选择 [protected]\n\n## 生成参数\n"
    assert parse(init(ENGLISH, info={"Pages": 90}).text).info == {"Type": "travel book", "Pages": 90}


def test_init_puts_a_title_below_the_front_matter():
    text = init("---\na: 1\n---\nProse\n", title="Guide", language="zh").text
    assert text.startswith("---\na: 1\n---\n# Guide\n\nProse\n\n## 项目信息\n")


def test_a_known_step_changes_in_place():
    text = update_workflow(CHINESE, "大纲", "completed", WHEN).text
    assert text == CHINESE.replace("🔄 进行中 | 2025-01-06 09:00", "✅ 完成 | 2025-03-04 09:15")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("| Who | Status | Step |\n|-|-|-|\n|me|  todo  |**draft**|\n", "|me|  ❌ Failed  |**draft**|\n"),
        ("| Who | Status | Step |\n|-|-|-|", "|-|-|-|\n|  | ❌ Failed | Draft |\n"),
        ("| Step | Status | Time |\n|-|-|-|\n| Draft |\n", "| Draft | ❌ Failed | 2025-03-04 09:15 |\n"),
        ("| Draft | done | |\n", "| Draft | ❌ Failed | 2025-03-04 09:15|\n"),
        (
            "Prose\n",
            "Prose\n\n| Step | Status | Time |\n|------|------|------|\n| Draft | ❌ Failed | 2025-03-04 09:15 |\n",
        ),
    ],
)
def test_a_step_follows_the_table_that_is_there(before, after):
    assert update_workflow(f"## Workflow Status\n{before}", "Draft", "failed", WHEN).text.endswith(after)


def test_params_are_added_as_a_snapshot():
    text = record_params(ENGLISH, {"model": "large", "top": 5, "version": "2"}, WHEN).text
    assert (
        text == ENGLISH + '\n### 2025-03-04 09:15 Generation\n\n- **model**: large\n- **top**: 5\n- **version**: "2"\n'
    )


def test_bad_fields_are_named():
    with pytest.raises(BadParams, match="status"):
        update_workflow("", "Draft", "over")
    with pytest.raises(BadParams, match="params"):
        record_params("", {})
