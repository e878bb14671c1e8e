"""Turns an agent's working folder into its place, and holds the agent to it."""

import hashlib
import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from msgspec.structs import asdict

from memoryd.core import Core
from memoryd.errors import Forbidden, MemorydError
from memoryd.projects import checkout
from memoryd.protocol.base import Placed
from memoryd.protocol.capture import DialogParams, Role
from memoryd.scopes import places
from memoryd.scopes.callers import Caller
from memoryd.workspaces.opening import Workspaces
from memoryd.workspaces.trees import Tree


def enter(caller: Caller, folder: str | None) -> str | None:
    """Make the folder's project the only root of a registered caller, and return its top."""
    if caller.client_id is None:
        raise Forbidden("an agent must first register with `host_bridge_register`")
    root = place_of(caller, folder).root
    caller.confine(caller.client_id, [root] if root else [])
    return root


def place_of(caller: Caller, folder: str | None, session: str | None = None) -> Placed:
    """A folder that is gone is still a project of its own, or its rules would reach every other project."""
    path = caller.folder(folder, "folder") if folder else Path("/")
    if checkout.user_home().is_relative_to(path):
        return Placed(session_id=session)
    found = checkout.find(path)
    if found or path.is_dir():
        return Placed(root=str(found.top if found else path), session_id=session)
    return Placed(project_id=f"p_{hashlib.sha256(os.fsencode(path)).hexdigest()[:16]}", session_id=session)


def said(place: Placed, role: Role, text: str, timestamp: datetime) -> DialogParams:
    return DialogParams(**asdict(place), role=role, content=text, timestamp=timestamp)


def has_top_file(core: Core, root: str | None) -> bool:
    return root is not None and os.path.exists(os.path.join(root, core.config.projects.file_name))


def open_file(core: Core, caller: Caller, root: str | None) -> bool:
    """Have the project's memory files indexed, as far as they can be read. Returns whether it has any.

    A project with none is not opened, or each folder that an agent ever ran in would be watched for good.
    """
    if root is None:
        return False
    if not has_top_file(core, root):
        tree = Tree(core, root)
        tree.scan()
        if tree.files == [tree.location.path]:
            return False
    with suppress(MemorydError):
        core.part(Workspaces).open(caller, places.resolve(core.store, caller, Placed(root=root)))
    return True
