"""The ids that memoryd gives to memories that come without one."""

import re
import secrets

_GENERATED = re.compile(r"m_[0-9a-f]{16}")


def generate(digest: str | None = None) -> str:
    """A random id, or the one that stands for a hexadecimal digest."""
    return f"m_{(digest or secrets.token_hex(8))[:16]}"


def is_generated(id: str) -> bool:
    """Two memories never get the same of these by chance."""
    return _GENERATED.fullmatch(id) is not None
