"""Gathers the candidates for a prompt, and fits the best of them into a budget."""

from collections.abc import Callable, Iterable
from itertools import filterfalse

from memoryd.context import brief, fence, relevance
from memoryd.context.notes import Note
from memoryd.context.small_talk import is_small_talk
from memoryd.core import Core
from memoryd.memories import reading
from memoryd.memories.accesses import Accesses
from memoryd.protocol.context import DEFAULT_TOKENS, Context
from memoryd.scopes.callers import Caller
from memoryd.scopes.places import Place
from memoryd.search.index import Filter
from memoryd.store.listing import Selection
from memoryd.tokens import clip_to_tokens, estimate_tokens
from memoryd.workspaces import locating

_HITS = 30
_SHORTEST_CLIP = 24
_MOST_CHARACTERS_A_TOKEN = 4


def recall(
    core: Core,
    caller: Caller,
    place: Place,
    query: str,
    max_tokens: int = DEFAULT_TOKENS,
    *,
    is_known: Callable[[Note], bool] = lambda _: False,
) -> Context:
    """The context for a query, or the opening brief for an empty one. It blocks: call it outside any transaction."""
    text, given = present(core, filterfalse(is_known, candidates(core, caller, place, query)), max_tokens)
    return Context(text=text, ids=[note.id for note in given if note.id])


def candidates(core: Core, caller: Caller, place: Place, query: str) -> list[Note]:
    """What is relevant, best first. With no project or session that is global memories only."""
    selection = Selection(place.projects, place.session, None if place.projects or place.session else "global")
    if not query.strip():
        return brief.notes(core, caller, place, selection)
    if is_small_talk(query):
        return []
    wanted = Filter(selection, None, None, place.worktree, locating.reach_of(core, caller))
    hits = reading.hits(core, query, {place.partition: wanted}, _HITS).hits
    with core.engine.indexes.open(place.partition) as (db, index):
        searched = int(index.select(db, wanted).sum())
    return [Note.of(hits[at].stored) for at in relevance.relevant([hit.match for hit in hits], query, searched)]


def present(core: Core, notes: Iterable[Note], max_tokens: int) -> tuple[str, list[Note]]:
    """The block, and the notes that fit into it, which count as accessed. No text comes twice."""
    left = max_tokens - estimate_tokens(fence.enclose([]))
    distinct: dict[tuple[str, str], Note] = {}
    for note in notes:
        distinct.setdefault((note.frame, note.content), note)
    # One long text must not crowd out all the others, and only the best is ever cut down to the room that is left.
    share = left - 1 if len(distinct) == 1 else min(left - 1, max_tokens // 2)
    given, lines = [], []
    for note in distinct.values() if share >= 1 else ():
        limit = max(share, min(left - 1, _SHORTEST_CLIP))
        line = note._replace(text=note.text[: 2 * _MOST_CHARACTERS_A_TOKEN * limit]).as_item()
        clipped = clip_to_tokens(line, limit)
        cost = estimate_tokens(clipped + "\n")
        if cost <= left and (clipped == line or limit >= _SHORTEST_CLIP):
            given.append(note)
            lines.append(clipped)
            left -= cost
    core.part(Accesses).count([note.stored for note in given if note.stored])
    return fence.enclose(lines) if lines else "", given
