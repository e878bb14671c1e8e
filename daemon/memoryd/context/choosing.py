"""Gathers the candidates for a prompt, and fits the best of them into a budget."""

from collections.abc import Callable, Iterable

from memoryd.context import fence, relevance
from memoryd.core import Core
from memoryd.memories.accesses import Accesses
from memoryd.protocol.context import DEFAULT_TOKENS, Context
from memoryd.scopes.callers import Caller
from memoryd.scopes.places import Place
from memoryd.search.index import Filter
from memoryd.store import standing
from memoryd.store.listing import Selection
from memoryd.store.memories import Stored, text_of
from memoryd.tokens import clip_to_tokens, estimate_tokens

_CANDIDATES = 30
_SHORTEST_CLIP = 24


def recall(
    core: Core,
    caller: Caller,
    place: Place,
    query: str,
    max_tokens: int = DEFAULT_TOKENS,
    *,
    is_known: Callable[[Stored], bool] = lambda _: False,
) -> Context:
    """The context for a query, or the opening brief for an empty one. It blocks: call it outside any transaction."""
    selection = Selection(place.projects, place.session, None if place.projects or place.session else "global")
    if query.strip():
        hits = core.engine.search(query, {place.partition: Filter(selection, None, None, place.worktree)}, _CANDIDATES)
        found = [hits.hits[at].stored for at in relevance.relevant([hit.match for hit in hits.hits])]
    else:
        with core.store.read() as db:
            found = standing.rules(db, place.partition, selection)
    chosen = _fit((stored for stored in found if not is_known(stored)), max_tokens)
    core.part(Accesses).count([stored for stored, _ in chosen])
    text = fence.enclose([line for _, line in chosen]) if chosen else ""
    return Context(text=text, ids=[stored.id for stored, _ in chosen])


def _fit(found: Iterable[Stored], max_tokens: int) -> list[tuple[Stored, str]]:
    left = max_tokens - estimate_tokens(fence.enclose([]))
    chosen = []
    for stored in found:
        line = f"- [{stored.record.created_at:%Y-%m-%d}] {fence.quote(text_of(stored.record))}"
        line = clip_to_tokens(line, max(_SHORTEST_CLIP, min(left - 1, max_tokens // 2)))
        if (cost := estimate_tokens(line + "\n")) <= left:
            chosen.append((stored, line))
            left -= cost
    return chosen
