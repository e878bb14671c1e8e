"""Keeps secrets out of what is written to a memory file, and out of what is taken from one."""

from typing import TypeVar

from memoryd import redaction
from memoryd.core import Core

T = TypeVar("T")


class Redactor:
    """Redacts values unless the owner has turned that off, and counts the secrets."""

    def __init__(self, core: Core) -> None:
        self.count = 0
        self._is_on = core.config.capture.redact_secrets

    def __call__(self, value: T) -> T:
        if not self._is_on or value is None:
            return value
        clean, count = redaction.redact_json(value)
        self.count += count
        return clean

    def whole_file(self, text: str) -> str:
        """Every line keeps its number. A file is redacted whole, since a private key may span several passages."""
        pieces, done = [], 0
        for secret in redaction.find(text) if self._is_on else ():
            pieces += [text[done : secret.start], redaction.MARK, "\n" * text.count("\n", secret.start, secret.end)]
            done = secret.end
        return "".join(pieces) + text[done:]
