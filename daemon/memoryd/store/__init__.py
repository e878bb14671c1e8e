"""The SQLite store. All SQL lives in this package, which knows nothing of callers, commands or models."""
