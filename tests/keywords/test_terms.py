"""Which queries share a term with which texts, and what a packed text records."""

import struct

import pytest

from memoryd import keywords
from memoryd.keywords import packing, terms


def unpacked(text):
    header, *postings = (word for (word,) in struct.iter_unpack("<Q", keywords.pack(text)))
    return header & 0xFF, {posting >> 32: posting & 0xF for posting in postings}


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("deploying", "We deployed it."),
        ("buy", "She bought a boat."),
        ("went", "They are going north."),
        ("cafe", "Le Café"),
        ("refreshToken", "call rotateRefreshToken first"),
        ("verify", "never pass --no-verify"),
        ("Ｃ＃", "written in C#"),
        ("缓存", "不要清空缓存实例"),
        ("データ", "データベースの移行"),
        ("the", "the end"),
    ],
)
def test_a_text_holds_all_terms_of_the_query(query, text):
    assert keywords.weigh(query)
    assert keywords.weigh(query).keys() <= unpacked(text)[1].keys()


@pytest.mark.parametrize(
    ("query", "text"),
    [("C++", "written in C#"), ("C#", "written in C"), ("what is the port", "what is the time"), ("win", "I won't")],
)
def test_a_text_holds_no_term_of_the_query(query, text):
    assert not keywords.weigh(query).keys() & unpacked(text)[1].keys()


@pytest.mark.parametrize(
    ("text", "word", "asked"),
    [
        ("I like tea. Do you like coffee?", "coffee", True),
        ("I like tea. Do you like coffee?", "like", False),
        ("did you see the match", "match", True),
        ("What a match!", "match", False),
        ("我喝茶。你喝咖啡吗", "咖啡", True),
        ("我喝茶。你喝咖啡吗", "喝茶", False),
    ],
)
def test_terms_that_stand_only_in_questions_are_marked(text, word, asked):
    assert bool(unpacked(text)[1][terms.of_text(word)[-1]] & packing.ASKED) == asked


@pytest.mark.parametrize(
    ("text", "traits"),
    [
        ("It broke yesterday.", packing.TIME),
        ("上周坏了", packing.TIME),
        ("She moved to Lisbon.", packing.NAME),
        ("Thanks, Anna!", 0),
        ("It holds 40 seats.", packing.NUMBER),
        ("", 0),
    ],
)
def test_traits(text, traits):
    assert unpacked(text)[0] == traits


def test_a_frequency_does_not_spill_into_the_question_mark():
    assert list(unpacked("spam " * 100)[1].values()) == [packing.MAX_FREQUENCY]


def test_only_code_counts_as_an_identifier():
    assert not terms.identifiers("a well-known sign-in page, e.g. ours in 2024")
    assert len(terms.identifiers("C# --force max_rows userId HBL-655 main.py")) == 6
