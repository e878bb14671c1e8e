"""Keeps the store recoverable: the rolling backup, backups on request, audits and repair."""
