"""Projects: which folder is which project."""
