"""Where a daemon keeps its state. Hooks and forwarders import this, so it imports next to nothing."""

import json
import os
from pathlib import Path
from typing import Any

from memoryd import system
from memoryd.errors import BadParams


class Home:
    """The folder that holds one daemon's database, config, socket and log."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        chosen = path or os.environ.get("MEMORYD_HOME")
        if not chosen:
            import platformdirs

            chosen = platformdirs.user_data_path("memoryd")
        self.path = _folder(chosen, "MEMORYD_HOME")
        self.database = self.path / "memory.db"
        self.config = self.path / "config.toml"
        self.log = self.path / "daemon.log"
        self.daemon_lock = self.path / "daemon.lock"
        self.backup = self.path / "backup.db"
        self.damage_mark = self.path / "needs-repair"
        self.card = self.path / "daemon.json"

    @property
    def socket(self) -> Path:
        return system.socket_path(self.path)

    @property
    def launch_lock(self) -> Path:
        return self.socket.with_name(f"{self.socket.stem}.launch")

    def create(self) -> None:
        """Make the home and the socket's folder, private to this user."""
        system.make_private_folder(self.path)
        system.make_private_folder(self.socket.parent)

    def read_card(self) -> dict[str, Any] | None:
        """What the daemon wrote about itself. A daemon that stops in good order removes it; a killed one cannot."""
        try:
            card = json.loads(self.card.read_bytes())
        except OSError, ValueError, RecursionError:
            return None
        match card:
            case {"pid": int(pid), "version": str()} if 0 < pid < 1 << 31:
                return dict(card)
        return None


def model_cache() -> Path:
    """The folder of prepared models, which all homes share."""
    import platformdirs

    chosen = os.environ.get("MEMORYD_MODELS") or platformdirs.user_cache_path("memoryd") / "models"
    return _folder(chosen, "MEMORYD_MODELS")


def _folder(chosen: str | os.PathLike[str], variable: str) -> Path:
    try:
        path = Path(chosen).expanduser().resolve()
        os.fsencode(path).decode()
    except UnicodeError:
        raise BadParams(f"the path {chosen} is not UTF-8: set {variable} to another folder") from None
    except RuntimeError:
        raise BadParams(f"the path {chosen} names an unknown user or a loop of links: check {variable}") from None
    return path
