"""Projects' memory files in a running daemon: which file a place means, and keeping it watched and searchable.

`Workspaces.open` gives a place's file, and `editing` changes it. `locating` tells about it without opening it, and
`transferring` reaches the daemon's own workspace files. All of it blocks, so call it on a worker thread and outside any
transaction; from inside one, use `db.changed.afterwards`.
"""
