"""One sync's hold on a remote: it keeps the index true to the files while they are read, added and removed."""

from collections.abc import Iterable

from memoryd.core import Core
from memoryd.scopes import accounts
from memoryd.store import partitions
from memoryd.store.database import Db
from memoryd.store.remote_index import File, RemoteIndex
from memoryd.sync import files
from memoryd.sync.files import Change
from memoryd.sync.remote import Listed, Remote
from memoryd.transfer.lines import Progress

_KEPT_BYTES = 16 << 20
_MOST_WARNINGS = 20


class Moved(Exception):
    """A file changed or went after it was listed, as when another machine merges files at the same time."""


class Link:
    def __init__(self, core: Core, remote: Remote, index: RemoteIndex, user: str, progress: Progress) -> None:
        self.core = core
        self.remote = remote
        self.index = index
        self.user = user
        self.progress = progress
        self.warnings: list[str] = []
        self._kept: dict[str, bytes] = {}

    def scope(self, domain: str | None) -> str:
        """A change names only a domain, never a partition, so nothing in a remote can reach beyond this user's."""
        return accounts.domain_scope(f"user:{self.user}", domain) if domain else f"user:{self.user}"

    def partitions(self, db: Db) -> dict[str, int]:
        """The key of each of the user's partitions, by domain."""
        found = partitions.of_account(db, self.scope(None))
        return {accounts.split(scope)[1] or "": key for scope, key in found.items()}

    def mark(self) -> None:
        with self.core.store.read() as db:
            self.index.mark(db, self.partitions(db).values())

    def set_applied(self, file: File) -> None:
        self.mark()
        self.index.set_applied(file)

    def warn(self, warning: str) -> None:
        if warning not in self.warnings and len(self.warnings) < _MOST_WARNINGS:
            self.warnings.append(warning)

    def survey(self) -> None:
        """Bring the index up to date with the remote, reading only the files that it does not know."""
        with self.core.store.read() as db:
            self.index.verify(db, set(self.partitions(db).values()))
        self._kept.clear()
        before = self.index.files()
        listed = [each for each in self.remote.files(files.folder_of(self.user)) if files.is_change_file(each.name)]
        known = {(file.name, file.stamp) for file in before if not file.spoilt}
        unknown = [each for each in listed if (each.name, each.stamp) not in known]
        broken = set()
        for number, each in enumerate(unknown):
            self.progress(0.2 * number / len(unknown))
            if not self._learn(each):
                broken.add(each.name)
        # New files go in first, so that what was only moved to one of them is not taken for lost.
        present = {(each.name, each.stamp) for each in listed}
        for file in before:
            if file.spoilt or (file.name, file.stamp) not in present:
                self.index.forget(file, spoilt=file.applied and file.name in broken)
        for name in sorted(broken - {file.name for file in before if file.applied}):
            self.warn(f"{name} is incomplete or damaged, and is passed over until it is whole")

    def read(self, file: File, *, whole: bool = False) -> list[Change]:
        """The changes of an indexed file. Unless it is read `whole`, those whose text is deleted are left out."""
        data = self._kept.pop(file.name, None) or self.remote.get(file.name, files.MOST_BYTES)
        changes = files.unpack(file.name, data or b"")
        if changes is None:
            raise Moved
        dead = None if whole else self.index.dead_in(file)
        return [change for change in changes if change.entry() not in dead] if dead else changes

    def publish(self, changes: Iterable[Change], *, applied: bool) -> None:
        for data, entries in files.pack(changes):
            listed = self.remote.put(files.new_name(self.user), data)
            self.mark()
            self.index.add(*listed, entries, applied=applied)

    def remove(self, file: File) -> None:
        self.remote.delete(file.name)
        self.index.forget(file)

    def _learn(self, listed: Listed) -> bool:
        data = self.remote.get(listed.name, files.MOST_BYTES)
        if data is None:
            raise Moved
        changes = files.unpack(listed.name, data)
        if changes is not None:
            self.index.add(*listed, (change.entry() for change in changes), applied=False)
            if sum(map(len, self._kept.values())) < _KEPT_BYTES:
                self._kept[listed.name] = data
        return changes is not None
