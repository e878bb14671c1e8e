"""Changes of mind"""

from memoryd.dispatch.call import Call
from memoryd.dispatch.table import Mode, command
from memoryd.errors import NotFound
from memoryd.memories import reading, writing
from memoryd.memories.reconsidering import Reconsidering
from memoryd.protocol.capture import Pair, Pairs, PairsParams, Settled, SettleParams
from memoryd.store import memories, pairs
from memoryd.store.listing import Selection

PARTS = (Reconsidering,)


@command("agent_memory_pairs", Mode.FREE, action="memory.pairs")
def list_pairs(call: Call, params: PairsParams) -> Pairs:
    """List the pairs that await review, newest first. In each, the newer memory may replace the older; both are
    active, and a search puts the newer first."""
    core, place = call.core, call.place
    core.part(Reconsidering).catch_up(place.partition)
    with core.store.read() as db:
        awaiting = pairs.awaiting(db, place.partition, Selection(place.projects, place.session))
        shown = awaiting[: params.limit]
        found = memories.fetch(db, place.partition, (row for pair in shown for row in (pair.older, pair.newer)))
    memory = {row: reading.present(core, place.scope, stored) for row, stored in found.items()}
    listed = [Pair(older=memory[pair.older], newer=memory[pair.newer], likelihood=pair.likelihood) for pair in shown]
    return Pairs(pairs=listed, total=len(awaiting))


@command("agent_memory_settle_pair", Mode.WRITE, action="memory.settle_pair")
def settle_pair(call: Call, params: SettleParams) -> Settled:
    """Say which memory of a pair to `keep`. The other is superseded, and can be restored. With `both`, they rank on
    their own again, and are never paired anew."""
    older, newer = (writing.require(call.db, call.place, id) for id in (params.older, params.newer))
    if not pairs.is_open(call.db, older.row, newer.row):
        raise NotFound(f"no pair of {older.id} and the newer {newer.id} awaits review")
    if params.keep == "both":
        pairs.settle(call.db, older.row, newer.row)
        return Settled(superseded=None)
    kept, hidden = (newer, older) if params.keep == "newer" else (older, newer)
    pairs.remove(call.db, older.row, newer.row)
    writing.revise(call.db, call.place, hidden, state="superseded", superseded_by=kept.id)
    return Settled(superseded=hidden.id)
