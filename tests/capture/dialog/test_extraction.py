"""What is kept from a message and what is left, with the embedding model and without it."""

from types import SimpleNamespace

import pytest
from wcwidth import width

from memoryd.capture.dialog import extract

RULE = "Never commit generated files to this repo."


def kept(text, model=None, role="user", preset="coding"):
    return [each for each in extract(text, role, preset, model) if each.confidence >= 0.5]


@pytest.mark.parametrize(
    ("role", "text", "category"),
    [
        ("user", "I prefer keyword arguments to positional ones", "preference"),
        ("user", "Could you answer in Italian from now on?", "preference"),
        ("user", "我习惯用空格缩进", "preference"),
        ("user", RULE, "constraint"),
        ("user", "生产环境严禁手动改配置", "constraint"),
        ("user", "Tests must pass before merging.", "constraint"),
        ("user", "提交前必须跑测试。", "constraint"),
        ("user", "We decided to host the docs on Netlify.", "decision"),
        ("user", "使用 PostgreSQL 而非 MySQL", "decision"),
        ("user", "Our staging database runs on port 6543.", "fact"),
        ("user", "我们的日志存在 ClickHouse 里", "fact"),
        ("assistant", "The import crashed because of an empty header row. Skipping it fixed that.", "error_resolved"),
        ("assistant", "白屏是因为路由没注册，补上之后恢复正常。", "error_resolved"),
        ("assistant", "The referral programme is implemented and deployed.", "task_completed"),
        ("user", "完成了 JWT 认证和刷新 token 逻辑", "task_completed"),
    ],
)
def test_a_durable_statement_is_kept_whole(any_model, role, text, category):
    assert [(each.content, each.category) for each in kept(text, any_model, role)] == [(text, category)]


@pytest.mark.parametrize(
    ("role", "text"),
    [
        ("user", ""),
        ("user", "don't log the body here, just the status"),
        ("user", "use a deque instead of a list in `drain`"),
        ("user", "add a --json flag. it should always print an array."),
        ("user", "Do we always squash before merging?"),
        ("user", "if we had picked Rust we would never have shipped"),
        ("user", "the importer isn't finished yet"),
        ("user", "The login bug must be fixed before the release."),
        ("user", "提交之前帮我看一眼"),
        ("user", "I always deploy on Fridays. Just kidding."),
        ("user", "我希望找一家有泳池的酒店，不要太贵"),
        ("user", "实现用户认证模块"),
        ("user", "支付模块还没做完"),
        ("assistant", "I'll fix the parser and then finish the migration."),
        ("assistant", "好的，我马上去修复这个问题。"),
    ],
)
def test_a_passing_remark_is_left(any_model, role, text):
    assert kept(text, any_model, role) == []


@pytest.mark.parametrize(
    "wrapping",
    [
        "<memoryd-context>\n- {}\n</memoryd-context>",
        '<memoryd-context project="shop">{}</memoryd-context>',
        "<memoryd-context>\n{}",
        "<system-reminder>{}</system-reminder>",
        "```text\n{}\n```",
        "~~~\r\n{}\r\n~~~",
        "```\n{}",
        "> {}",
        "// {}",
        "see below\n\n    {}",
        "2026-03-01 10:00:00 INFO {}",
        'The sign said "{}"',
        "Translate this: {}",
        "Here is my draft:\n\n{}",
        "润色下面这段话：\n{}",
        "She stood by the door. {} He had heard it before.",
    ],
)
def test_words_that_are_not_the_authors_own_are_left(wrapping):
    assert extract(wrapping.format(RULE), "user", "coding", None) == []


@pytest.mark.parametrize(
    ("text", "contents"),
    [
        (f"The <command-palette> is slow. {RULE}", [RULE]),
        (f"<memoryd-context>\nI prefer tabs.\n</memoryd-context>\n{RULE}", [RULE]),
        (f"\ufeff{RULE}\r\n{RULE}\r\n", [RULE]),
        (f"Why is the build red? Look at the last run. btw, {RULE}", [RULE]),
        (f"Proofread this:\nWe always lock the gate.\n\nBy the way, {RULE}", [RULE]),
        ("I prefer small pure functions, can you split this one?", ["I prefer small pure functions"]),
        ("帮我看下这个报错，另外以后注释都用英文写", ["以后注释都用英文写"]),
        ("From now on:\n- use tabs\n- **no** emoji", ["From now on: use tabs", "From now on: no emoji"]),
        (
            "We decided to keep the invoices in the main database rather than in\na separate service.",
            ["We decided to keep the invoices in the main database rather than in a separate service."],
        ),
        (
            "Our queue runs on RabbitMQ. It lives in the ops cluster. Now fix the test.",
            ["Our queue runs on RabbitMQ. It lives in the ops cluster."],
        ),
    ],
)
def test_only_the_durable_part_of_a_message_is_kept(any_model, text, contents):
    assert [each.content for each in kept(text, any_model)] == contents


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("用户希望轻松幽默的风格", "style"),
        ("我想要正式一点的语气", "style"),
        ("不要使用网络流行语", "constraint"),
        ("选择了「AI 时代的写作革命」", "decision"),
        ("目标读者是大学生", "audience"),
        ("字数控制在 2000 字左右", "length"),
        ("我喜欢用小标题分段", "format"),
        ("I want a playful tone", "style"),
        ("The audience is hospital managers.", "audience"),
        ("Keep every post under 800 words.", "length"),
        ("I like bullet points and short headings.", "format"),
    ],
)
def test_the_writing_preset_names_what_a_wish_is_about(any_model, text, category):
    assert [each.category for each in kept(text, any_model, preset="writing")] == [category]


def test_the_writing_preset_leaves_an_edit_to_one_passage(any_model):
    assert kept("make this paragraph less formal", any_model, preset="writing") == []


@pytest.mark.parametrize(
    ("text", "everywhere"),
    [
        ("I prefer rebasing in all my repos", True),
        ("以后都用中文回答", True),
        ("我所有项目都习惯用 pnpm", True),
        ("I prefer rebasing to merging", False),
        ("以后都用 pnpm", False),
        ("这个项目以后都用中文回答", False),
        ("All our repos are hosted on GitLab", False),
        ("In all my repos:\n- Always use conventional commits.", True),
        ("I prefer tabs in every project.", True),
        ("Always use pnpm in all my projects, not just this one.", True),
        ("No matter which project, never add co-author trailers.", True),
        ("Always answer me in Chinese, even if I write in English.", True),
        ("以后所有项目都用 pnpm", True),
        ("不管哪个项目，提交信息都用英文", True),
        ("以后叫我老王", True),
        ("All repositories must extend BaseRepository.", False),
        ("All our repositories must extend BaseRepository.", False),
        ("Always register Vue components globally.", False),
        ("Always use strict mode in all projects in this monorepo.", False),
        ("Every conversation must be stored encrypted in Postgres.", False),
        ("Users must be able to search across all projects.", False),
        ("The support bot must always reply in German.", False),
        ("For the support bot:\n- Always reply in German.", False),
        ("Always reply in German to customer emails.", False),
        ("Always call me before dropping a table.", False),
        ("所有项目文件都用 UTF-8 编码。", False),
        ("所有仓库类都必须继承 BaseRepository。", False),
        ("每个项目都必须有一个负责人", False),
        ("客服机器人必须用英文回复。", False),
        ("禁止跨项目引用代码", False),
    ],
)
def test_a_preference_holds_everywhere_only_if_it_says_so(text, everywhere):
    assert [each.everywhere for each in extract(text, "user", "coding", None)] == [everywhere]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (RULE, RULE[:-1]),
        (
            "We decided to keep the monolith for another year, since nobody has time to split it.",
            "We decided to keep the monolith for another year",
        ),
    ],
)
def test_a_title_is_the_opening_clause(text, title):
    assert [each.title for each in kept(text)] == [title]


def test_a_title_without_a_clause_to_end_on_is_cut():
    (candidate,) = kept("我们决定把所有历史订单和退款记录以及相关的对账文件全部迁移到新的归档数据库里")
    assert candidate.title.endswith("…")
    assert width(candidate.title) <= 60


def test_a_hedge_lowers_the_confidence(any_model):
    (sure,) = extract("We decided to use Redis for the cache.", "user", "coding", any_model)
    unsure = extract("Maybe we could use Redis for the cache.", "user", "coding", any_model)
    assert sure.confidence > 0.8
    assert all(each.confidence < 0.5 for each in unsure)


def test_another_model_is_not_consulted():
    assert kept(RULE, SimpleNamespace(name="another/model")) == kept(RULE)


def test_few_sentences_of_a_long_message_are_embedded(model):
    embedded = []
    watched = SimpleNamespace(
        name=model.name, embed_query=lambda text: embedded.append(text) or model.embed_query(text)
    )
    text = "\n".join(f"Our service number {number} runs on port {8000 + number}." for number in range(20))
    assert len(kept(text, watched)) == 20
    assert len(embedded) == 4


def test_a_sentence_cut_by_the_limit_on_a_line_is_left():
    assert {each.content for each in kept(f"{RULE} " * 100)} == {RULE}


def test_a_rule_after_a_huge_log_is_found():
    log = "2026-03-01T10:00:00Z worker must never retry job 17\n" * 4000
    assert [each.content for each in kept(f"look at this\n{log}\n{RULE}")] == [RULE]


@pytest.mark.parametrize(
    ("role", "text"),
    [
        ("assistant", "I removed this memory:\n\n- We decided to use Redis for the job queue."),
        ("assistant", "I have forgotten that we decided to use Redis for the job queue."),
        ("assistant", "These memories were out of date, so I archived them:\n- We chose MySQL for orders."),
        ("assistant", "Here is what I remember about this project:\n- We decided to use Redis."),
        ("assistant", "According to my saved notes, we decided to use Redis."),
        ("assistant", "已删除这条记忆：\n- 我们决定用 Redis 做队列。"),
        ("assistant", "我记得的内容如下：\n- 我们决定用 Redis 做队列。"),
        ("user", "Forget what I said about always using tabs."),
        ("user", "Please forget this:\n- Always use tabs."),
        ("user", "Remove this rule from your memory: never commit to main."),
        ("user", "忘掉我们决定用 Redis 这件事。"),
        ("assistant", "Understood. I'll always use pnpm for installing packages from now on."),
        ("assistant", "OK, from now on I'll write commit messages in English."),
        ("assistant", "Understood, we'll use Postgres for the orders."),
        ("assistant", "好的，以后统一使用 pnpm。"),
        ("assistant", "好的，我们就用 Postgres。"),
        ("assistant", "已记住：这个项目用 pnpm。"),
    ],
)
def test_what_is_recalled_forgotten_or_said_back_is_not_kept_anew(any_model, role, text):
    assert kept(text, any_model, role) == []


@pytest.mark.parametrize(
    ("role", "text"),
    [
        ("user", "Never forget that we always deploy from the release branch."),
        ("assistant", "OK, the worker crashed because of a memory leak in the cache. Bounding it fixed that."),
        ("user", "Today we decided to use Redis for the job queue."),
    ],
)
def test_what_only_sounds_like_that_is_kept(any_model, role, text):
    assert kept(text, any_model, role)


@pytest.mark.parametrize(
    "text",
    [
        "Today, always answer in French.",
        "In this chat, always reply in Spanish.",
        "Until Friday, never deploy to production.",
        "今天一律不要提交代码。",
        "周五之前一律不要发布。",
    ],
)
def test_a_rule_that_says_when_it_ends_is_left(any_model, text):
    assert kept(text, any_model) == []


@pytest.mark.parametrize(
    "text",
    [
        "From now on answer in English instead of Chinese.",
        "Reply in German instead of English from now on.",
        "Stop answering in Chinese, use English from now on.",
        "Switch to English for your answers from now on.",
        "以后改用英文回答，不要用中文了",
        "以后换成英文回复",
        "今后改成用日语回答",
        "从现在起改用英文回复",
    ],
)
def test_a_change_of_language_holds_everywhere(any_model, text):
    assert [(each.category, each.everywhere) for each in kept(text, any_model)] == [("preference", True)]
