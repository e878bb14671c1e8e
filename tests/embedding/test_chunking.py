"""Where long text is cut."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memoryd.embedding.chunking import CHUNK_BYTES, WHOLE_BYTES, split


@pytest.mark.parametrize("text", ["", " ", "One. Two.\nThree.", "一句。两句。", "x" * WHOLE_BYTES])
def test_short_text_stays_whole(text):
    assert split(text) == [text]


@pytest.mark.parametrize(
    ("piece", "ending"),
    [
        ("Version 3.14 of app.py works, mostly. ", "mostly."),
        ('She said "it works, mostly." ', 'mostly."'),
        ("这个版本能用，但是很慢。", "很慢。"),
        ("他说：“能用，但是很慢！”", "很慢！”"),
        ("- an item, with no full stop\n", "stop"),
        ("没有句号的一长串话，", "，"),
        ("unpunctuated ", "unpunctuated"),
    ],
)
def test_long_text_is_cut_at_the_best_break(piece, ending):
    chunks = split(piece * 100)
    assert len(chunks) > 1
    assert all(chunk.endswith(ending) for chunk in chunks)


@settings(deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["a", "字", "🎉", " ", "\n", ". ", "。", "，", '"']), st.integers(1, 400))))
def test_chunks_are_small_and_lose_nothing(runs):
    text = "".join(piece * count for piece, count in runs)
    chunks = split(text)
    assert chunks
    assert "".join("".join(chunks).split()) == "".join(text.split())
    assert chunks == [text] or all(len(chunk.encode()) <= CHUNK_BYTES for chunk in chunks)
