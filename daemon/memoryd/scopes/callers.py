"""Who is asking: the owner, or a confined client."""

import os
from dataclasses import dataclass
from pathlib import Path

from memoryd.errors import BadParams, Forbidden


@dataclass
class Caller:
    """The owner until it has a `client_id`. If `roots` is set, it may name only those folders and what lies in them."""

    client_id: str | None = None
    roots: tuple[Path, ...] | None = None

    @property
    def is_owner(self) -> bool:
        return self.client_id is None

    def confine(self, client_id: str, roots: list[str] | None = None) -> None:
        """Confinement is for good: doing it again may narrow the roots, and nothing else."""
        if self.client_id not in (None, client_id):
            raise Forbidden(f"this connection is registered as {self.client_id}, and stays so")
        if roots is not None:
            self.roots = tuple(self.folder(root, "roots") for root in roots)
        self.client_id = client_id

    def folder(self, named: str, field: str = "root") -> Path:
        """The real path of a folder that the caller names, if it may."""
        if not os.path.isabs(named) or "\0" in named:
            raise BadParams(f"`{field}` must be an absolute path")
        path = Path(os.path.realpath(named))
        if not self.reaches(path):
            raise Forbidden(f"`{field}` lies outside the roots that this client registered")
        return path

    def reaches(self, path: Path) -> bool:
        return self.roots is None or any(path.is_relative_to(root) for root in self.roots)
