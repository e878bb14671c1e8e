"""The spool: a private folder of hook events that the daemon has yet to handle, one file each."""

import json
import os
import time
from pathlib import Path
from typing import Any

from memoryd import drafts, redaction, system
from memoryd.home import Home


def leave(home: Home, event: dict[str, Any]) -> None:
    """Put an event on disk, without its secrets. The daemon sees it whole or not at all."""
    folder = _folder(home)
    home.create()
    system.make_private_folder(folder)
    body = json.dumps(event | {"text": redaction.redact(event["text"])[0]}).encode()
    path = folder / f"{time.time_ns()}-{os.getpid()}.json"
    with drafts.beside(path) as draft:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(body)
        draft.rename(path)


def waiting(home: Home) -> list[Path]:
    """The events' files, oldest first. What a killed hook left half written is removed."""
    drafts.sweep(_folder(home))
    return sorted(_folder(home).glob("*.json"))


def _folder(home: Home) -> Path:
    return home.path / "spool"
