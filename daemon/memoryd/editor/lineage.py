"""Works out which text on disk a buffer descends from. No editor says when it reloads, or truly took an edit."""

from collections import deque
from typing import NamedTuple

from memoryd.editor import threeway

_MOST_VERSIONS = 32
_MOST_TYPED = 256


class _Offer(NamedTuple):
    merged: threeway.Merged
    disk: str


class Lineage:
    """`base` is the disk's text that the buffer was last in step with, and all else in the buffer is the user's.
    `is_behind` says that the daemon has written since. `has_conflict` rises when a change had to be left out."""

    def __init__(self, base: str, *, is_replayed: bool) -> None:
        self.base = base
        self.is_behind = is_replayed
        self._is_guess = not is_replayed
        self.has_conflict = False
        self._is_changed = False
        self._versions: deque[str] = deque(maxlen=_MOST_VERSIONS)
        self._typed: deque[int] = deque(maxlen=_MOST_TYPED)
        self._offer: _Offer | None = None

    def buffer_was(self, mark: int) -> None:
        """Note each text of the buffer, by its fingerprint."""
        self._typed.append(mark)
        if self._offer and fingerprint(self._offer.merged.text) == mark:
            self.has_conflict |= self._offer.merged.has_conflict
            self._advance(self._offer.disk)
        elif (reloaded := next((each for each in self._versions if fingerprint(each) == mark), None)) is not None:
            self._advance(reloaded)
            self._is_changed = False

    def disk_was(self, text: str) -> None:
        """A text that the buffer has had, and that the daemon did not write, was saved from it."""
        if self._is_guess:
            # A buffer may be opened with changes, such as those that its editor kept over a restart.
            self.base, self._is_guess = text, False
        if text == (self._versions[-1] if self._versions else self.base):
            return
        if fingerprint(text) in self._typed:
            typed = list(self._typed)
            self._settle(text)
            self._typed = deque(typed[typed.index(fingerprint(text)) :], _MOST_TYPED)
            self._is_changed = False
        else:
            self._versions.append(text)

    def written(self, before: str, after: str) -> None:
        self.disk_was(before)
        self._versions.append(after)
        self.is_behind = True

    def wanted(self, text: str, disk: str) -> str:
        """What a buffer should hold now. One with no changes is left for its editor to reload."""
        if fingerprint(text) == fingerprint(disk):
            self._settle(disk)
            self._is_changed = False
        self._is_changed |= fingerprint(text) != fingerprint(self.base)
        if not (self.is_behind and self._is_changed):
            return text
        self._pass_what_it_has(text)
        merged = threeway.merge(self.base, text, disk)
        if merged.text == text:
            self.has_conflict |= merged.has_conflict
            self._settle(disk)
        else:
            self._offer = _Offer(merged, disk)
        return merged.text

    def _settle(self, disk: str) -> None:
        self._versions.clear()
        self._advance(disk)
        self.is_behind = False

    def _pass_what_it_has(self, text: str) -> None:
        """Typing may arrive in one change with a reload or an edit, so that no fingerprint tells of them."""
        start = self.base
        for version in list(self._versions):
            if threeway.merge(self.base, text, version).text == text:
                self._advance(version)
        if self.base != start:
            self.has_conflict |= threeway.merge(start, text, self.base).has_conflict

    def _advance(self, base: str) -> None:
        if base in self._versions:
            while self._versions.popleft() != base:
                pass
        # The text from just before an edit may still be on its way to the disk.
        old = fingerprint(self.base)
        self._typed = deque((mark for mark in list(self._typed)[-2:] if mark != old), _MOST_TYPED)
        self.base, self._offer = base, None


def fingerprint(text: str) -> int:
    """Editors even out line ends, and some add a last one or send the BOM."""
    return hash(text.removeprefix("\ufeff").replace("\r\n", "\n").removesuffix("\n"))
