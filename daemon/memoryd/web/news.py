"""Gathers what has changed for each open page, by topic: `data`, `model` or `clients`."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from memoryd.core import Core, Part
from memoryd.store.database import Changes


class Reader:
    """It starts with every topic, since a page may have missed anything before."""

    def __init__(self) -> None:
        self._topics = {"data", "model", "clients"}
        self._added = asyncio.Event()

    def add(self, topic: str) -> None:
        self._topics.add(topic)
        self._added.set()

    async def take(self) -> list[str]:
        while not self._topics:
            self._added.clear()
            await self._added.wait()
        topics, self._topics = self._topics, set()
        return sorted(topics)


class News(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._readers: list[Reader] = []

    def start(self) -> None:
        self.core.store.on_commit.append(self._note_commit)
        self.core.engine.backlog.loader.on_change.append(lambda: self._note("model"))
        self.core.on_peers.append(lambda: self._note("clients"))

    @contextmanager
    def followed(self) -> Iterator[Reader]:
        reader = Reader()
        self._readers.append(reader)
        try:
            yield reader
        finally:
            self._readers.remove(reader)

    def _note_commit(self, changes: Changes) -> None:
        is_embedding = changes.vectors and not (changes.texts or changes.logged or changes.reloaded)
        self._note("model" if is_embedding else "data")

    def _note(self, topic: str) -> None:
        """Any thread may call it."""
        for reader in tuple(self._readers):
            self.core.loop.call_soon_threadsafe(reader.add, topic)
