"""Publishes what the remote lacks, takes deleted text out of it, and keeps its files few."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from itertools import chain

from memoryd.protocol.sync import RemoteCount, RemoteMeta
from memoryd.store import migrated, versions
from memoryd.store.remote_index import Entry, File, ended
from memoryd.sync import definitions, files, moved_files, reconciling
from memoryd.sync.files import Change
from memoryd.sync.link import Link
from memoryd.sync.tally import Tally

_PAGE = 500
_MOST_SMALL_FILES = 32


def preview(link: Link, tally: Tally) -> None:
    for _ in _outgoing(link, _ends(link), tally):
        pass


def push(link: Link, tally: Tally, meta: RemoteMeta | None) -> None:
    before = link.index.files()
    _publish(link, tally)
    if any([reconciling.rescue_edits(link), moved_files.rescue(link)]):
        _publish(link, tally)
    definitions.retire(link)
    _tidy(link)
    if meta is None or link.index.files() != before:
        counts = {link.scope(domain): count for domain, count in link.index.counts().items()}
        files.write_meta(link.remote, summary(link.user, counts))


def summary(user: str, counts: dict[str, int]) -> RemoteMeta:
    return RemoteMeta(
        format_version=files.VERSION,
        user_id=user,
        updated_at=datetime.now(UTC),
        total_memories=sum(counts.values()),
        scopes=[RemoteCount(memory_scope=scope, count=count) for scope, count in counts.items()],
    )


def _publish(link: Link, tally: Tally) -> None:
    ends = _ends(link)
    link.publish(_outgoing(link, ends, tally), applied=True)
    link.mark()
    for key, tick in ends.values():
        link.index.set_pushed(key, tick)
    with link.core.store.write(durable=False) as db:
        migrated.forget(db, dict(ends.values()))


def _ends(link: Link) -> dict[str, tuple[int, int]]:
    """The key and the latest tick of each partition, by domain."""
    with link.core.store.read() as db:
        return {domain: (key, versions.clock(db, key)[1]) for domain, key in link.partitions(db).items()}


def _outgoing(link: Link, ends: dict[str, tuple[int, int]], tally: Tally) -> Iterator[Change]:
    for change in definitions.to_push(link):
        tally.pushed.add(change.entry())
        yield change

    # Asking anew for each version would make a long history cost its square.
    @lru_cache(_PAGE)
    def published(domain: str, id: str) -> tuple[set[int], set[str]]:
        entries = link.index.of_memory(domain, id)
        return ended(entries), {each.version for each in entries}

    for domain, (key, end) in ends.items():
        for change in _log_of(link, domain, key, end):
            entry, (over, remote) = change.entry(), published(domain, change.id)
            # Text that the remote knows to be deleted is never published, even by a machine that has not pulled.
            if entry.life not in over and entry.version not in remote:
                if change.body or remote:
                    tally.pushed.add(entry)
                yield change


def _log_of(link: Link, domain: str, partition: int, end: int) -> Iterator[Change]:
    for start in range(link.index.pushed(partition), end, _PAGE):
        link.progress(0.8 + 0.2 * start / end)
        with link.core.store.read() as db:
            page = versions.after(db, partition, start, _PAGE)
        for tick, logged in page.items():
            if tick <= min(start + _PAGE, end) and (logged.body or logged.change in versions.ENDINGS):
                yield Change(
                    kind="memory",
                    domain=domain or None,
                    id=logged.id,
                    version=logged.version,
                    life=logged.life,
                    lamport=logged.lamport,
                    parents=logged.parents.split(),
                    change=logged.change,
                    body=files.body_of(logged.body),
                )


def _tidy(link: Link) -> None:
    """A file is removed only after all that is wanted of it has been published anew."""
    for file in link.index.files():
        if file.spoilt:
            link.remove(file)
        elif link.index.dead_in(file):
            _rewrite(link, [file])
    small = [file for file in link.index.files() if file.size < files.FULL_BYTES // 2]
    if len(small) > _MOST_SMALL_FILES:
        _rewrite(link, small)
    link.remote.sweep(f"{files.folder_of(link.user)}/changes")


def _rewrite(link: Link, old: list[File]) -> None:
    seen: set[Entry] = set()

    def unseen(file: File) -> Iterator[Change]:
        link.progress(1)
        for change in link.read(file):
            if (entry := change.entry()) not in seen:
                seen.add(entry)
                yield change

    link.publish(chain.from_iterable(map(unseen, old)), applied=all(file.applied for file in old))
    for file in old:
        link.remove(file)
