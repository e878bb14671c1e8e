"""No text can make the patterns slow, and the weights know the cues of the data files."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memoryd.capture.dialog import extract
from memoryd.capture.dialog.classifier import classifier
from memoryd.capture.dialog.patterns import patterns

PIECES = ["I prefer ", "tabs", "以后都用", "ok ", ". ", "。", ", btw ", "\n", "- ", "`", '"', "'", ":", " ", "\0", "\r"]


@pytest.mark.parametrize("table", ["cues", "topics", "reach", "structure"])
def test_every_repeat_has_an_upper_bound(table):
    assert [name for name, each in patterns(table).items() if re.search(r"[*+]|,\}", each.pattern)] == []


def test_every_cue_has_weights():
    assert [name for name in patterns("cues") if f"cue:{name}" not in classifier().rows] == []


@pytest.mark.parametrize(
    "unit", ["a", " ", "\n", '"', "“\n", "`", "'a ", "<think ", "ok ", "我", "~", "1.", "a:\n", "# a\n", "- a:\n  "]
)
def test_a_huge_run_of_one_thing_holds_nothing(unit):
    assert extract(unit * 200_000, "user", "coding", None) == []


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_any_text_gives_well_formed_candidates(text):
    for candidate in extract(text, "user", "writing", None):
        assert candidate.content
        assert candidate.title
        assert 0.2 <= candidate.confidence < 1
