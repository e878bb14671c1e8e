"""The rotating log. It never holds the text of a memory or a query."""

import logging
import sys
import threading
import traceback
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

_FILE_BYTES = 1 << 20
_OLD_FILES = 2


def start(path: Path | None, level: str) -> None:
    """Log to a file, or to stderr if there is none or it cannot be written."""
    handler: logging.Handler = logging.StreamHandler()
    try:
        if path:
            path.touch(mode=0o600)
            handler = _PrivateFiles(path, maxBytes=_FILE_BYTES, backupCount=_OLD_FILES, encoding="utf-8")
    except OSError:
        pass
    handler.setFormatter(_WithoutText("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    ours = logging.getLogger("memoryd")
    ours.addHandler(handler)
    ours.setLevel(level.upper())
    # Libraries log whole messages, so what they say goes nowhere.
    logging.getLogger().addHandler(logging.NullHandler())
    logging.raiseExceptions = False
    threading.excepthook = lambda failure: ours.error("a thread failed", exc_info=sys.exc_info())


class _PrivateFiles(RotatingFileHandler):
    def doRollover(self) -> None:
        super().doRollover()
        Path(self.baseFilename).chmod(0o600)


class _WithoutText(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        """An exception's message may quote what it was given, so only its type and its stack are kept."""
        return "".join([*traceback.format_tb(ei[2]), ei[0].__name__])
