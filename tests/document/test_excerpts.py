import pytest

from memoryd.document import parse, passages, summary
from memoryd.tokens import estimate_tokens
from tests.document.samples import CHINESE, ENGLISH, entries

GUIDE = "# Guide\n\n## Build\n\nRun this:\n\n```sh\nmake\n```\n\n<!-- hidden -->\n\n- [a] Be quick\n\nThen rest.\n"


def test_passages_have_their_headings_and_lines():
    found = passages(GUIDE)
    assert [(each.text, each.line) for each in found] == [
        ("Run this:\n\n```sh\nmake\n```", 5),
        ("Be quick", 13),
        ("Then rest.", 15),
    ]
    assert found[0].title == "Build"
    assert found[1].id == entries(parse(GUIDE))[0].id


def test_only_a_changed_passage_gets_a_new_id():
    changed = GUIDE.replace("Run this", "A new start.\n\nRun that").replace("\n", "\r\n")
    assert [each.id for each in passages(changed)][2:] == [each.id for each in passages(GUIDE)][1:]


def test_a_long_block_is_split_at_line_ends():
    lines = [f"Sentence number {number} of a long paragraph" for number in range(200)]
    found = passages("\n".join(lines))
    assert "\n".join(each.text for each in found) == "\n".join(lines)
    assert all(len(each.text) <= 1000 and each.text.startswith(lines[each.line - 1]) for each in found)


def test_a_summary_holds_everything_when_there_is_room():
    assert summary(CHINESE) == "# 灯塔\n\n## 用户偏好\n\n- [style] 句子要短\n\n## 工作流状态\n\n- 大纲: 🔄 进行中\n"
    assert all(each in summary(ENGLISH) for each in ("the coast", "travel book", "the north", "**temperature**: 0.7"))
    assert "Then rest." in summary(GUIDE)


@pytest.mark.parametrize("budget", [40, 200])
def test_a_short_summary_keeps_the_newest_preferences(budget):
    text = summary(GUIDE + "## 用户偏好\n" + "".join(f"- 第{number}条偏好\n" for number in range(300)), budget)
    assert budget / 2 < estimate_tokens(text) <= budget
    assert "第299条" in text
    assert "Then rest" not in text


@pytest.mark.parametrize(
    "body",
    [
        "Run:\n\n```sh\nmake all\n\nmake test\n```\n\nThen rest.",
        "| a | b |\n|--|--|\n| 1 | 2 |",
        "a | b\n--|--\n1 | 2",
        "    make all\n    make test",
        "> ```\n> make all\n> make test\n> ```",
        "- Run:\n  ```sh\n  make all\n  make test\n  ```",
        "- One<br>## two",
    ],
)
def test_a_summary_keeps_the_lines_of_code_and_tables(body):
    assert summary(f"## Build\n\n{body}\n") == f"## Build\n\n{body}\n"


def test_a_summary_cuts_code_between_lines_and_closes_it():
    text = summary("## Build\n\n````sh\n" + "rm -r build/cache\n" * 500, 300)
    assert set(text.splitlines()[3:-2]) == {"rm -r build/cache"}
    assert text.endswith("\n````\n  …\n")
    assert summary("```\nmake") == "```\nmake\n```\n"
