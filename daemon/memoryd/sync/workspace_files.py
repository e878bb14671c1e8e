"""Gives the daemon's own workspace files versions, and takes in those of other machines.

A file travels whole, with the ids of its earlier versions. One that descends from the file here replaces it, and any
other is merged into it. A piece, such as an entry or a paragraph, that only one side has is new, unless the other side
has seen the version that added it: then that side has removed it. A deletion ends only a file that shares a version
with the deleted one.
"""

import secrets
from collections.abc import Iterable

import msgspec

from memoryd import document
from memoryd.errors import MemorydError
from memoryd.protocol.base import Id
from memoryd.store import file_versions, partitions, projects
from memoryd.store.file_versions import FileVersion
from memoryd.store.remote_index import Entry
from memoryd.sync import files, moved_files
from memoryd.sync.files import Change
from memoryd.sync.link import Link
from memoryd.workspaces import transferring
from memoryd.workspaces.transferring import WorkspaceFile

_MOST_ANCESTORS = 500
_NO_TEXT = -1


def observe(link: Link) -> tuple[list[Change], list[Entry]]:
    """Give each edited file a new version. Returns what can be published, and all that this machine has seen.

    A file that is merely missing is no deletion, and is pulled again: only clearing or moving its partition is one.
    """
    changes, entries = [], []
    with link.core.store.read() as db:
        keys = link.partitions(db)
        held = {domain: file_versions.of_partition(db, key) for domain, key in keys.items()}
    domains = {key: domain for domain, key in keys.items()}
    for domain, states in held.items():
        bodies = _bodies(link, domain)
        for project in sorted(states.keys() | bodies.keys()):
            before = state = states.get(project)
            if (body := bodies.get(project, b"")) and (state is None or state.digest != files.digest(body)):
                state = _successor(state, body)
            elif state and state.digest is not None and not body and not _file_of(link, domain, project):
                state = None
            if state != before:
                with link.core.store.write() as db:
                    file_versions.swap(db, keys[domain], project, before, state)
            if state:
                lineage = state.version, state.life, 0, state.ancestors
                entries.append(Entry("file", domain, project, *lineage, state.digest))
                if body or state.digest is None:
                    changes.append(
                        _change(domain, project, state, body, moved_files.heir_of(domains, domain, state.heir))
                    )
    return changes, entries


def take(link: Link, change: Change) -> None:
    core, scope, project = link.core, link.scope(change.domain), msgspec.convert(change.id, Id)
    text = msgspec.json.decode(change.body, type=str) if change.body else None
    heir = None if change.heir is None else link.scope(change.heir and msgspec.convert(change.heir, Id))
    with core.store.write() as db:
        key = partitions.ensure(db, scope)
        own = file_versions.of_partition(db, key).get(project)
        heir_key = partitions.ensure(db, heir) if heir else own.heir if own and text is not None else None
    found = _file_of(link, change.domain, project)
    file, entry = found.read() if found and found.project == project else None, change.entry()
    ended = _joined(own.ended if own else "", *change.ended)
    after = FileVersion(change.life, change.version, entry.parents, entry.digest, change.added, ended, heir_key)
    living = own if own and own.digest is not None else None
    is_ended = living is not None and not living.lineage.isdisjoint(change.ended)
    if living and file and is_ended and heir and not _is_as_of(living, file.text, change.ended):
        edits = moved_files.unseen(file.text, living.added, change.ended)
        dropped = _let_go(living, document.piece_ids(file.text), after)
        if heir != scope and (edits.strip() or dropped):
            transferring.merge(core, heir, project, edits, dropped)
        elif heir == scope and edits.strip():
            text = document.merge(text or "", edits).text
    if text is None and living and not is_ended:
        # The next look at the file gives it a version in the next life, which is published.
        after = living._replace(life=entry.floor, digest=_NO_TEXT, ended=ended, heir=heir_key)
    elif text is None:
        if living:
            transferring.remove(core, scope, project)
    elif living and file and (is_ended or _is_as_of(living, file.text, change.parents)):
        transferring.write(core, scope, project, text, file.revision)
    else:
        removed = _removed(living, document.piece_ids(file.text), after) if living and file else set()
        transferring.merge(core, scope, project, text, removed)
        if living:
            after = _merged(living, after, removed)
    with core.store.write() as db:
        file_versions.swap(db, key, project, own, after)


def _merged(own: FileVersion, theirs: FileVersion, removed: set[str]) -> FileVersion:
    seen_there = theirs.lineage
    unseen = {id: version for id, version in own.added.items() if version not in seen_there}
    merged = theirs._replace(added={id: by for id, by in (theirs.added | unseen).items() if id not in removed})
    if own.version in seen_there:
        return merged
    # The next look at the file then gives it a version that descends from both.
    return merged._replace(ancestors=_joined(theirs.ancestors, own.ancestors, own.version), digest=_NO_TEXT)


def _file_of(link: Link, domain: str | None, project: str) -> WorkspaceFile | None:
    """The project's own file, or else one under another of its ids."""
    with link.core.store.read() as db:
        family = projects.family(db, project)
    held = [each for each in transferring.files_of(link.core, link.scope(domain)) if each.project in family]
    return min(held, key=lambda each: each.project != project, default=None)


def _removed(own: FileVersion, held: list[str], theirs: FileVersion) -> set[str]:
    """The pieces that either side had and let go. `held` are those of the file here, which may be ahead of `own`."""
    return _let_go(own, held, theirs) | _let_go(theirs, theirs.added, own)


def _let_go(side: FileVersion, held: Iterable[str], other: FileVersion) -> set[str]:
    """The pieces of the other side that this one had seen added, and no longer holds."""
    seen = side.lineage
    return {id for id in other.added.keys() - held if other.added[id] in seen}


def _is_as_of(own: FileVersion, text: str, versions: list[str]) -> bool:
    """Whether the file is one of these versions. An earlier step of the same pull may have added to it."""
    return own.version in versions and own.digest == files.digest(msgspec.json.encode(text))


def _bodies(link: Link, domain: str) -> dict[str, bytes]:
    bodies = {}
    for each in transferring.files_of(link.core, link.scope(domain)):
        try:
            file = each.read()
            problem = file.problem
        except MemorydError as error:
            problem = str(error)
        if problem:
            link.warn(f"the workspace file of {each.project} was passed over: {problem}")
        elif file.exists:
            bodies[each.project] = msgspec.json.encode(file.text)
    return bodies


def _successor(state: FileVersion | None, body: bytes) -> FileVersion:
    version, digest = secrets.token_hex(12), files.digest(body)
    known = state.added if state and state.digest is not None else {}
    added = {id: known.get(id, version) for id in document.piece_ids(msgspec.json.decode(body))}
    if state is None:
        return FileVersion(0, version, "", digest, added)
    if state.digest is None:
        return state._replace(life=state.life + 1, version=version, digest=digest, added=added)
    return state._replace(
        version=version, ancestors=_joined(state.ancestors, state.version), digest=digest, added=added
    )


def _joined(*ancestors: str) -> str:
    return " ".join(list(dict.fromkeys(" ".join(ancestors).split()))[-_MOST_ANCESTORS:])


def _change(domain: str, project: str, state: FileVersion, body: bytes, heir: str | None) -> Change:
    return Change(
        kind="file",
        domain=domain or None,
        id=project,
        version=state.version,
        life=state.life,
        parents=state.ancestors.split(),
        added=state.added,
        ended=_joined(state.ended).split(),
        heir=heir,
        change="updated" if body else "deleted",
        body=files.body_of(body),
    )
