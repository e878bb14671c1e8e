"""The base of every config section, and the check that its paths share."""

import os

import msgspec


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A TOML table in which a misspelt key is an error."""


def require_path(key: str, path: str) -> None:
    if "\0" in path:
        raise ValueError(f"`{key}` must hold no NUL character")
    if os.path.expanduser(path).startswith("~"):
        raise ValueError(f"`{key}` starts with the home of a user who does not exist")
