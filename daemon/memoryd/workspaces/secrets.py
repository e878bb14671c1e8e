"""Keeps secrets out of what is written to a memory file, and out of what is taken from one."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from memoryd import redaction
from memoryd.core import Core
from memoryd.document.escaping import unescape

# A line that ends in a sign is not joined to the next, which may be another setting. Redaction judges that itself.
_MARKUP = re.compile(
    r"""(?mx) ^[ ]*+(?P<fence>```|~~~) (?s:.*?) (?:^[ ]*+(?P=fence)|\Z)
    | (?<=[^\s=:|]) (?P<wrap> [ \t]*+\r?\n[ \t>]*+ ) (?![-+*]\s|\d+[.)]\s|[\s#|]|```|~~~|\Z)
    | \\(?P<escaped>[_*]) | <br[ ]?/?> | &(?:lt|gt|amp|\#[0-9]{1,5});"""
)


class Redactor:
    """Redacts values unless the owner has turned that off, and counts the secrets."""

    def __init__(self, core: Core) -> None:
        self.count = 0
        self._is_on = core.config.capture.redact_secrets

    def __call__[T](self, value: T) -> T:
        if not self._is_on or value is None:
            return value
        clean, count = redaction.redact_json(value)
        self.count += count
        return clean

    def whole_file(self, text: str, *, keep_lines: bool = True) -> str:
        """With `keep_lines`, each line keeps its number. A file is redacted whole, since a key may span passages."""
        pieces, done = [], 0
        for start, end in sorted(_secrets(text)) if self._is_on else ():
            if start >= done:
                pieces += [text[done:start], redaction.MARK]
            if keep_lines:
                pieces.append("\n" * text.count("\n", max(start, done), end))
            done = max(done, end)
        return "".join(pieces) + text[done:]


def _secrets(text: str) -> Iterator[tuple[int, int]]:
    """Where the secrets lie, both as the file is written and as it reads, with lines unwrapped and escapes undone."""
    yield from (secret[:2] for secret in redaction.find(text))
    starts, shifts = [0], [0]

    def plain(match: re.Match[str]) -> str:
        if match["fence"]:
            return match[0]
        if match["wrap"]:
            is_chinese = min(text[match.start() - 1], text[match.end()]) >= "\u2e80"
            meaning = "" if is_chinese else " "
        else:
            meaning = match["escaped"] or unescape(match[0])
        shifts.append(shifts[-1] + len(match[0]) - len(meaning))
        starts.append(match.end() - shifts[-1])
        return meaning

    def written(offset: int) -> int:
        return offset + shifts[bisect_right(starts, offset) - 1]

    if (read := _MARKUP.sub(plain, text)) != text:
        yield from ((written(secret.start), written(secret.end)) for secret in redaction.find(read))
