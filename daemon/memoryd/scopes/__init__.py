"""Decides which partition a request is about, and keeps callers inside theirs."""
