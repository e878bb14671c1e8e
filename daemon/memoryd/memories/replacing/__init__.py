"""Judges whether one statement replaces another. It stores nothing and knows no daemon."""
