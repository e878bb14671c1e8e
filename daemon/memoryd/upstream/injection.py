"""Adds a client's relevant memories to the prompts that it sends through the proxy."""

import logging
import threading

from memoryd import context
from memoryd.core import Core, Part
from memoryd.protocol.base import Placed
from memoryd.scopes import places
from memoryd.scopes.callers import Caller
from memoryd.store.database import Changes
from memoryd.upstream import prompts
from memoryd.upstream.prompts import Format, Prompt

log = logging.getLogger(__name__)

_TURNS = 256
# Embedding the query is most of what the proxy adds to the first token, and takes longer with each token.
_QUERY_TOKENS = 80


class Injection(Part):
    """Each round of tool calls repeats the user's message. It gets the text that its first round got, since any other
    would spoil the cached prefix for all that follows it."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._given: dict[object, str] = {}
        self._lock = threading.Lock()

    def start(self) -> None:
        self.core.store.on_commit.append(self._forget_erased)

    def apply(self, caller: Caller, body: bytes, format: Format) -> bytes:
        """The body to send. It blocks. If memory fails, the prompt goes without it."""
        prompt = prompts.read(body, format)
        if prompt is None or context.is_fenced(prompt.text):
            return body
        try:
            addition = self._recall(caller, prompt)
        except Exception:
            log.exception("a prompt went upstream without memory")
            return body
        return prompt.extended(addition) if addition else body

    def _recall(self, caller: Caller, prompt: Prompt) -> str:
        query, given = prompts.query_for(prompt.text, _QUERY_TOKENS), self._given
        if not query:
            return ""
        roots = caller.roots or ()
        root = str(roots[0]) if len(roots) == 1 and roots[0].is_dir() else None
        place = places.resolve(self.core.store, caller, Placed(root=root))
        turn = (place.scope, place.worktree, prompt.turn)
        if prompt.is_continued and (earlier := given.get(turn)) is not None:
            return earlier
        text = context.recall(self.core, caller, place, query, self.core.config.proxy.max_tokens).text
        with self._lock:
            given[turn] = text
            if len(given) > _TURNS:
                del given[next(iter(given))]
        return text

    def _forget_erased(self, changes: Changes) -> None:
        # A recall that began before the erasure writes to the old table, which nothing reads any more.
        if changes.erased:
            self._given = {}
