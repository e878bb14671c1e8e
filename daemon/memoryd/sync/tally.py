"""Counts what a sync moves. Each thing counts once, however many versions it has and however often it is met."""

from dataclasses import dataclass, field

from memoryd.protocol.sync import Synced
from memoryd.store.remote_index import Entry


@dataclass
class Count:
    memories: set[int] = field(default_factory=set)
    others: set[int] = field(default_factory=set)

    def add(self, entry: Entry) -> None:
        (self.memories if entry.kind == "memory" else self.others).add(hash((entry.kind, entry.domain, entry.id)))


@dataclass
class Tally:
    pushed: Count = field(default_factory=Count)
    pulled: Count = field(default_factory=Count)
    conflicts: Count = field(default_factory=Count)

    def result(self, warnings: list[str]) -> Synced:
        return Synced(
            pushed=len(self.pushed.memories),
            pulled=len(self.pulled.memories),
            conflicts=len(self.conflicts.memories),
            other_pushed=len(self.pushed.others),
            other_pulled=len(self.pulled.others),
            warnings=warnings,
        )
