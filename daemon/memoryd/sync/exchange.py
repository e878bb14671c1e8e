"""Runs one sync: survey the remote, pull, push. Each step can be repeated, so stopping anywhere damages nothing."""

import hashlib
import os
from contextlib import suppress

from memoryd.capture.mirroring import Mirroring
from memoryd.core import Core
from memoryd.errors import Unavailable
from memoryd.protocol.sync import Synced, SyncParams
from memoryd.store import remote_index
from memoryd.sync import files, pulling, pushing, reconciling
from memoryd.sync.link import Link, Moved
from memoryd.sync.remote import Remote
from memoryd.sync.tally import Tally
from memoryd.transfer.lines import Progress

_ATTEMPTS = 10


def run(core: Core, remote: Remote, user: str, params: SyncParams, progress: Progress) -> Synced:
    progress(0)
    name = hashlib.sha256(f"{remote.address}\n{user}".encode()).hexdigest()[:16]
    with remote_index.opened(core.files / "sync" / f"{name}.db") as index:
        link, tally = Link(core, remote, index, user, progress), Tally()
        if remote.folder and index.files() and not os.path.isdir(remote.folder.parent):
            raise Unavailable(f"{remote.folder.parent} is gone: connect its drive, or make the folder again")
        if remote.is_missing and params.direction == "pull":
            link.warn(f"{remote.url} does not exist")
        elif not params.dry_run:
            remote.create()
        for _ in range(_ATTEMPTS):
            with suppress(Moved):
                _attempt(link, params, tally)
                if params.direction != "push" and not params.dry_run:
                    core.part(Mirroring).adopt(f"user:{user}")
                return tally.result(link.warnings)
    raise Unavailable(f"the files of {remote.url} keep changing while they are read: try again")


def _attempt(link: Link, params: SyncParams, tally: Tally) -> None:
    meta = files.read_meta(link.remote, link.user)
    link.survey()
    if not params.dry_run:
        reconciling.set_migrated_apart(link)
    if params.direction != "push":
        needed = pulling.preview(link, tally)
        if not params.dry_run:
            reconciling.follow_moves(link)
            with link.core.engine.backlog.held():
                pulling.pull(link, needed)
            reconciling.break_circles(link)
    if params.direction != "pull":
        if params.dry_run:
            pushing.preview(link, tally)
        else:
            pushing.push(link, tally, meta)
