"""Hand-written files from public repositories, with LF and with CRLF line ends."""

import pytest

from memoryd import document
from memoryd.tokens import estimate_tokens
from tests.data import DATA, needs_data
from tests.document.samples import WHEN, entries

pytestmark = [
    needs_data,
    pytest.mark.parametrize("original", sorted((DATA / "agents-md").glob("*.md")), ids=lambda path: path.stem),
]


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"], ids=["lf", "crlf"])
def test_edits_keep_every_byte(original, newline, tmp_path):
    data = original.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", newline)
    path = tmp_path / "AGENTS.md"
    path.write_bytes(data)
    text = document.read(path, within=tmp_path).text

    def change(text):
        text = document.append_entry(text, "preferences", "One\n# two", timestamp=WHEN).text
        text = document.update_workflow(text, "a | b", "failed").text
        return document.init(document.record_params(text, {"top": 1}).text)

    outcome, _ = document.edit(path, change, within=tmp_path)
    written = path.read_bytes()
    assert written.startswith(data)
    assert written.count(b"\n") == written.count(newline if data else b"\n")
    before, after = document.parse(text), document.parse(outcome.text)
    assert entries(after)[:-1] == entries(before)
    assert (entries(after)[-1].content, after.workflow[0].step) == ("One\n# two", "a | b")

    for section in [each for each in before.sections if each.name][1::9]:
        added = document.append_entry(text, section.name, "A new note")
        restored = document.remove_entry(added.text, added.id).text
        assert [line for line in restored.splitlines() if line] == [line for line in text.splitlines() if line]


def test_reading(original):
    layout = document.Layout(original.read_text("utf-8-sig"))
    assert {each.code for each in document.diagnose(layout, lambda path: False)} == (
        {"too-long"} if len(layout.text.encode()) > 32 * 1024 else set()
    )
    assert bool(layout.text) <= estimate_tokens(document.summary(layout, 300)) <= 300
    covered = {line for each in document.passages(layout) for line in range(each.line, each.end_line + 1)}
    for block in layout.blocks:
        if block.kind in ("paragraph", "item", "fence", "rows") and any(map(str.isalpha, layout.lines[block.start])):
            assert block.start + 1 in covered
