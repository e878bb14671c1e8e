import pytest
from hypothesis import given
from hypothesis import strategies as st

from memoryd import document

TABLE = "## Workflow\n\n| Step | Status | Time |\n|---|---|---|\n"


@given(*[st.text("ab\r\n", max_size=12)] * 2)
def test_the_edit_of_a_replacement_leads_to_the_new_text(old, new):
    assert document.apply_edits(old, document.replace(old, new).edits) == new


@pytest.mark.parametrize(
    ("text", "other", "merged"),
    [
        ("", "- a\n", "- a\n"),
        ("## Preferences\n\n- a\n", "## 用户偏好\n\n- a\n- b\n", "## Preferences\n\n- a\n- b\n"),
        ("## A\n\nOne\n\n## B\n", "## A\n\nTwo\n\n### C\n\n- c\n", "## A\n\nOne\n\nTwo\n\n### C\n\n- c\n\n## B\n"),
        ("## A\n\n- b\n- c\n", "## A\n\nOne\n\n- a\n- b\n", "## A\n\nOne\n\n- a\n- b\n- c\n"),
        ("## B\n", "# A\n\nOne\n\n## B\n", "# A\n\nOne\n\n## B\n"),
        ("# A\n", "---\nkey: 1\n---\n# B\n", "---\nkey: 1\n---\n# A\n\n# B\n"),
        (
            f"{TABLE}| a | pending | 2024-01-01 10:00 |\n| b | failed | 2024-03-01 10:00 |\n",
            f"{TABLE}| a | completed | 2024-02-01 10:00 |\n| b | pending | 2024-02-01 10:00 |\n",
            f"{TABLE}| a | ✅ Completed | 2024-02-01 10:00 |\n| b | failed | 2024-03-01 10:00 |\n",
        ),
    ],
)
def test_merging_adds_what_is_missing_once(text, other, merged):
    assert document.merge(text, other).text == merged
    assert document.merge(merged, other).edits == []
