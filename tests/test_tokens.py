import pytest

from memoryd.tokens import clip_to_tokens, estimate_tokens


@pytest.mark.parametrize(
    ("text", "least", "most"),
    [
        ("", 0, 0),
        ("Keep the sentences short and plain.", 7, 10),
        ("用户希望句子简短", 8, 12),
        ("9f3a1c07e2b8" * 4, 28, 48),
    ],
)
def test_estimates(text, least, most):
    assert least <= estimate_tokens(text) <= most


@pytest.mark.parametrize("text", ["word " * 100, "句子" * 100])
def test_clipping_fills_the_budget(text):
    assert 18 <= estimate_tokens(clip_to_tokens(text, 20)) <= 20
    assert clip_to_tokens(text, 1000) == text
    assert clip_to_tokens(text, 0) == ""
