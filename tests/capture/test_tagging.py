import pytest

from memoryd.capture.tagging import Keywords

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

PLUGINS = """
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
"""


@pytest.mark.parametrize(("tag", "keyword"), [(tag, word) for tag, words in TABLE.items() for word in words])
def test_each_keyword_gives_its_tag(tag, keyword):
    assert Keywords({}).tags(keyword) == [tag]


@pytest.mark.parametrize(("text", "tags"), CASES)
def test_keywords_count_as_words_and_unless_negated(text, tags):
    assert sorted(Keywords({}).tags(text)) == sorted(tags)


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


def test_plugins_add_tags_and_broken_ones_do_no_harm(daemon, tmp_path):
    (tmp_path / "own_tags.py").write_text(PLUGINS)
    package = tmp_path / "own_tags-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: own-tags\nVersion: 1\n")
    entries = [f"{name} = own_tags:{name}" for name in ("Crashing", "Missing", "Confused", "Domain")]
    (package / "entry_points.txt").write_text("\n".join(["[memoryd.tag_extractors]", *entries]))
    daemon.env["PYTHONPATH"] = str(tmp_path)
    assert tags_of(daemon.connect(), "Train the neural network") == {"own", "completed", "nn", "plain"}
    [log] = daemon.home.glob("*.log")
    assert "Crashing" in log.read_text()
    assert "neural" not in log.read_text()
