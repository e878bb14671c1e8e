"""A command table with the types that are hardest to carry into other languages."""
