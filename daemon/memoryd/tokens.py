"""An estimate of what a text costs in a prompt, without knowing which model will read it."""

import math
import re

# Each match is about one token. Short pieces keep hashes, numbers and identifiers from being undercounted.
_ASCII_PIECE = re.compile(r"[A-Z]?[a-z]{1,7}|[A-Z]{1,2}|[0-9]{1,2}|[!-/:-@\[-`{-~]{1,2}|[ \t]{2,8}|[\x00-\x1f\x7f]")
_RATES = (
    (re.compile("[\x80-\u07ff]+"), 0.7),  # Accented Latin, Greek, Cyrillic, Hebrew and Arabic.
    (re.compile("[\u0800-\uffff]+"), 1.25),  # Chinese, Japanese, Korean, Indic scripts and symbols.
    (re.compile("[\U00010000-\U0010ffff]+"), 3.0),  # Emoji and rare ideographs.
)


def estimate_tokens(text: str) -> int:
    """Errs on the high side. The estimates of a text's lines, with their line ends, add up to at least its own."""
    pieces = max(_ASCII_PIECE.subn("", text)[1], len(text.encode("ascii", "ignore")) / 4)
    return math.ceil(pieces + sum(rate * sum(map(len, script.findall(text))) for script, rate in _RATES))


def clip_to_tokens(text: str, budget: int) -> str:
    """The text if it fits the budget, or else as much of its start as fits with an ellipsis."""
    # No byte counts for more than one token.
    if len(text) <= 4 * budget and (len(text.encode(errors="replace")) <= budget or estimate_tokens(text) <= budget):
        return text
    fits, too_long = 0, min(len(text), 4 * budget)
    while too_long - fits > 1:
        middle = (fits + too_long) // 2
        if estimate_tokens(text[:middle] + "…") <= budget:
            fits = middle
        else:
            too_long = middle
    return text[:fits] + "…" if fits else ""
