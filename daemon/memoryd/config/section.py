"""The base of every config section."""

import msgspec


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A TOML table in which a misspelt key is an error."""
