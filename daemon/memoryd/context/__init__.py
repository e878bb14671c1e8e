"""Chooses the memories that belong in a prompt, and writes them as a block of data.

`recall` does it all. `candidates` and `present` are its two halves, for a caller that joins several queries.
"""

from memoryd.context.choosing import candidates, present, recall
from memoryd.context.fence import is_fenced, strip
from memoryd.context.notes import Note

__all__ = ["Note", "candidates", "is_fenced", "present", "recall", "strip"]
