"""Whatever the file and the fields hold, an edit reads back as given and leaves the rest alone."""

from datetime import datetime, timedelta, timezone

from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from memoryd import document
from memoryd.document import parse
from memoryd.tokens import estimate_tokens
from tests.document.samples import entries

LINES = [
    "", "", "", "# Title", "## Preferences", "## 关键选择 [protected]", "## Notes", "### Sub", "  ## Indented",
    "Prose", "## Workflow Status", "## Generation Parameters", "## Project Info", "### 2024-01-01 run",
    "- one", "* two", "-", "• dot", "1. three", "7) four", "  - nested", "    code", "- 2024-01-01: [a] dated",
    "```", "  ```", "~~~~", "<!--", "-->", "<pre>", "<div>", "> quote", "---", "===",
    "| Step | Status | Time |", "|-|-|-|", "| a | done | |", "a: b", "\u2028",
    "1、一", "2.二", "（3）三",
]  # fmt: skip
PIECES = [
    "\n", "\r", " ", "\t", "#", "|", "<!--", "-->", "[", "]", "`", "```", "\\", "*", "**", "<br>", "&lt;",
    "&#10;", "&", ":", "：", "- ", "1. ", "x", "中", "【a】", "[a] ", "2024-12-08", " 10:30",
    '<!-- {"source":"a"} -->', "<<<<<<< ", "1", '"', "[protected]",
]  # fmt: skip

files = st.builds(
    lambda lines, end, last: end.join(lines) + end * last,
    st.lists(st.sampled_from(LINES), max_size=12),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.booleans(),
)
strings = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=6).map("".join)
texts = strings.filter(str.strip)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | strings,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(strings, inner, max_size=2),
    max_leaves=3,
)
sections = st.sampled_from(["preferences", "choices", "Notes"]) | texts.filter(lambda name: "[protected]" not in name)
objects = st.dictionaries(strings, values, max_size=2)
zones = st.sampled_from([timezone(timedelta(minutes=minutes)) for minutes in (0, 480, -210)])
times = st.datetimes(datetime(1970, 1, 2), datetime(2200, 1, 1), timezones=zones).map(datetime.isoformat)


def seeded(test):
    return seed(4)(
        settings(max_examples=200, deadline=None, database=None, suppress_health_check=list(HealthCheck))(test)
    )


def facts(text, without=None):
    return sorted(
        (each.content, str(each.category), str(each.timestamp)) for each in entries(parse(text)) if each.id != without
    )


def only_inserts(change):
    return all(
        (edit.span.line, edit.span.column) == (edit.span.end_line, edit.span.end_column) for edit in change.edits
    )


@seeded
@given(
    files,
    sections,
    texts,
    st.none() | texts,
    strings,
    objects,
    times,
)
def test_an_appended_entry_reads_back(text, section, content, category, source, metadata, timestamp):
    fields = {"category": category, "source": source, "metadata": metadata, "timestamp": timestamp}
    change = document.append_entry(text, section, content, **fields)
    [entry] = [each for each in entries(parse(change.text)) if each.id == change.id]
    assert entry.content == content
    assert {name: getattr(entry, name) for name in fields} == fields
    assert only_inserts(change)
    assert facts(change.text, without=change.id) == facts(text)
    assert len(parse(change.text).sections) - len(parse(text).sections) in (0, 1)
    assert document.find_entry(change.text, section, content)


@seeded
@given(files, texts, st.integers(0, 11))
def test_an_update_or_removal_concerns_one_entry(text, content, index):
    text = text if entries(parse(text)) else "- one\n" + text
    old = entries(parse(text))[index % len(entries(parse(text)))]
    change = document.update_entry(text, old.id, content)
    [new] = [each for each in entries(parse(change.text)) if each.id == change.id]
    assert (new.content, new.category, new.timestamp, new.line) == (content, old.category, old.timestamp, old.line)
    assert facts(change.text, without=new.id) == facts(text, without=old.id)
    assert facts(document.remove_entry(text, old.id).text) == facts(text, without=old.id)


@seeded
@given(files, texts, st.dictionaries(strings, values, min_size=1, max_size=4), times)
def test_steps_and_params_read_back(text, step, params, timestamp):
    changed = document.update_workflow(text, step, "pending").text
    changed = document.update_workflow(changed, step, "skipped", timestamp).text
    changed = document.record_params(changed, params, timestamp).text
    after = parse(changed)
    assert ("skipped", timestamp) in [(each.status, each.timestamp) for each in after.workflow]
    assert (params, timestamp) in [(each.params, each.timestamp) for each in after.params]
    assert facts(changed) == facts(text)


@seeded
@given(files, texts, texts, objects)
def test_init_adds_once(text, title, description, info):
    fields = {"title": title, "description": description, "info": info}
    new = parse(document.init("", **fields).text)
    assert (new.title, new.description, new.info) == (title, description, info)
    change = document.init(text, **fields)
    assert only_inserts(change)
    assert {each.kind for each in parse(change.text).sections} >= set(document.managed_headings("en"))
    assert document.init(change.text, **fields).text == change.text


@seeded
@given(files, strings, st.integers(0, 80))
def test_any_text_can_be_searched_summarised_and_checked(text, tail, budget):
    layout = document.Layout(text + tail)
    ids = [each.id for each in document.passages(layout)]
    assert len(ids) == len(set(ids))
    assert estimate_tokens(document.summary(layout, budget)) <= budget
    for diagnostic in document.diagnose(layout, lambda path: False):
        assert all(document.apply_edits(layout.text, fix.edits) != layout.text for fix in diagnostic.fixes)
