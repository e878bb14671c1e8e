"""Writes partitions to a file, a page at a time."""

import os
from collections.abc import Iterator
from itertools import batched
from pathlib import Path

import msgspec

from memoryd import drafts, system
from memoryd.core import Core
from memoryd.errors import BadParams, Conflict, Forbidden, Storage
from memoryd.memories import reading
from memoryd.protocol.memories import Memory
from memoryd.protocol.transfer import Exported, TransferParams
from memoryd.scopes import accounts
from memoryd.store import bulk, domains, memories, partitions, travelling
from memoryd.transfer import lines, markdown, project_links
from memoryd.transfer.lines import DomainLine, Progress, ProjectLine, WorkspaceLine
from memoryd.workspaces import locating, transferring

_PAGE = 500

_Line = Memory | DomainLine | ProjectLine | WorkspaceLine


def export(core: Core, params: TransferParams, progress: Progress) -> Exported:
    path = _destination(core, params.path)
    readable = lines.format_of(params) == "markdown"
    with core.store.read() as db:
        scope, own = params.memory_scope, accounts.anonymous(db)
        chosen = {scope: partitions.find(db, scope)} if scope else partitions.everything(db)
        total = sum(partitions.count(db, key) for key in chosen.values())
    done = Exported(count=0, files=0)
    progress(0)
    with drafts.replacing(path) as draft, draft.open("wb") as stream:
        # A new home takes over the first anonymous profile that it imports, so this home's own goes first.
        for scope in sorted(chosen, key=lambda scope: accounts.split(scope)[0] != own):
            for number, line in enumerate(_lines_of(core, scope, chosen[scope])):
                if readable:
                    stream.write((("" if number else markdown.heading(scope)) + markdown.render(line)).encode())
                else:
                    stream.write(_as_json(line))
                done.count += isinstance(line, Memory)
                done.files += isinstance(line, WorkspaceLine)
                progress(min(done.count / max(total, 1), 1))
    return done


def _lines_of(core: Core, scope: str, partition: int) -> Iterator[_Line]:
    """No snapshot stays open while a line is being written, since an erasure would wait for it."""
    files = transferring.files_of(core, scope)
    with core.store.read() as db:
        name = domains.name_of(db, partition)
        ids = bulk.all_ids(db, partition)
        links = project_links.describe(db, travelling.projects_of(db, partition) + [each.project for each in files])
    if name:
        yield DomainLine(memory_scope=scope, name=name)
    for some in batched(ids, _PAGE, strict=False):
        with core.store.read() as db:
            page = [memories.get(db, partition, id) for id in some]
        yield from (reading.present(core, scope, stored) for stored in page if stored)
    yield from links
    for file in files:
        read = file.read()
        if read.problem and "\N{REPLACEMENT CHARACTER}" in read.text:
            raise Conflict(f"nothing was exported, because of {file.path}: {read.problem}")
        yield WorkspaceLine(memory_scope=scope, project_id=file.project, text=read.text)


def _as_json(line: _Line) -> bytes:
    data = msgspec.json.encode(line)
    if isinstance(line, Memory):
        data = b'{"formatVersion":%d,%b' % (lines.VERSION, data[1:])
    # Many programs that read lines also split them at these characters.
    for character in "\x85\u2028\u2029":
        data = data.replace(character.encode(), b"\\u%04x" % ord(character))
    return data + b"\n"


def _destination(core: Core, given: str) -> Path:
    path = Path(os.path.realpath(given))
    try:
        is_other = system.exists(path) and not path.is_file()
    except OSError as error:
        raise Storage(f"cannot write {path}: {error.strerror}") from error
    if given.endswith(os.sep) or is_other:
        raise BadParams(f"`path` must name a regular file: {given}")
    is_export = path.suffix.lower() in (".jsonl", *lines.MARKDOWN_SUFFIXES)
    if _is_inside(path, locating.workspaces_folder(core)) or (_is_inside(path, core.home.path) and not is_export):
        raise Forbidden(f"{given} lies among the daemon's own files: export to another folder")
    return path


def _is_inside(path: Path, folder: Path) -> bool:
    """Folders are compared as files, since a file system may ignore letter case."""
    if not folder.exists():
        return path.is_relative_to(folder)
    return any(os.path.exists(above) and above.samefile(folder) for above in path.parents)
