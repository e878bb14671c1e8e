"""The opening brief: standing preferences and constraints, and where the project's workflow stands."""

from datetime import datetime
from itertools import chain, zip_longest

from memoryd import document
from memoryd.context.notes import Note
from memoryd.core import Core, Part
from memoryd.errors import MemorydError
from memoryd.memories import reading
from memoryd.scopes.callers import Caller
from memoryd.scopes.places import Place
from memoryd.store import listing, standing
from memoryd.store.database import Db
from memoryd.store.listing import Selection
from memoryd.store.memories import Stored
from memoryd.workspaces import locating
from memoryd.workspaces.secrets import Redactor

_MOST = 200
_NEWEST_UNFILED = 100
_LONGEST_RULE = 400
_MOST_VERDICTS = 5000
_MOST_FILES = 32


class Wordings(Part):
    """People seldom give a category to what they add, so the wording decides. Verdicts are kept by the text's hash."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._verdicts: dict[int, bool] = {}

    def is_rule(self, stored: Stored) -> bool:
        record = stored.record
        if record.category or record.speaker or len(record.content) > _LONGEST_RULE:
            return False
        if (verdict := self._verdicts.get(hash(record.content))) is None:
            from memoryd.capture import dialog

            if len(self._verdicts) >= _MOST_VERDICTS:
                self._verdicts.clear()
            least = self.core.config.capture.min_confidence
            verdict = self._verdicts[hash(record.content)] = any(
                found.category in ("preference", "constraint") and found.confidence >= least
                for found in dialog.extract(record.content, "user", "coding", None)
            )
        return verdict


class FileNotes(Part):
    """Keeps what the latest briefs took from their files, since parsing a file costs far more than reading it."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._kept: dict[str, tuple[object, list[list[Note]]]] = {}

    def of(self, path: str, file: document.File) -> list[list[Note]]:
        state, kept = (file.revision, file.updated_at), self._kept.get(path)
        if kept is None or kept[0] != state:
            if len(self._kept) >= _MOST_FILES:
                self._kept.clear()
            kept = self._kept[path] = state, _notes_in(self.core, path, file)
        return kept[1]

    def partition_cleared(self, db: Db, partition: int) -> None:
        self._kept.clear()


def notes(core: Core, caller: Caller, place: Place, selection: Selection) -> list[Note]:
    """The kinds take turns, the newest of each first, so that a small budget holds some of each."""
    with reading.snapshot(core, place) as db:
        filed = standing.rules(db, place.partition, selection, _MOST)
        newest, _ = listing.page(db, place.partition, selection, _NEWEST_UNFILED)
    found = [*filed, *(stored for stored in newest if core.part(Wordings).is_rule(stored))]
    found.sort(key=lambda stored: stored.record.created_at, reverse=True)
    local = [Note.of(stored) for stored in found if stored.record.level != "global"]
    everywhere = [Note.of(stored) for stored in found if stored.record.level == "global"]
    turns = zip_longest(local, everywhere, *_from_file(core, caller, place))
    return [note for note in chain.from_iterable(turns) if note]


def step_text(step: document.Step, language: document.LanguageCode) -> str:
    return f"{step.step}: {document.status_labels(language)[step.status]}"


def _from_file(core: Core, caller: Caller, place: Place) -> list[list[Note]]:
    try:
        folder = locating.folder_of(core, caller, place) if place.project else None
        if folder is None:
            return []
        location = locating.location_of(core, folder, caller)
        file = location.read()
    except MemorydError:
        # A file that is out of reach must not cost the brief its memories.
        return []
    return core.part(FileNotes).of(str(location.path), file)


def _notes_in(core: Core, path: str, file: document.File) -> list[list[Note]]:
    """The workflow's steps, unfinished ones first, and the entries of preferences and of protected sections."""
    layout = document.Layout(Redactor(core).whole_file(file.text))
    parsed, frames = document.parse(layout, file.updated_at), document.frames(layout)

    def note(text: str, timestamp: str | None, id: str | None, line: int) -> Note:
        time = timestamp or parsed.updated_at
        return Note(text, datetime.fromisoformat(time) if time else None, id, path, line, frame=frames.get(line, ""))

    steps = sorted(parsed.workflow, key=lambda step: step.status in ("completed", "skipped"))
    sections = [each for each in parsed.sections if each.kind == "preferences" or each.protected]
    entries = [entry for section in sections for entry in section.entries][::-1]
    return [
        [note(step_text(step, parsed.language), step.timestamp, None, step.line) for step in steps[:_MOST]],
        [note(entry.content, entry.timestamp, entry.id, entry.line) for entry in entries[:_MOST]],
    ]
