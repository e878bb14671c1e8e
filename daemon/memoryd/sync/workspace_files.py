"""Gives the daemon's own workspace files versions, and takes in those of other machines.

A file travels whole, with the ids of its earlier versions. One that descends from the file here replaces it, and any
other is merged into it. An entry that only one side has is new, unless the other side has seen the version that added
it: then that side has removed it.
"""

import secrets

import msgspec

from memoryd import document
from memoryd.errors import MemorydError
from memoryd.protocol.base import Id
from memoryd.store import file_versions, partitions
from memoryd.store.file_versions import FileVersion
from memoryd.store.remote_index import Entry
from memoryd.sync import files
from memoryd.sync.files import Change
from memoryd.sync.link import Link
from memoryd.workspaces import transferring

_MOST_ANCESTORS = 500
_NO_TEXT = -1


def observe(link: Link) -> tuple[list[Change], list[Entry]]:
    """Give each edited file a new version. Returns what can be published, and all that this machine has seen.

    A file that is merely missing is no deletion: only clearing or moving its partition is.
    """
    changes, entries = [], []
    with link.core.store.read() as db:
        held = {domain: (key, file_versions.of_partition(db, key)) for domain, key in link.partitions(db).items()}
    for domain, (key, states) in held.items():
        bodies = _bodies(link, domain)
        for project in sorted(states.keys() | bodies.keys()):
            state, body = states.get(project), bodies.get(project, b"")
            if state is None or (body and state.digest != files.digest(body)):
                before, state = state, _successor(state, body)
                with link.core.store.write() as db:
                    file_versions.swap(db, key, project, before, state)
            entries.append(Entry("file", domain, project, state.version, state.life, 0, state.ancestors, state.digest))
            if body or state.digest is None:
                changes.append(_change(domain, project, state, body))
    return changes, entries


def take(link: Link, change: Change) -> None:
    core, scope, project = link.core, link.scope(change.domain), msgspec.convert(change.id, Id)
    text = msgspec.json.decode(change.body, type=str) if change.body else None
    with core.store.write() as db:
        key = partitions.ensure(db, scope)
        own = file_versions.of_partition(db, key).get(project)
    after = FileVersion(change.life, change.version, " ".join(change.parents), change.entry().digest, change.added)
    file = next((each.read() for each in transferring.files_of(core, scope) if each.project == project), None)
    if text is None:
        if own and own.digest is not None:
            transferring.remove(core, scope, project)
    elif own and file and (change.life > own.life or _is_behind(own, file.text, change)):
        transferring.write(core, scope, project, text, file.revision)
    else:
        removed = _removed(own, document.entry_ids(file.text), change) if own and file else set()
        transferring.merge(core, scope, project, text, removed)
        if own and own.life == change.life:
            seen_there = _lineage(change)
            unseen = {id: version for id, version in own.added.items() if version not in seen_there}
            after = after._replace(added={id: by for id, by in (change.added | unseen).items() if id not in removed})
        if own and own.life == change.life and own.version not in change.parents:
            # The next look at the file then gives it a version that descends from both.
            after = after._replace(ancestors=_joined(after.ancestors, own.ancestors, own.version), digest=_NO_TEXT)
    with core.store.write() as db:
        file_versions.swap(db, key, project, own, after)


def _removed(own: FileVersion, held: list[str], change: Change) -> set[str]:
    """The entries that either side had and let go. `held` are those of the file here, which may be ahead of `own`."""
    seen_here, seen_there = {own.version, *own.ancestors.split()}, _lineage(change)
    here = {id for id in change.added.keys() - held if change.added[id] in seen_here}
    return here | {id for id in own.added.keys() - change.added if own.added[id] in seen_there}


def _lineage(change: Change) -> set[str]:
    return {change.version, *change.parents}


def _is_behind(own: FileVersion, text: str, change: Change) -> bool:
    return own.version in change.parents and own.digest == files.digest(msgspec.json.encode(text))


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
    version, digest, known = secrets.token_hex(12), files.digest(body), state.added if state else {}
    added = {id: known.get(id, version) for id in document.entry_ids(msgspec.json.decode(body))}
    if state is None or state.digest is None:
        return FileVersion(state.life + 1 if state else 0, version, "", digest, added)
    return FileVersion(state.life, version, _joined(state.ancestors, state.version), digest, added)


def _joined(*ancestors: str) -> str:
    return " ".join(list(dict.fromkeys(" ".join(ancestors).split()))[-_MOST_ANCESTORS:])


def _change(domain: str, project: str, state: FileVersion, body: bytes) -> Change:
    return Change(
        kind="file",
        domain=domain or None,
        id=project,
        version=state.version,
        life=state.life,
        parents=state.ancestors.split(),
        added=state.added,
        change="updated" if body else "deleted",
        body=files.body_of(body),
    )
