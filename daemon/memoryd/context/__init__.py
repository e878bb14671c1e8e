"""Chooses the memories that belong in a prompt, and writes them as a block of data."""

from memoryd.context.choosing import recall
from memoryd.context.fence import is_fenced, strip

__all__ = ["is_fenced", "recall", "strip"]
