"""AGENTS.md as a document: reading it, editing only the bytes concerned, and checking it. It knows no daemon.

Only `read`, `edit` and `resolve` touch the disk. The rest works on a text without its BOM, or on a `Layout` of one.
"""

from memoryd.document.completing import complete
from memoryd.document.diagnostics import Diagnostic, Fix, diagnose
from memoryd.document.entries import append_entry, find_entry, prune, remove_entry, update_entry
from memoryd.document.excerpts import Passage, passages, summary
from memoryd.document.files import MAX_BYTES, File, edit, missing, read, resolve
from memoryd.document.frames import frames
from memoryd.document.layout import Layout
from memoryd.document.managed import init, record_params
from memoryd.document.merging import merge, replace
from memoryd.document.model import (
    Change,
    Document,
    Entry,
    Kind,
    LanguageCode,
    Section,
    Snapshot,
    Span,
    Status,
    Step,
    TextEdit,
)
from memoryd.document.pieces import piece_ids, without_pieces
from memoryd.document.reading import folds, parse
from memoryd.document.splicing import apply_edits
from memoryd.document.steps import update_workflow
from memoryd.document.words import managed_headings, status_labels

__all__ = [
    "MAX_BYTES",
    "Change",
    "Diagnostic",
    "Document",
    "Entry",
    "File",
    "Fix",
    "Kind",
    "LanguageCode",
    "Layout",
    "Passage",
    "Section",
    "Snapshot",
    "Span",
    "Status",
    "Step",
    "TextEdit",
    "append_entry",
    "apply_edits",
    "complete",
    "diagnose",
    "edit",
    "find_entry",
    "folds",
    "frames",
    "init",
    "managed_headings",
    "merge",
    "missing",
    "parse",
    "passages",
    "piece_ids",
    "prune",
    "read",
    "record_params",
    "remove_entry",
    "replace",
    "resolve",
    "status_labels",
    "summary",
    "update_entry",
    "update_workflow",
    "without_pieces",
]
