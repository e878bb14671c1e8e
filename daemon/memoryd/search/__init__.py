"""Finds memories by meaning and keyword. It is given a partition's key, and knows nothing of who is asking."""
