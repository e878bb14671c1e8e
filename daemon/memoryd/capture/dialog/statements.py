"""Cuts prose into statements: sentences, each with the ones after it that cannot stand alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from memoryd.capture.dialog.lead_ins import Piece, pieces
from memoryd.capture.dialog.patterns import HAN, HAN_CHARACTER, matching, occurs, patterns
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
    """`body` is the opening sentence and those that go on with it. `limits` are later words such as "Only in CI."."""

    lead_in: str
    opening: Sentence
    body: Sentence
    limits: str = ""

    @cached_property
    def whole(self) -> Sentence:
        text = self.lead_in + _joined(self.body.text, self.limits)
        return self.body if text == self.body.text else sentence(text)

    @property
    def can_last(self) -> bool:
        """Whether it can be kept with all that limits it, and is not limited to the task at hand."""
        is_passing = any(occurs("structure", "passing", part) for part in (self.lead_in, self.limits))
        is_passing = is_passing or occurs("structure", "expiring", without_filler(self.body.own_words))
        is_settled = bool(self.whole.cues & {"decided", "delivered", "cause"})
        return (is_settled or not is_passing) and len(self.whole.text) <= _LONGEST_STATEMENT


def statements(text: str) -> list[Statement]:
    """The statements of a message, in order, without those that the author takes back."""
    said = list(pieces(prose_lines(text), _sentences))
    if len(said) > 2 * _SENTENCES_AT_EACH_END:
        del said[_SENTENCES_AT_EACH_END:-_SENTENCES_AT_EACH_END]
    found: dict[Piece, Statement] = {}
    for piece in said:
        current = sentence(piece.text)
        last = next(reversed(found), piece)
        same_line = bool(found) and last.line == piece.line
        if occurs("structure", "retraction", current.own_words):
            if same_line and size(piece.text) <= _SHORTEST_CLAUSE:
                del found[last]
        elif found and _narrows(current) and (same_line or not piece.is_item):
            # After a list, it limits every item.
            for each in [last] if same_line else [each for each in found if each.block == last.block]:
                found[each] = replace(found[each], limits=_joined(found[each].limits, piece.text))
        elif same_line and not found[last].limits and _continues(found[last].body, current):
            found[last] = replace(found[last], body=sentence(_joined(found[last].body.text, piece.text)))
        else:
            lead_in = piece.lead_in
            if found and last.block == piece.block and not piece.is_item and _is_about(found[last].body, current):
                lead_in = lead_in or _joined(found[last].body.text, piece.text).removesuffix(piece.text)
            found[piece] = Statement(lead_in[: _LONGEST_STATEMENT + 1], current, current)
    return list(found.values())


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
    return len(tokens(text)) - len(HAN_CHARACTER.findall(text)) * 0.4


def _sentences(line: str) -> Iterator[str]:
    hidden = _ENCLOSED.sub(lambda match: "_" * len(match[0]), line)
    ends = [0, *(match.end() for match in _SENTENCE_END.finditer(hidden)), len(line)]
    for start, end in pairwise(ends):
        if end - start > _LONGEST_STATEMENT:
            # It is too long to keep, and so is whatever it leads in.
            if line[start:end].endswith((":", "：")):
                yield line[start:end].strip()
            continue
        for turn in patterns("structure")["clause_break"].finditer(hidden, start, end):
            clause = line[start : turn.start()].strip(" ,，;；")
            is_fronted = occurs("structure", "fronted", without_filler(clause))
            if size(clause) >= _SHORTEST_CLAUSE and (not is_fronted or occurs("structure", "digression", turn[0])):
                yield clause
                start = turn.start()
        if piece := line[start:end].strip():
            yield piece


def _is_about(before: Sentence, after: Sentence) -> bool:
    """Whether a change may concern only the part that was named just before it."""
    if before.is_question or "request" in before.cues or occurs("structure", "digression", after.text):
        return False
    names_part = occurs("structure", "part", before.own_words) and not occurs("structure", "part", after.own_words)
    return names_part and occurs("structure", "switch", after.own_words)


def _narrows(sentence: Sentence) -> bool:
    is_whole = sentence.is_question or sentence.text.endswith((":", "："))
    return not is_whole and occurs("structure", "narrows", sentence.own_words.lstrip("(（"))


def _joined(before: str, after: str) -> str:
    if not (before and after) or before[-1] in "。！":
        return before + after
    if before[-1] in ".!?)":
        return f"{before} {after}"
    return f"{before}。{after}" if HAN_CHARACTER.search(before) else f"{before}. {after}"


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
