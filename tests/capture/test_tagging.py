import uuid

import pytest

from memoryd.capture.tagging import Keywords
from tests.harness import until

TABLE = {
    "implementation": ["实现", "implement"],
    "bugfix": ["修复", "fix", "bug"],
    "feature": ["功能", "feature"],
    "optimization": ["优化", "optimize"],
    "refactor": ["重构", "refactor"],
    "testing": ["测试", "test"],
    "documentation": ["文档", "doc"],
    "completed": ["完成", "complete", "done"],
    "frontend": ["前端", "frontend"],
    "backend": ["后端", "backend"],
    "api": ["api"],
    "database": ["数据库", "database"],
}

CASES = [
    ("Use the latest Docker prefix for rapid builds", []),
    ("Fixed the APIs, and the tests pass", ["bugfix", "testing", "api"]),
    ("用API实现了", ["implementation", "api"]),
    ("还没有完成", []),
    ("前端尚未完成，后端修复了", ["bugfix", "frontend", "backend"]),
    ("没想到这么顺利就全部完成了", ["completed"]),
    ("分别实现了两个版本", ["implementation"]),
    ("其实现在用的是当前端口", []),
    ("The refactor is done", ["refactor", "completed"]),
    ("It isn't done, but I fixed the crash", ["bugfix"]),
    ("never mock the database in tests", ["testing", "database"]),
]

NEGATIONS = {
    ("completed", True): [
        "Not only reviewed but done",
        "The no-op migration is done",
        "No doubt it is finished",
        "The import is done and will ship on Friday",
        "已完成，下周上线",
        "按计划完成了迁移",
        "It wasn't easy but it's done",
        "The half-hour job completed",
        "Login without a password is done",
        "The not-null migration is complete",
        "It never worked before - now done",
        "The export (not the import) is finished",
        "After no small effort it is finally done",
        "The almost-empty page is finished",
        "登录没问题已完成",
        "没多久就完成了",
        "不到一天完成了迁移",
        "未读消息列表完成",
        "很快完成了部署",
        "不仅完成了迁移",
        "没有依赖的版本做完了",
        "无法复现的那部分也已完成",
        "不同平台的打包全部完成",
        "昨天没做完，今天完成了",
        "等待已久的迁移终于完成",
    ],
    ("completed", False): [
        "No tests are done",
        "It is not, sadly, done",
        "to be done",
        "It will be done on Friday",
        "I'll get it finished",
        "We plan to complete the import",
        "预计下周完成",
        "迁移将于三月完成",
        "I don't think the migration is complete",
        "We haven't had time to get it done",
        "It is half-done",
        "Almost completely finished",
        "None of the pages are finished",
        "Nothing is done yet",
        "It is nowhere near complete",
        "The auto-complete widget",
        "It has yet to be completed",
        "It isn’t really done",
        "We failed to complete the import",
        "Only partially completed",
        "还没有把这个功能完成",
        "no longer complete",
        "并不是所有任务都完成了",
        "不是已经完成",
        "没有把已有的任务完成",
        "不一定能按时完成",
        "未全部按时完成",
        "还没来得及全部完成",
        "尚未按计划全部完成",
        "没能在周五之前完成",
        "无法在本周内按时完成",
        "快完成了",
        "差一点就完成了",
        "这周肯定完成不了",
        "任务并未真正意义上完成",
        "还有三项待完成",
        "不可能在一天之内完成",
        "迁移即将完成",
        "已经确定无法按期完成",
        "还没有把登录页面做完",
        "還沒有全部完成",
    ],
    ("bugfix", True): [
        "404 not found bug fixed",
        "no-cache header fixed",
        "Redis no-op bug fixed",
        "the nearly-full disk bug is fixed",
        "Not only fixed it",
        "Cannot log in bug fixed",
        'The "cannot connect" message is fixed',
        "Page doesn't load issue is now fixed",
        "No such file error fixed",
        "Fixed the button that did not work",
        "Crash without network fixed",
        "Failed to start error was fixed",
        "登录不上已修复",
        "无法上传问题修复",
        "无法登录的问题修复了",
        "页面打不开的问题修好了",
        "没有权限的报错已经修复",
        "修复了无法保存的问题",
        "未知错误修复",
        "数据不一致问题修复",
        "按钮不显示修复完成",
        "「无法连接」提示修复",
    ],
    ("bugfix", False): [
        "This is not a bug",
        "I don't think the bug is fixed",
        "No bug was fixed",
        "We did not fix the login bug",
        "That fixed nothing",
        "Closed without a fix",
        "I have not found the bug",
        "It won't be fixed",
        "还没有把这个问题修复",
        "这个问题暂不修复",
        "崩溃至今没修好",
        "修复失败",
        "不打算在这个版本里修复",
    ],
    ("refactor", True): [
        "Had no choice but to refactor",
        "不得不重构支付模块",
        "不能不重构",
        "对不少模块做了重构",
    ],
    ("refactor", False): [
        "Do not ever try to refactor this",
        "Patch it instead of refactoring",
        "不要随便把支付模块重构",
        "先别重构",
        "不打算重构了",
        "不建议现在就重构",
    ],
    ("optimization", True): [
        "The no-code editor was optimized",
        "未来优化缓存",
        "不断优化缓存",
        "性能不错还可以优化",
    ],
    ("implementation", False): [
        "A not-yet-implemented call",
        "Neither mode is implemented",
        "目前还没有办法实现",
        "这个需求实现不了",
    ],
}

PLUGINS = """
import os, time
from memoryd.capture.tagging import TagSuggestion

class Domain:
    def extract(self, text):
        terms = {"machine learning": "ml", "deep learning": "dl", "neural network": "nn"}
        found = [TagSuggestion(tag, 0.8, term) for term, tag in terms.items() if term in text.lower()]
        return [*found, TagSuggestion("doubtful", 0.1), "#plain"]

class Crashing:
    def extract(self, text):
        raise SystemExit(text)

class Confused:
    def extract(self, text):
        return [TagSuggestion(7)]

class Interrupted:
    def extract(self, text):
        raise KeyboardInterrupt

class Unloadable:
    def __init__(self):
        raise KeyboardInterrupt

class Garbled:
    def extract(self, text):
        return [chr(0xDC80)]

class Endless:
    def extract(self, text):
        while True:
            yield ""

class Single:
    def extract(self, text):
        return "ticket"

class Stuck:
    def __init__(self):
        time.sleep(3600)

class Held:
    def extract(self, text):
        while not os.path.exists(__file__ + ".go"):
            time.sleep(0.01)
        return ["held"]
"""


@pytest.mark.parametrize(("tag", "keyword"), [(tag, word) for tag, words in TABLE.items() for word in words])
def test_each_keyword_gives_its_tag(tag, keyword):
    assert Keywords({}).tags(keyword) == [tag]


@pytest.mark.parametrize(("text", "tags"), CASES)
def test_keywords_count_as_words_and_unless_negated(text, tags):
    assert sorted(Keywords({}).tags(text)) == sorted(tags)


@pytest.mark.parametrize(("tag", "holds"), NEGATIONS)
def test_a_negation_reaches_only_what_it_negates(tag, holds):
    keywords = Keywords({})
    assert [text for text in NEGATIONS[tag, holds] if (tag in keywords.tags(text)) != holds] == []


def tags_of(wire, task):
    captured = wire.call("agent_memory_capture_event", type="task_completed", data={"task": task, "tags": ["#own"]})
    return set(captured["memories"][0]["tags"])


def test_the_config_adds_keywords(make_daemon):
    wire = make_daemon(config='[capture.tag_keywords]\nbilling = ["invoice", "发票"]\ncpp = ["C++"]').connect()
    assert tags_of(wire, "Invoices in C++") == {"own", "completed", "billing", "cpp"}
    assert tags_of(wire, "开发票的 API") == {"own", "completed", "billing", "api"}


def test_tagging_can_be_turned_off(make_daemon):
    wire = make_daemon(config="[capture]\nauto_tag = false").connect()
    assert tags_of(wire, "the database API") == {"own", "completed"}


def install(daemon, tmp_path, names):
    (tmp_path / "own_tags.py").write_text(PLUGINS)
    package = tmp_path / "own_tags-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: own-tags\nVersion: 1\n")
    entries = [f"{name} = own_tags:{name}" for name in names.split()]
    (package / "entry_points.txt").write_text("\n".join(["[memoryd.tag_extractors]", *entries]))
    daemon.env["PYTHONPATH"] = str(tmp_path)


def test_a_plugin_that_blocks_is_skipped_until_it_answers(daemon, tmp_path):
    install(daemon, tmp_path, "Stuck Held Single")
    wire = daemon.connect()
    assert tags_of(wire, "One") == tags_of(wire, "Two") == {"own", "completed", "ticket"}
    [log] = daemon.home.glob("*.log")
    assert log.read_text().count("Held is too slow") == 1
    (tmp_path / "own_tags.py.go").touch()
    until(lambda: "held" in tags_of(wire, uuid.uuid4().hex))
    daemon.run("stop")


def test_plugins_add_tags_and_broken_ones_do_no_harm(daemon, tmp_path):
    install(daemon, tmp_path, "Crashing Missing Confused Interrupted Unloadable Garbled Endless Single Domain")
    assert tags_of(daemon.connect(), "Train the neural network") == {"own", "completed", "nn", "plain", "ticket"}
    [log] = daemon.home.glob("*.log")
    assert "Crashing" in log.read_text()
    assert "neural" not in log.read_text()
