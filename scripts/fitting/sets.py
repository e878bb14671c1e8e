"""The evaluation sets, and variants that stand for other shapes of real memory. Each query lies in one fold."""

import random
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from memoryd.keywords import terms
from scripts.benchmarks import rig

FOLDS = 5

Item = dict[str, Any]


class Collection(NamedTuple):
    """One partition. A query's `row` is where it is reported, and `weight` how much it counts in the fit."""

    memories: list[Item]
    queries: list[Item]


def everything() -> Iterator[Collection]:
    """A conversation lies in one fold with all of its variants, and so does a query of the other sets."""
    passages, developer = rig.recall_set("cmrc"), rig.recall_set("developer")
    # Questions on one passage follow each other, so blocks keep them together.
    count = len(passages["queries"])
    questions = [query | {"fold": at * FOLDS // count} for at, query in enumerate(passages["queries"])]
    tasks = [query | {"fold": at % FOLDS} for at, query in enumerate(developer["queries"])]
    yield Collection(passages["memories"], _marked(questions, "cmrc", 1))
    yield Collection(developer["memories"], _marked(tasks, "developer", 2))
    yield Collection(_in_sessions(developer["memories"]), _marked(tasks, "developer, in random sessions", 2))
    for fold in range(FOLDS):
        conversation = rig.recall_set(f"locomo-{fold + 1}")
        turns, queries = conversation["memories"], [query | {"fold": fold} for query in conversation["queries"]]
        yield Collection(turns, _marked(queries, "locomo", 1))
        pieces, asked = _in_pieces(turns, queries)
        yield Collection(pieces, _marked(asked, "locomo, a message per sentence", 0.5))
        own_tasks = [query for query in tasks if query["fold"] == fold]
        yield Collection(
            turns + developer["memories"],
            _marked(queries, "locomo, beside developer", 0.25) + _marked(own_tasks, "developer, beside locomo", 1),
        )


def _marked(queries: list[Item], row: str, weight: float) -> list[Item]:
    return [query | {"row": row, "weight": weight} for query in queries if query["relevant"]]


def _in_sessions(memories: list[Item]) -> list[Item]:
    """Unrelated facts side by side, as a coding session leaves them, among others that have no session."""
    chance = random.Random(1)
    shuffled = chance.sample(memories, len(memories))
    return [each | {"sessionId": f"s{chance.randrange(12)}"} if chance.random() < 0.6 else each for each in shuffled]


def _in_pieces(turns: list[Item], queries: list[Item]) -> tuple[list[Item], list[Item]]:
    """Each sentence as a message, as people type in a chat. Of a relevant turn, the longest sentence is taken to be
    relevant, and the one that shares most terms with the query."""
    pieces = {
        turn["id"]: [
            turn | {"id": f"{turn['id']}.{at}", "content": f"{turn['speaker']}: {sentence.rstrip('.')}"}
            for at, sentence in enumerate(re.split(r"(?<=[.!?])\s+", turn["content"].partition(": ")[2].strip()))
        ]
        for turn in turns
    }
    asked = []
    for query in queries:
        wanted, relevant = terms.weigh(query["query"]).keys(), set()
        for id in filter(pieces.__contains__, query["relevant"]):
            longest_first = sorted(pieces[id], key=lambda piece: -len(piece["content"]))
            closest = max(longest_first, key=lambda piece: len(wanted & terms.of_text(piece["content"])))
            relevant |= {longest_first[0]["id"], closest["id"]}
        asked.append(query | {"relevant": sorted(relevant)})
    return [piece for each in pieces.values() for piece in each], asked
