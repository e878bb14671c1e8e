"""Splits long text into chunks that are each small enough for one vector to stand for all of it.

Sizes are UTF-8 bytes, which follow token counts closely in both English and Chinese and cost nothing to take.
"""

import re
from collections.abc import Iterator

WHOLE_BYTES = 480
CHUNK_BYTES = 240

# The places to cut after, best first: the end of a sentence or line, the end of a clause, a space.
_BREAKS = (
    re.compile(r"""[.!?]["'”’)\]]*\s+|[。！？]+[”’」』）]*\s*|\n\s*"""),
    re.compile(r"[,;:]\s+|[，；：、]"),
    re.compile(r"\s+"),
)


def split(text: str) -> list[str]:
    """Return at least one chunk. Together they hold all of the text but the white space between them."""
    if _size(text) <= WHOLE_BYTES:
        return [text]
    chunks, filled = [""], 0
    for piece in _pieces(text, 0):
        size = _size(piece)
        if filled + size > CHUNK_BYTES:
            chunks.append("")
            filled = 0
        chunks[-1] += piece
        filled += size
    return [chunk.strip() for chunk in chunks if chunk.strip()] or [""]


def _pieces(text: str, depth: int) -> Iterator[str]:
    """Yield pieces that each fit a chunk, cut at the best kind of break that is enough."""
    if _size(text) <= CHUNK_BYTES:
        yield text
    elif depth == len(_BREAKS):
        yield from (text[start : start + 16] for start in range(0, len(text), 16))
    else:
        start = 0
        for match in _BREAKS[depth].finditer(text):
            yield from _pieces(text[start : match.end()], depth + 1)
            start = match.end()
        yield from _pieces(text[start:], depth + 1)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
