"""Recognises a prompt that only steers the conversation, such as "ok, go on". Such words match memories by chance."""

import re
from functools import cache
from importlib import resources

_LONGEST = 80


def is_small_talk(query: str) -> bool:
    return len(query) <= _LONGEST and not _filler().sub("", query.casefold().replace("’", "'"))


@cache
def _filler() -> re.Pattern[str]:
    def listed(language: str) -> str:
        words = (resources.files(__package__) / f"small-talk-{language}.txt").read_text(encoding="utf-8").split()
        return "|".join(sorted(words, key=len, reverse=True))

    return re.compile(rf"(?<![a-z0-9_./-])(?:{listed('en')})(?![a-z0-9_+#-]|[./]\w)|{listed('zh')}|\W")
