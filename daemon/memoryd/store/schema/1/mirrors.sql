-- The memories that have a line in a project's memory file. A row outlives its memory until that line is removed.
-- `folder` is a worktree, or null for the project's workspace file. `entry` and `digest` are the line's id and the
-- digest of its text, or null while there is no line. `held` says that the memory's last change was made by a client
-- that may not reach the file.
CREATE TABLE mirrors (
    memory INTEGER PRIMARY KEY,
    partition INTEGER NOT NULL REFERENCES partitions,
    project TEXT NOT NULL,
    folder TEXT,
    section TEXT NOT NULL,
    entry TEXT,
    digest INTEGER,
    held INTEGER NOT NULL DEFAULT 0
);
