"""Runs memoryd and its peers through the same measurements. `scripts/bench peers` is the way in."""
