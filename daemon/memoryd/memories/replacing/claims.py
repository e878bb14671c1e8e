"""Reads a statement as a claim: what it is about, what it says of that, and what it turns away from."""

import re
import unicodedata
from dataclasses import dataclass

from memoryd.memories.replacing.vocabulary import vocabulary

_CUES = ("change", "recent", "additive", "unsure", "many")
_UNTELLING = ("change", "recent", "additive", "negation", "verb", "filler")
_NUMBER = re.compile(
    r"(?<![a-z\d#])(?<![a-z]-)\d+(?:[.,:]\d+)*(?:st|nd|rd|th|[ap]m)?|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve)\b"
    r"|(?<![周期统唯第])[一二两三四五六七八九十百千万]+(?![律些般起直定])"
)
# In "the thief is the butler" the subject is the subject, unlike in "Ines is the lead".
_DESCRIBED = re.compile(r"(?:the|our|my|an?) .* is \w+$")
_SPACE_BY_CHINESE = re.compile(r"(?<=[^ -~]) +| +(?=[^ -~])")


@dataclass(frozen=True)
class Claim:
    """Words are stems or Chinese characters. `values` holds, by kind, the choices and numbers outside the subject,
    and `words` all but those and the `rejected` ones."""

    subject: frozenset[str]
    words: frozenset[str]
    values: dict[str, frozenset[str]]
    rejected: frozenset[str]
    verbs: frozenset[str]
    telling_verbs: frozenset[str]
    cues: frozenset[str]
    is_negative: bool

    @property
    def said(self) -> frozenset[str]:
        """All that it affirms."""
        return self.words.union(*self.values.values())


def read(text: str) -> Claim:
    known = vocabulary()
    plain = unicodedata.normalize("NFKC", text).lower().replace("’", "'").replace("`", "").replace("。", ";")
    plain = _SPACE_BY_CHINESE.sub("", " ".join(plain.replace("i'm", "i am").replace("we're", "we are").split()))
    plain = plain.replace(". ", "; ")
    cues = {cue for cue in _CUES if known.patterns[cue].search(plain.rstrip(".;!"))} | (
        {"unsure"} if "?" in plain else set()
    )
    plain = _without_reasons(plain).rstrip(" .,;!?")
    rejected: set[str] = set()
    for pattern in known.rejections:
        if found := pattern.search(plain):
            rejected |= _telling(found[1])
            plain = f"{plain[: found.start()]} {plain[found.end() :]}".strip(" ,;")
    subject, rest = _split(plain)
    values, rest = _take_values(rest)
    verbs = known.patterns["verb"].findall(plain)
    return Claim(
        subject=frozenset(_telling(subject)),
        words=frozenset(_telling(f"{subject} ; {rest}")),
        values=values,
        rejected=frozenset(rejected),
        verbs=frozenset(known.words(" ".join(verbs))),
        telling_verbs=frozenset(known.words(known.patterns["plain_verb"].sub(" ", " ".join(verbs)))),
        cues=frozenset(cues),
        is_negative=known.patterns["negation"].search(plain) is not None,
    )


def _without_reasons(text: str) -> str:
    """A reason ends with its sentence, since the next one may narrow the claim."""
    return ";".join(vocabulary().patterns["reason"].split(sentence)[0] for sentence in text.split(";"))


def _split(text: str) -> tuple[str, str]:
    """The subject with all that narrows it, and the rest."""
    known = vocabulary()
    text = " ".join(known.patterns["aside"].sub("", text).split()).strip(" ,:")
    role = known.patterns["role"].search(text)
    if role and _telling(text[: role.start()]) and not _DESCRIBED.match(text[: role.end()]):
        return text[role.end() :], text[: role.start()]
    ends = (known.patterns[key].search(text) for key in ("verb", "change", "negation"))
    end = min((found.start() for found in ends if found), default=None)
    if end is None:
        # Chinese needs no verb before a number: 会员每月 25 元.
        value = None if text.isascii() else _NUMBER.search(text, 1) or known.choice.search(text, 1)
        end = value.start() if value else 0
    topics = known.topics if _telling(text[:end]) else known.topics + known.objects
    spans = [(0, end)] + [found.span(1) for pattern in topics for found in pattern.finditer(text)]
    rest = text
    for start, stop in spans:
        rest = rest[:start] + " " * (stop - start) + rest[stop:]
    return " ; ".join(text[start:stop] for start, stop in spans), rest


def _take_values(text: str) -> tuple[dict[str, frozenset[str]], str]:
    known = vocabulary()
    values: dict[str, frozenset[str]] = {}
    for name in known.choice.findall(text):
        for kind, member in known.choices[name].items():
            values[kind] = values.get(kind, frozenset()) | {member}
    text = known.choice.sub(" ", text)
    if numbers := _NUMBER.findall(text):
        values["number"] = frozenset(numbers)
    return values, _NUMBER.sub(" ", text)


def _telling(text: str) -> set[str]:
    """The words that carry meaning, with each choice under its first name."""
    known = vocabulary()
    words = {member for name in known.choice.findall(text) for member in known.choices[name].values()}
    text = known.choice.sub(" ", text)
    for key in _UNTELLING:
        text = known.patterns[key].sub(" ", text)
    return words | known.words(text)
