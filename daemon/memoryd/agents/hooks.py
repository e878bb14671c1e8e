"""Handles the events of a coding agent's conversation: gives it context, once, and captures what is said."""

from collections import deque
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import msgspec

from memoryd import context
from memoryd.agents import loaded, working
from memoryd.agents.known import Known, mark
from memoryd.capture import keeping
from memoryd.client import spooling
from memoryd.core import Core, Part
from memoryd.errors import Storage
from memoryd.protocol.agents import HookParams, SpooledEvent
from memoryd.protocol.context import DEFAULT_TOKENS
from memoryd.protocol.memories import Memory
from memoryd.scopes import places
from memoryd.scopes.callers import Caller
from memoryd.store import conversations, project_files
from memoryd.store.conversations import Conversation
from memoryd.store.database import Db
from memoryd.store.memories import microseconds
from memoryd.tokens import clip_to_tokens

_BRIEF_TOKENS = 1500
_QUERY_END_TOKENS = 40
_LONG_BYTES = 600
_SAMPLE = "From now on, always read the token from the environment."
_KEPT = timedelta(days=30)
# No checksum is negative. This one says that the conversation's brief never reached it.
_BRIEF_OWED = -1


class Conversations(Part):
    """`abandoned` holds the latest events whose hooks gave up. Their first handling may still be under way."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.abandoned: deque[tuple[Conversation, datetime]] = deque(maxlen=256)

    def partition_cleared(self, db: Db, partition: int) -> None:
        conversations.clear(db, partition)


def handle(core: Core, caller: Caller, params: HookParams) -> tuple[str, bool]:
    """The context that the event adds, and whether its capture was left in the spool, as that of a long text is.

    The search comes before the capture, so a prompt is never echoed.
    """
    event = _Event(core, caller, params)
    if params.event in ("start", "restart"):
        event.begin()
    elif params.event == "prompt":
        event.notice_new_file()
    text = "" if params.event == "stop" else event.give()
    is_spooled = len(params.text.encode()) > _LONG_BYTES and event.put_off()
    if not is_spooled:
        event.capture()
    if params.event == "start":
        core.jobs.submit(event.warm_up)
    return text, is_spooled


def handle_late(core: Core, spooled: SpooledEvent) -> list[Memory]:
    """Finish an event of the spool, and return what was captured. A hook that gave up has printed nothing."""
    event = _Event(core, Caller(spooled.client_id), spooled)
    if not spooled.answered:
        event.take_back()
        if spooled.event in ("start", "restart"):
            event.read_by_itself()
    return event.capture()


class _Event:
    """What was given is noted without a sync, and not at all on a full disk: the worst outcome is a repeat."""

    def __init__(self, core: Core, caller: Caller, params: HookParams) -> None:
        self._core, self._caller, self._params = core, caller, params
        self._root = working.enter(caller, params.folder)
        self._named = working.place_of(caller, params.folder, params.session_id)
        self._place = places.resolve(core.store, caller, self._named)
        self._conversation = Conversation(str(caller.client_id), params.session_id or "")
        self._at = params.timestamp or datetime.now(UTC)

    def begin(self) -> None:
        self._core.jobs.submit(working.open_file, self._core, self._caller, self._root)
        with suppress(Storage), self._core.store.write(durable=False) as db:
            conversations.expire(db, datetime.now(UTC) - _KEPT)
            if self._params.event == "restart" and self._is_awaited():
                conversations.restart(db, self._conversation, self._at)

    def notice_new_file(self) -> None:
        if working.has_top_file(self._core, self._root):
            with self._core.store.read() as db:
                held = project_files.of_project(db, self._place.partition, self._place.projects)
            if not any(each.folder == self._root for each in held):
                self._core.jobs.submit(working.open_file, self._core, self._caller, self._root)

    def read_by_itself(self) -> dict[int, int]:
        """What the program's files held when it read them. It does not see what they have gained since."""
        client, event = self._conversation.client, self._params.event
        with self._core.store.read() as db:
            noted = conversations.loaded(db, self._conversation)
        if noted is not None and event != "start" and not (event == "restart" and loaded.reads_again(client)):
            return noted
        marks = self._core.part(loaded.Instructions).marks(client, self._root, self._params.folder)
        if self._params.session_id:
            with suppress(Storage), self._core.store.write(durable=False) as db:
                conversations.set_loaded(db, self._conversation, self._place.partition, marks, self._at)
        return dict.fromkeys(marks, microseconds(self._at))

    def give(self) -> str:
        with self._core.store.read() as db:
            known = conversations.marks(db, self._conversation)
        is_brief = self._params.event != "prompt" or _BRIEF_OWED in known
        queries = [query] if (query := _query(self._params.text)) else []
        read = self.read_by_itself()
        held = Known(self._core, self._place, read | {each: max(at, read.get(each, 0)) for each, at in known.items()})
        notes = (
            note
            for query in queries + [""] * is_brief
            for note in context.candidates(self._core, self._caller, self._place, query)
            if not held.holds(note)
        )
        text, given = context.present(self._core, notes, _BRIEF_TOKENS if is_brief else DEFAULT_TOKENS)
        if given or _BRIEF_OWED in known:
            with suppress(Storage), self._core.store.write(durable=False) as db:
                if self._is_awaited():
                    conversations.remove(db, self._conversation, _BRIEF_OWED)
                    self._add(db, [mark(note.content) for note in given])
        return text

    def capture(self) -> list[Memory]:
        params = self._params
        if params.event not in ("prompt", "stop") or not params.text.strip():
            return []
        said = working.said(self._named, "user" if params.event == "prompt" else "assistant", params.text, self._at)
        kept = keeping.capture_dialog(self._core, self._caller, said).memories
        if kept:
            # The conversation holds these words already.
            with suppress(Storage), self._core.store.write(durable=False) as db:
                self._add(db, [mark(memory.content) for memory in kept])
        return kept

    def warm_up(self) -> None:
        """Load what capture needs while the user types, so that the first prompt's hook need not wait for it."""
        said = working.said(self._named, "user", _SAMPLE, self._at)
        keeping.extract(self._core, said.content, said.role, said.preset)

    def put_off(self) -> bool:
        """Leave the capture in the spool, so that the agent need not wait for the model to read many sentences."""
        if self._core.store.path:
            fields = {"clientId": self._conversation.client, "timestamp": self._at.isoformat(), "answered": True}
            with suppress(OSError, Storage):
                spooling.leave(self._core.home, msgspec.to_builtins(self._params) | fields)
                return True
        return False

    def take_back(self) -> None:
        with suppress(Storage), self._core.store.write(durable=False) as db:
            self._core.part(Conversations).abandoned.append((self._conversation, self._at))
            forget = conversations.restart if self._params.event == "restart" else conversations.take_back
            forget(db, self._conversation, self._at)
            if self._params.event in ("start", "restart"):
                self._add(db, [_BRIEF_OWED])

    def _is_awaited(self) -> bool:
        """Ask inside a transaction, which keeps `take_back` from coming between."""
        return (self._conversation, self._at) not in self._core.part(Conversations).abandoned

    def _add(self, db: Db, marks: list[int]) -> None:
        if self._params.session_id:
            conversations.add(db, self._conversation, self._place.partition, marks, self._at)


def _query(prompt: str) -> str:
    """A long prompt says what it wants at its start or its end, with pasted material between. Tokens cost time."""
    text = context.strip(prompt).strip()
    start = clip_to_tokens(text, _QUERY_END_TOKENS).removesuffix("…")
    rest = text[len(start) :]
    return start + clip_to_tokens(rest[::-1], _QUERY_END_TOKENS)[::-1]
