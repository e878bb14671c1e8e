-- The memory files that each partition has opened. `folder` is the absolute top of a worktree or, for one of the
-- daemon's own workspace files, the name of its folder under `workspaces/`. That name says nothing of the partition,
-- so a migration moves no file.
CREATE TABLE project_files (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    partition INTEGER NOT NULL REFERENCES partitions,
    project TEXT NOT NULL,
    folder TEXT NOT NULL,
    is_open INTEGER NOT NULL DEFAULT 1,
    UNIQUE (partition, folder)
);
CREATE INDEX project_files_by_folder ON project_files (folder);

-- Workspace folders that are still to be removed, after their text has gone into the folder `heir` if there is one.
CREATE TABLE leftover_workspaces (folder TEXT PRIMARY KEY, heir TEXT);

-- The worktrees on whose file the owner ran `init`.
CREATE TABLE initialised_roots (folder TEXT PRIMARY KEY, project TEXT NOT NULL) WITHOUT ROWID;
