"""Sync between machines, through change files in a folder or a bucket.

`schedule` is all that loads with the daemon. `exchange` runs one sync over a `link`, by `pulling` and `pushing`.
"""
