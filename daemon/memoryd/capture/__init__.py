"""Automatic capture: deciding what in a conversation or an event is worth remembering."""
