"""Turns a message into candidate memories: rules rule out, the classifier judges, and the context adjusts."""

import math
import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, cast

from wcwidth import width, wrap

from memoryd.capture.dialog.classifier import KINDS, Role, Verdict, classifier
from memoryd.capture.dialog.patterns import matching, occurs
from memoryd.capture.dialog.statements import Sentence, Statement, size, statements, without_filler

if TYPE_CHECKING:
    from memoryd.embedding.model import Model

Preset = Literal["coding", "writing"]
Topic = Literal["style", "audience", "length", "format"]
Category = Literal["preference", "constraint", "decision", "fact", "error_resolved", "task_completed"] | Topic

_LOWEST_CONFIDENCE = 0.2
_HIGHEST_CONFIDENCE = 0.99
_FEWEST_WORDS = 2.3
_TITLE_COLUMNS = 60

# Embedding is nearly all of the cost, so it is spent on a few sentences, and not on those that the words rule out.
_MOST_EMBEDDED = 4
_EMBEDDED_CHARACTERS = 240
_HOPELESS = -4.0

# Adjustments, in log odds.
_DETAIL_OF_A_REQUEST = -2.5
_NOT_ASSERTED = -3.0
_MEANT_TO_LAST = 2.0
_WRITING_BRIEF = 2.5

# Beside a request, a sentence is taken for one of its details unless these cues tie it to something that lasts.
_ANCHORS = frozenset(
    {"henceforth", "standing", "liking", "habit", "authority", "decided", "ours", "remember", "mine", "delivered"}
)
_ANCHOR_PAIRS = (("cause", "outcome"), *((cue, "infrastructure") for cue in ("located", "forbid", "must", "schedule")))
_DISOWNING = frozenset({"hypothetical", "reported", "narrative"})
_PASSING = frozenset({"temporary", "deictic", "request", "hypothetical", "hedge", "reported", "narrative"})
_CLAUSE_END = re.compile(r"[，；。]|[,;.] ")


@dataclass(frozen=True)
class Candidate:
    content: str
    title: str
    category: Category
    confidence: float
    # Whether it is a preference that says it holds in every project.
    everywhere: bool


@dataclass(frozen=True)
class _Reading:
    """A statement, the part of it that speaks most for keeping it, and the verdict on that part."""

    statement: Statement
    judged: Sentence
    verdict: Verdict
    adjustment: float

    @property
    def log_odds(self) -> float:
        return self.verdict.log_odds + self.adjustment


def extract(text: str, role: Role, preset: Preset, model: Model | None) -> list[Candidate]:
    """What the message says that will still matter later, in the order said, from a confidence of 0.2 up.

    The embedding model is consulted only if it is the one that the weights were trained with.
    """
    found = statements(text)
    asking = role == "user" and any(_asks(each) for each in found)
    if role == "assistant":
        assents = occurs("structure", "assent", text.lstrip()[:40])
        found = [each for each in found if not _says_back(each, assents=assents)]
    readings = [_read(each, role, preset, in_request=asking) for each in found if _is_eligible(each)]
    if model is not None and model.name == classifier().model_name:
        readings = _reconsidered(readings, role, model)
    candidates = (_candidate(reading, preset) for reading in readings)
    return list({each.content: each for each in candidates if each.confidence >= _LOWEST_CONFIDENCE}.values())


def _asks(statement: Statement) -> bool:
    return statement.opening.is_question or "request" in statement.opening.cues


def _says_back(statement: Statement, *, assents: bool) -> bool:
    """A second copy of the user's rule would stay when the user changes the first."""
    cues, promises = statement.whole.cues, occurs("structure", "promise", statement.whole.text)
    if cues & {"delivered", "cause"}:
        return False
    return (promises and bool(cues & {"henceforth", "always"})) or (assents and (promises or "henceforth" in cues))


def _is_eligible(statement: Statement) -> bool:
    whole = statement.whole
    if occurs("structure", "recollection", without_filler(whole.text)):
        return False
    complete = statement.can_last and not statement.body.text.endswith((":", "："))
    is_asked = whole.is_question or statement.body.is_question or "?" in statement.lead_in.replace("？", "?")
    return complete and not is_asked and size(without_filler(whole.own_words)) >= _FEWEST_WORDS


def _read(statement: Statement, role: Role, preset: Preset, *, in_request: bool) -> _Reading:
    parts = [statement.whole]
    if not statement.whole.cues & {"unfinished", "hypothetical"}:
        # The classifier was trained on bare sentences, so a lead-in is judged only if the sentence needs it.
        stands_alone = classifier().by_words(statement.body, role).log_odds > 0
        parts = list(dict.fromkeys([statement.body, statement.opening, *([] if stands_alone else parts)]))
    verdict, judged = max(((classifier().by_words(part, role), part) for part in parts), key=lambda v: v[0].log_odds)
    # A lead-in hides the cues that only match at the start, and its "below" points at the list, not at a passage.
    sentence = replace(statement.body, cues=statement.whole.cues - {"deictic"} | statement.body.cues)
    in_request = in_request or (role == "user" and occurs("cues", "request", statement.lead_in))
    return _Reading(statement, judged, verdict, _adjustment(sentence, role, preset, in_request=in_request))


def _adjustment(sentence: Sentence, role: Role, preset: Preset, *, in_request: bool) -> float:
    cues = sentence.cues
    adjustment = 0.0
    if in_request and not cues & _ANCHORS and not any(cues.issuperset(pair) for pair in _ANCHOR_PAIRS):
        adjustment += _DETAIL_OF_A_REQUEST
    if cues & _DISOWNING and not cues & {"henceforth", "liking"}:
        adjustment += _NOT_ASSERTED
    if role == "user" and _is_meant_to_last(sentence):
        adjustment += _MEANT_TO_LAST
    if role == "user" and "henceforth" in cues and _addresses(sentence):
        adjustment += _MEANT_TO_LAST
    if preset == "writing" and role == "user" and _is_writing_brief(sentence):
        adjustment += _WRITING_BRIEF
    return adjustment


def _is_meant_to_last(sentence: Sentence) -> bool:
    if sentence.cues & (_DISOWNING | {"hedge", "temporary"}):
        return False
    is_general = not sentence.cues & {"deictic", "identifier", "conditional"}
    commands = occurs("structure", "commandment", without_filler(sentence.own_words))
    return bool(sentence.cues & {"henceforth", "remember"}) or (commands and is_general)


def _addresses(sentence: Sentence) -> bool:
    """Whether it only says how to speak to its author."""
    return occurs("reach", "address", without_filler(sentence.own_words))


def _is_writing_brief(sentence: Sentence) -> bool:
    """In a writing project, a wish about tone or length holds for the whole work unless it points at one passage."""
    return bool(matching("topics", sentence.own_words)) and not sentence.cues & _PASSING


def _reconsidered(readings: list[_Reading], role: Role, model: Model) -> list[_Reading]:
    hopeful = [index for index, reading in enumerate(readings) if reading.log_odds > _HOPELESS]
    revised = list(readings)
    for index in sorted(hopeful, key=lambda index: -readings[index].log_odds)[:_MOST_EMBEDDED]:
        judged = readings[index].judged
        vector = model.embed_query(embedded_text(judged))
        revised[index] = replace(readings[index], verdict=classifier().by_meaning(judged, role, vector))
    return revised


def embedded_text(sentence: Sentence) -> str:
    return sentence.own_words[:_EMBEDDED_CHARACTERS]


def _candidate(reading: _Reading, preset: Preset) -> Candidate:
    sentence = reading.statement.whole
    kind = KINDS[reading.verdict.kind]
    if _addresses(sentence):
        kind = "preference"
    topics = []
    if preset == "writing" and kind in ("preference", "constraint", "fact"):
        topics = matching("topics", sentence.own_words)
    category = cast("Category", topics[0] if topics else kind)
    content = without_filler(sentence.text)
    confidence = min(_HIGHEST_CONFIDENCE, 0.5 + math.tanh(reading.log_odds / 2) / 2)
    everywhere = kind in ("preference", "constraint") and _holds_everywhere(sentence)
    return Candidate(content, _title(content), category, round(confidence, 2), everywhere)


def _holds_everywhere(sentence: Sentence) -> bool:
    """When in doubt it does not: a rule that wrongly stays in its project does no harm in the others."""
    reach = matching("reach", without_filler(sentence.own_words))
    is_general = ("general" in reach and "product" not in reach) or "address" in reach
    return ("everywhere" in reach or is_general) and "local" not in reach


def _title(content: str) -> str:
    """The whole content if it is short, else its opening clauses, else its opening words."""
    text = content.rstrip(".。!！")
    if width(text) <= _TITLE_COLUMNS:
        return text
    opening = wrap(text, _TITLE_COLUMNS - 1)[0]
    clauses = opening[: max((end.start() for end in _CLAUSE_END.finditer(opening)), default=0)]
    return clauses if width(clauses) >= _TITLE_COLUMNS // 2 else f"{opening}…"
