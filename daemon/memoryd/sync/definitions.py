"""Syncs domains, projects and workspace files. They are few and have no log, so each sync compares their states."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator

import msgspec

from memoryd.errors import Conflict
from memoryd.protocol.identity import Name
from memoryd.store import domains, partitions, travelling
from memoryd.store.domains import Definition
from memoryd.store.remote_index import Entry
from memoryd.sync import files, workspace_files
from memoryd.sync.files import Change
from memoryd.sync.link import Link
from memoryd.transfer import lines, project_links
from memoryd.transfer.lines import ProjectLine


def to_push(link: Link) -> list[Change]:
    remote = _Covers(link.index.definitions())
    texts, _ = workspace_files.observe(link)
    with link.core.store.read() as db:
        used = [id for key in link.partitions(db).values() for id in travelling.projects_of(db, key)]
    held = [*_domains(link), *_projects(link, used + [each.id for each in texts]), *texts]
    return [change for change in held if not remote.cover(change.entry())]


def to_pull(link: Link) -> dict[Entry, int]:
    """The entries that are news here, each with the key of a file that holds it."""
    remote = link.index.definitions()
    named = [entry.id for entry in remote if entry.kind == "project"]
    own = [change.entry() for change in (*_domains(link), *_projects(link, named))]
    held, newer = _Covers(own + workspace_files.observe(link)[1]), _Covers(remote)
    return {entry: file for entry, file in remote.items() if not (held.cover(entry) or newer.outdate(entry))}


def pull(link: Link) -> None:
    wanted = to_pull(link)
    holding = [file for file in link.index.files() if file.key in wanted.values()]
    found = {change.entry(): change for file in holding for change in link.read(file) if change.kind != "memory"}
    # Projects go first, since a workspace file is looked up by any id of its project. Edits that follow a moved file
    # go last, since they need it in its new place.
    order = {entry: (entry.kind != "project", each.heir is not None, entry.version) for entry, each in found.items()}
    for entry in sorted(wanted.keys() & found.keys(), key=order.__getitem__):
        try:
            {"domain": _take_domain, "project": _take_project, "file": workspace_files.take}[entry.kind](
                link, found[entry]
            )
        except (*lines.FAULTS, Conflict) as fault:
            link.warn(f"the {entry.kind} {entry.id} was passed over: {lines.reason_for(fault)}")


def retire(link: Link) -> None:
    """Have the names and texts that newer ones replace taken out of the remote."""
    remote = link.index.definitions()
    newer = _Covers(remote)
    for entry in remote:
        if entry.digest is not None and newer.outdate(entry):
            link.index.retire(entry)


class _Covers:
    """Tells whether some entries already say all that another does."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._by_subject: defaultdict[tuple[str, ...], list[Entry]] = defaultdict(list)
        for entry in entries:
            for name in entry.parents.split() if entry.kind == "project" else [entry.id]:
                self._by_subject[entry.kind, entry.domain, name].append(entry)

    def cover(self, entry: Entry) -> bool:
        return any(_covers(other, entry) for other in self._rivals(entry))

    def outdate(self, entry: Entry) -> bool:
        return any(_covers(other, entry) and not _covers(entry, other) for other in self._rivals(entry))

    def _rivals(self, entry: Entry) -> list[Entry]:
        name = entry.parents.partition(" ")[0] if entry.kind == "project" else entry.id
        return self._by_subject[entry.kind, entry.domain, name]


def _covers(one: Entry, other: Entry) -> bool:
    if one.kind == "project":
        return set(other.parents.split()) <= set(one.parents.split())
    if one.floor != other.floor:
        return one.floor > other.floor
    if one.digest is None or other.digest is None:
        return other.digest is None
    if one.kind == "domain":
        return (one.lamport, one.version) >= (other.lamport, other.version)
    return other.version in (one.version, *one.parents.split())


def _domains(link: Link) -> Iterator[Change]:
    with link.core.store.read() as db:
        defined = {id: domains.definition(db, key) for id, key in link.partitions(db).items() if id}
    return (_domain_change(id, definition) for id, definition in defined.items() if definition)


def _domain_change(id: str, definition: Definition) -> Change:
    return Change(
        kind="domain",
        domain=id,
        id=id,
        version=_hash(definition),
        life=definition.life,
        lamport=definition.revision,
        change="updated" if definition.name else "deleted",
        body=files.body_of(definition.name and msgspec.json.encode(definition.name)),
    )


def _take_domain(link: Link, change: Change) -> None:
    if change.domain != change.id:
        raise ValueError("it names two different domains")
    name = msgspec.json.decode(change.body, type=Name) if change.body else None
    with link.core.store.write() as db:
        key = partitions.ensure(db, link.scope(change.domain))
        own = domains.definition(db, key)
        if own is None or not _covers(_domain_change(change.id, own).entry(), change.entry()):
            domains.adopt(db, key, Definition(name, change.life, change.lamport))


def _projects(link: Link, ids: list[str]) -> Iterator[Change]:
    """A project's `parents` are the hashes of its ids and origins, so that the index can tell what a line adds."""
    with link.core.store.read() as db:
        described = project_links.describe(db, set(ids))
    for line in described:
        facts = [_hash(["id", id]) for id in line.ids] + [_hash(["origin", origin]) for origin in line.origins]
        body = msgspec.Raw(msgspec.json.encode(line))
        yield Change(kind="project", id=line.ids[0], version=_hash(facts), parents=facts, body=body)


def _take_project(link: Link, change: Change) -> None:
    line = msgspec.json.decode(change.body, type=ProjectLine)
    with link.core.store.write() as db:
        project_links.learn(db, line)


def _hash(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:24]
