"""Fits the weights of the ranking signals: `python -m scripts.fitting`."""
