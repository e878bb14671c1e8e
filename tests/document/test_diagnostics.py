import pytest

from memoryd.document import Span, apply_edits, diagnose
from tests.document.samples import CHINESE, ENGLISH

PROJECT = {"src", "src/main.py", "docs", "docs/guide.md"}


@pytest.mark.parametrize(
    "text",
    [
        ENGLISH,
        CHINESE,
        "## Workflow\n| Step | Command |\n|-|-|\n| Build | make |\n",
        "## Steps\n1. Run tests\n2. Fix\n3. Run tests\n",
        "## Tools\nFirst:\n- fast\n\nSecond:\n- fast\n",
        "Create `src/new.py`.",
        "See `src/<name>.py`, `src/*.py`, `src/foo.py`, `other/lib.py`, `../up.md` and `main.py`.",
        "Read [this](https://example.org/a.md).\n```\n`src/gone.py`\n```",
    ],
)
def test_good_files_are_quiet(text):
    assert diagnose(text, PROJECT.__contains__) == []


@pytest.mark.parametrize(
    ("row", "span", "fixed"),
    [
        ("| 🎉 | complted | |", Span(26, 6, 26, 14), "| 🎉 | ✅ Completed | |"),
        ("| Print |", Span(26, 0, 26, 9), "| Print | ⏳ Pending |"),
        ("| | done | |", Span(26, 0, 26, 12), None),
        ("| Print | done | 01/02/2025 |", Span(26, 17, 26, 27), None),
    ],
)
def test_a_malformed_row(row, span, fixed):
    template = ENGLISH.replace("10:00 |\n", "10:00 |\n{}\n")
    [found] = diagnose(template.format(row))
    assert (found.code, found.span) == ("workflow-row", span)
    assert [apply_edits(template.format(row), fix.edits) for fix in found.fixes[:1]] == (
        [template.format(fixed)] if fixed else []
    )


def test_a_repeated_entry():
    text = ENGLISH.replace("footnotes\n", "footnotes\n- keep sentences  short.\n")
    [found] = diagnose(text)
    assert (found.code, found.span.line, found.message) == (
        "repeated-entry",
        15,
        "This entry repeats the one on line 13.",
    )
    assert apply_edits(text, found.fixes[0].edits) == ENGLISH


def test_a_missing_path():
    text = "入口 `src/gone.py`, `src/main.py` and `docs/guide.md:12`\n[Rules](RULES.md#top)"
    assert [each.span for each in diagnose(text, PROJECT.__contains__)] == [Span(1, 4, 1, 15), Span(2, 8, 2, 16)]
    assert diagnose(text, lambda path: False) == []


def test_the_size_is_counted_in_bytes():
    line = "中" * 341 + "\n"
    assert diagnose(line * 32) == []
    assert [(each.code, each.span.line) for each in diagnose(line * 40)] == [("too-long", 33)]


@pytest.mark.parametrize(
    ("heading", "body", "is_repeat"),
    [
        ("Key Choices", "- [backend] Use TypeScript\n- [frontend] Use TypeScript", False),
        ("Key Choices", "- [backend] Use TypeScript\n- [Backend] Use TypeScript", True),
        ("Key Choices", "- Use TypeScript\n- [backend] Use TypeScript", False),
        ("Preferences", "For backend:\n- Use tabs\n\nFor frontend:\n- Use tabs", False),
        ("Preferences", "- Use `-v`\n- Use `-V`", False),
        ("Key Choices", "- 2026-01-01: Use npm\n- 2026-02-01: Use pnpm\n- 2026-03-01: Use npm", False),
        ("Key Choices", "- Use npm\n- Use pnpm\n- 2026-03-01: Use npm", False),
        ("Key Choices", "- 2026-01-01: Use npm\n- 2026-03-01: Use npm", True),
        ("Log", "- 2026-01-01: Deployed\n- 2026-03-01: Deployed", False),
        ("Log", "- 2026-01-01: Deployed\n- 2026-01-01: Deployed", True),
    ],
)
def test_only_an_entry_that_adds_nothing_is_a_repeat(heading, body, is_repeat):
    assert [each.code for each in diagnose(f"## {heading}\n\n{body}\n")] == ["repeated-entry"] * is_repeat
