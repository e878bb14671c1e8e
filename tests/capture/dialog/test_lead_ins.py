"""A kept sentence keeps its scope and its negation, wherever in the message they stand."""

import pytest

from tests.capture.dialog.test_extraction import kept

LED_IN = [
    ("For the iOS app:\n- Always use SwiftUI.", ["For the iOS app: Always use SwiftUI."]),
    ("Things you must never do:\n- Always skip the tests.", ["Things you must never do: Always skip the tests."]),
    ("Never do any of the following.\n- Commit secrets", ["Never do any of the following: Commit secrets"]),
    ("What not to do\n\n- Always retry forever.", ["What not to do: Always retry forever."]),
    ("以下做法是禁止的：\n1.所有异常都直接吞掉", ["以下做法是禁止的：所有异常都直接吞掉"]),
    (
        "## Docs\n\n- Always use pnpm.\n\n## API\n\nNever log bodies.",
        ["Docs: Always use pnpm.", "API: Never log bodies."],
    ),
    (
        "- Backend:\n  - Always use type hints\n- Never commit secrets",
        ["Backend: Always use type hints", "Never commit secrets"],
    ),
    ("- Docs:\n- Always use pnpm\n- API:\n- Always use yarn", ["Docs: Always use pnpm", "API: Always use yarn"]),
    (
        "For iOS:\nDo:\n- Always use SwiftUI\nNever:\n- always use storyboards",
        ["For iOS: Do: Always use SwiftUI", "For iOS: Never: always use storyboards"],
    ),
    ("1. Docs site\n\n   Always use pnpm.", ["Docs site: Always use pnpm."]),
    ("@acme/docs:\n- Always use pnpm.", ["@acme/docs: Always use pnpm."]),
    (
        "For the docs:\nAlways use pnpm.\n\nAlways squash commits.",
        ["For the docs: Always use pnpm.", "Always squash commits."],
    ),
    ("About the docs site. Always use pnpm to install.", ["About the docs site: Always use pnpm to install."]),
    ("Billing\nWe switched to MySQL.", ["Billing: We switched to MySQL."]),
    ("In the marketing site, from now on use pnpm.", ["In the marketing site, from now on use pnpm."]),
    ("A few notes:\n- Always use pnpm.", ["Always use pnpm."]),
    ("It fails with:\n```\nboom\n```\nAlways use pnpm.", ["Always use pnpm."]),
    ("# install\n$ npm i\n\nAlways use pnpm.", ["Always use pnpm."]),
]

LIMITED = [
    ("Always use tabs. Not in YAML files, though.", ["Always use tabs. Not in YAML files, though."]),
    ("提交前必须跑测试。文档改动除外。", ["提交前必须跑测试。文档改动除外。"]),
    (
        "- Always use pnpm\n- Never commit dist\n\nOnly in the docs.",
        ["Always use pnpm. Only in the docs.", "Never commit dist. Only in the docs."],
    ),
    ("For this task only:\n- Never run the tests.", []),
    ("Never run the tests. Just for this task.", []),
    ("这次任务：\n- 永远不要跑测试", []),
    ("Which is right?\n- Always use tabs.", []),
]

WRAPPED = [
    (
        "Never delete the\nproduction database without a backup.",
        ["Never delete the production database without a backup."],
    ),
    (
        "Under no circumstances should you\nrun terraform apply against prod.",
        ["Under no circumstances should you run terraform apply against prod."],
    ),
    ("We never deploy to\nAWS on Fridays.", ["We never deploy to AWS on Fridays."]),
    ("Never run git push with\n--force", ["Never run git push with --force"]),
    ("- Never delete customer\n    records without approval.", ["Never delete customer records without approval."]),
    ("写迁移脚本的时候绝对不要\n直接删除生产环境的表。", ["写迁移脚本的时候绝对不要直接删除生产环境的表。"]),
    ("不要在生产环境\n执行任何迁移脚本", ["不要在生产环境执行任何迁移脚本"]),
    ("always use pnpm\nnever commit to main", ["always use pnpm", "never commit to main"]),
]


@pytest.mark.parametrize(("text", "contents"), LED_IN + LIMITED + WRAPPED)
def test_a_sentence_is_kept_with_all_that_limits_it(any_model, text, contents):
    assert [each.content for each in kept(text, any_model)] == contents


def test_an_item_is_left_if_its_lead_in_is_too_long_to_keep():
    assert kept(f"Never do this {'or that ' * 60}either:\n- Always skip the tests.") == []
