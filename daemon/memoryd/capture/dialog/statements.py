"""Cuts prose into statements: sentences, each with the ones after it that cannot stand alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from memoryd.capture.dialog.patterns import HAN, matching, occurs, patterns
from memoryd.capture.dialog.prose import prose_lines

_SENTENCES_AT_EACH_END = 30
_LONGEST_STATEMENT = 400
_SHORTEST_CLAUSE = 4
_LONGEST_TERM = 3

_ENCLOSED = re.compile(
    r"""`[^`]{1,200}+`|"[^"]{1,400}+"|“[^“”]{1,400}+”|「[^「」]{1,400}+」|『[^『』]{1,400}+』|《[^《》]{1,60}+》"""
    r"|(?<!\w)['‘](?:[^'‘’]|(?<=\w)['’](?=\w)){1,400}+['’](?!\w)"
)
_SENTENCE_END = re.compile(
    rf"[。！？]{{1,5}}|(?<!\be\.g|\bi\.e)(?<!\bvs|\bmr|\bdr)[.!?]{{1,5}}(?= |$)|[!?](?=[{HAN}])", re.I
)
_TOKEN = re.compile(rf"[{HAN}]|[^\W{HAN}]{{1,40}}(?:'[a-z]{{1,2}})?")
_HAN = re.compile(f"[{HAN}]")


@dataclass(frozen=True)
class Sentence:
    text: str
    # What is judged: the text without the words that it merely quotes.
    own_words: str
    cues: frozenset[str]

    @property
    def is_question(self) -> bool:
        """Whether it asks something. "Could you answer in German from now on?" does not."""
        asks = "question" in self.cues or self.text.endswith(("?", "？"))
        return asks and not {"polite", "henceforth"} <= self.cues


@dataclass(frozen=True)
class Statement:
    opening: Sentence
    whole: Sentence


def statements(text: str) -> list[Statement]:
    """The statements of a message, in order, without those that the author takes back."""
    pieces = [(number, piece) for number, line in enumerate(prose_lines(text)) for piece in _sentences(line)]
    if len(pieces) > 2 * _SENTENCES_AT_EACH_END:
        del pieces[_SENTENCES_AT_EACH_END:-_SENTENCES_AT_EACH_END]
    found: list[Statement] = []
    last_line = -1
    for line, piece in pieces:
        current = sentence(piece)
        same_line, last_line = line == last_line and bool(found), line
        if occurs("structure", "retraction", current.own_words):
            if same_line and size(piece) <= _SHORTEST_CLAUSE:
                found.pop()
        elif same_line and _continues(found[-1].whole, current):
            before = found[-1].whole.text
            space = "" if before[-1] in "。！" else " "
            found[-1] = Statement(found[-1].opening, sentence(f"{before}{space}{piece}"))
        else:
            found.append(Statement(current, current))
    return found


def sentence(text: str) -> Sentence:
    own_words = _ENCLOSED.sub(_placeholder, text).replace("’", "'").strip().rstrip(".。!！")
    cues = {*matching("cues", without_filler(own_words))}
    if occurs("cues", "remember", own_words):
        cues.add("remember")
    return Sentence(text, own_words, frozenset(cues))


def without_filler(text: str) -> str:
    """The text without an opening "ok so" or "by the way"."""
    while (filler := patterns("structure")["filler"].match(text)) and text[filler.end() :][:1] not in "-'’/":
        text = text[filler.end() :].lstrip(" ,，:：.!！-—")
    return text


def tokens(text: str) -> list[str]:
    """Words, and single Chinese characters."""
    return [token.replace("'", "") for token in _TOKEN.findall(text.lower())]


def size(text: str) -> float:
    """About how many words the text has."""
    return len(tokens(text)) - len(_HAN.findall(text)) * 0.4


def _sentences(line: str) -> Iterator[str]:
    hidden = _ENCLOSED.sub(lambda match: "_" * len(match[0]), line)
    ends = [0, *(match.end() for match in _SENTENCE_END.finditer(hidden)), len(line)]
    for start, end in pairwise(ends):
        if end - start > _LONGEST_STATEMENT:
            continue
        for turn in patterns("structure")["clause_break"].finditer(hidden, start, end):
            if size(line[start : turn.start()]) >= _SHORTEST_CLAUSE:
                yield line[start : turn.start()].strip(" ,，;；")
                start = turn.start()
        if piece := line[start:end].strip():
            yield piece


def _continues(before: Sentence, after: Sentence) -> bool:
    if before.is_question or after.is_question or len(before.text) + len(after.text) > _LONGEST_STATEMENT:
        return False
    if "request" in after.cues or occurs("structure", "aside", after.text):
        return False
    if "request" in before.cues and after.cues & {"henceforth", "standing", "ours", "liking"}:
        return False
    explains = bool(before.cues & {"trouble", "cause"} and after.cues & {"outcome", "cause"})
    insists = size(after.text) <= _LONGEST_TERM and bool(after.cues & {"standing", "always", "henceforth", "decided"})
    return explains or insists or occurs("structure", "follows", after.text)


def _placeholder(enclosed: re.Match[str]) -> str:
    text = enclosed[0]
    if text[0] == "`":
        return "xcode"
    return text if text[0] == "《" else "xterm" if size(text) <= _LONGEST_TERM else "xquote"
