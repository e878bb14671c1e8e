"""Where a daemon keeps its state. Hooks and forwarders import this, so it imports next to nothing."""

import json
import os
from pathlib import Path
from typing import Any

from memoryd import system


class Home:
    """The folder that holds one daemon's database, config, socket and log."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        chosen = path or os.environ.get("MEMORYD_HOME")
        if not chosen:
            import platformdirs

            chosen = platformdirs.user_data_path("memoryd")
        self.path = Path(chosen).expanduser().resolve()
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
            card: dict[str, Any] = json.loads(self.card.read_bytes())
        except (OSError, ValueError):
            return None
        return card


def model_cache() -> Path:
    """The folder of prepared models, which all homes share."""
    import platformdirs

    chosen = os.environ.get("MEMORYD_MODELS") or platformdirs.user_cache_path("memoryd") / "models"
    return Path(chosen).expanduser().resolve()
