"""Tells subscribers of changes. Each reads the version log at its own pace, so a slow one costs no memory."""

import asyncio
import hashlib
import itertools
from dataclasses import dataclass, field

import msgspec

from memoryd.core import Core, Part, Peer
from memoryd.errors import MemorydError, Storage
from memoryd.protocol.base import MAX_BATCH, Placed, check_count
from memoryd.protocol.memories import Changed, Subscribed, SubscribeParams
from memoryd.scopes import places
from memoryd.scopes.places import Place
from memoryd.store import memories, partitions, versions
from memoryd.store.database import Changes, Db
from memoryd.store.listing import Selection
from memoryd.store.versions import Event


@dataclass(eq=False)
class Subscription:
    """`place` is what `named` meant when it was last looked at, and `tick` how far its log has been told."""

    peer: Peer
    named: Placed
    place: Place
    tick: int
    wake: asyncio.Event = field(default_factory=asyncio.Event)


class Subscriptions(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._active: dict[Peer, dict[str, tuple[Subscription, asyncio.Task[None]]]] = {}
        core.store.on_commit.append(self._note)

    def prepare(self, peer: Peer, place: Place, params: SubscribeParams) -> tuple[Subscription, Subscribed]:
        """Work out where a subscription starts. It is silent until `begin`."""
        check_count("subscriptions", len(self._active.get(peer, ())) + 1, MAX_BATCH)
        with self.core.store.read() as db:
            epoch, tick = versions.clock(db, place.partition)
        since_epoch, _, since = (params.since or "").partition(":")
        resumes = since_epoch == epoch and since.isdecimal() and int(since) <= tick
        tick = int(since) if resumes else tick
        subscribed = Subscribed(
            subscription=id_of(params), clock=f"{epoch}:{tick}", fresh=not resumes, memory_scope=place.scope
        )
        return Subscription(peer, params, place, tick), subscribed

    def begin(self, subscription: Subscription) -> None:
        peer = subscription.peer
        if peer not in self._active:
            self._active[peer] = {}
            peer.on_close.append(lambda: [task.cancel() for _, task in self._active.pop(peer).values()])
        self.end(peer, subscription.named)
        self._active[peer][id_of(subscription.named)] = (subscription, self.core.spawn(self._follow(subscription)))

    def end(self, peer: Peer, named: Placed) -> None:
        if ended := self._active.get(peer, {}).pop(id_of(named), None):
            ended[1].cancel()

    def recheck(self, peer: Peer) -> None:
        """Have a connection's subscriptions look at their places again, since its caller changed."""
        for subscription, _ in self._active.get(peer, {}).values():
            subscription.wake.set()

    def _note(self, changes: Changes) -> None:
        if self._active and (changes.logged or changes.identities):
            self.core.loop.call_soon_threadsafe(self._wake, changes)

    def _wake(self, changes: Changes) -> None:
        for of_peer in self._active.values():
            for subscription, _ in of_peer.values():
                if changes.identities or subscription.place.partition in changes.logged:
                    subscription.wake.set()

    async def _follow(self, subscription: Subscription) -> None:
        peer = subscription.peer
        while True:
            subscription.wake.clear()
            client = peer.caller.client_id
            try:
                news = await self.core.loop.run_in_executor(self.core.readers, self._advance, subscription)
            except Storage:
                news = None
            except MemorydError:
                # The caller may no longer name that place, or its run has ended.
                return
            for changed in news if news and client == peer.caller.client_id else ():
                peer.notify("agent_memory_changed", changed)
            await peer.drain()
            if news is None:
                await subscription.wake.wait()

    def _advance(self, subscription: Subscription) -> list[Changed] | None:
        """The next notifications, or None if there is nothing new.

        The place is resolved anew each time, so a client whose binding changes hears no more of its old partition.
        """
        store, caller = self.core.store, subscription.peer.caller
        place = places.resolve(store, caller, subscription.named)
        if place.partition == partitions.ABSENT:
            with store.write(durable=False):
                place = places.resolve(store, caller, subscription.named)
        with store.read() as db:
            if places.scope_for(db, caller, subscription.named).scope != place.scope:
                return []
            epoch, latest = versions.clock(db, place.partition)
            events = versions.events(db, place.partition, subscription.tick, MAX_BATCH)
            seen = [each for each in events if _concerns(db, place, each)]
        id = id_of(subscription.named)
        before, subscription.place = subscription.place, place
        if (before.scope, before.partition) != (place.scope, place.partition):
            subscription.tick = latest
            return [
                Changed(subscription=id, clock=f"{epoch}:{latest}", memory_scope=place.scope, change="reset", ids=[])
            ]
        if not events:
            return None
        subscription.tick = events[-1].tick
        runs = [list(run) for _, run in itertools.groupby(seen, lambda event: event.change)]
        return [
            Changed(
                subscription=id,
                clock=f"{epoch}:{run[-1].tick}",
                memory_scope=place.scope,
                change=run[0].change,
                ids=list(dict.fromkeys(event.id for event in run)),
            )
            for run in runs
        ]


def id_of(named: Placed) -> str:
    fields = msgspec.json.encode([getattr(named, name) for name in Placed.__struct_fields__])
    return hashlib.blake2b(fields, digest_size=8).hexdigest()


def _concerns(db: Db, place: Place, event: Event) -> bool:
    """Whether the place sees the memory, or did until this change."""
    selection = Selection(place.projects, place.session)
    if not event.level or selection.reaches(event.level, event.project, event.session):
        return True
    if event.change == "created" or not (body := versions.before(db, place.partition, event)):
        return False
    record = memories.decode(body)
    return selection.reaches(record.level, record.project_id, record.session_id)
