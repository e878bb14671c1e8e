"""Reads text for search: a memory's terms and traits, and what a query asks for."""

from memoryd.keywords.packing import pack
from memoryd.keywords.terms import weigh

__all__ = ["VERSION", "pack", "weigh"]

# Raise this whenever a text would be packed otherwise: stored terms are then made again.
VERSION = 2
