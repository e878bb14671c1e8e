"""Finds the sentences of a dialog message that are worth remembering. It stores nothing and knows no daemon."""

from memoryd.capture.dialog.classifier import Role
from memoryd.capture.dialog.extraction import Candidate, Category, Preset, extract

__all__ = ["Candidate", "Category", "Preset", "Role", "extract"]
