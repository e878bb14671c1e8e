"""Edits of JSON with comments leave every other character alone."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memoryd.integration import jsonc

TEXTS = [
    "{}",
    '{"a": 1}',
    '{"a":{"x":[1,2]}}\n',
    '{\n\t"a": "// no comment, }" // the last\n}\n',
    '// top\n{\n    /* why */\n    "a": [1,], // trailing\n}\n',
    "{\n  // only a comment\n}\n",
    '{\n  "a": 1 /* long\n  one */\n  // after\n}',
]
VALUES = st.recursive(
    st.integers() | st.text(), lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=5
)


@pytest.mark.parametrize("text", TEXTS)
def test_removing_undoes_putting(text):
    edited = jsonc.put(text, ["hooks", "Stop", 0], {"command": 'say "é"'})
    assert jsonc.load(edited) == jsonc.load(text) | {"hooks": {"Stop": [{"command": 'say "é"'}]}}
    assert jsonc.remove(edited, ["hooks", "Stop", 0]) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"b": 1, "a": 2}', '{ "a": 2}'),
        ('{\n  // mine\n  "b": 1, "a": 2\n}', '{\n  // mine\n   "a": 2\n}'),
        ('{\n  "a": 2, // mine\n  "b": 1}', '{\n  "a": 2 // mine\n  }'),
    ],
)
def test_removing_keeps_the_neighbours(text, expected):
    assert jsonc.remove(text, ["b"]) == expected


@given(st.dictionaries(st.text(max_size=3), VALUES, max_size=4), VALUES, st.sampled_from([None, 0, 2, "\t"]))
def test_plain_json_stays_plain(document, value, indent):
    text = json.dumps(document, indent=indent)
    assert json.loads(jsonc.put(text, ["name"], value)) == document | {"name": value}
    for key in document:
        assert json.loads(jsonc.remove(text, [key])) == {name: document[name] for name in document if name != key}


@pytest.mark.parametrize("text", ["{", '{"a" 1}', '{"a": 1 "b": 2}', "{} {}", "{a: 1}", "[,]", "{} /* open"])
def test_broken_text_is_refused(text):
    with pytest.raises(ValueError, match="line 1"):
        jsonc.load(text)
