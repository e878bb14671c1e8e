CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Keys are never used twice, so a key that was resolved earlier cannot lead into another partition.
-- `tick` counts this partition's versions on this machine; with `epoch` it makes the subscribers' clock.
CREATE TABLE partitions (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    scope TEXT NOT NULL UNIQUE,
    epoch TEXT NOT NULL DEFAULT (lower(hex(randomblob(6)))),
    tick INTEGER NOT NULL DEFAULT 0,
    lamport INTEGER NOT NULL DEFAULT 0
);

-- The current state of each memory. `body` is its record as JSON, and the columns from `level` to `terms` are derived
-- from it. `born` is the tick of its first version. A row with a `worktree` is a file's text, and has no versions.
CREATE TABLE memories (
    row INTEGER PRIMARY KEY AUTOINCREMENT,
    partition INTEGER NOT NULL REFERENCES partitions,
    id TEXT NOT NULL,
    born INTEGER NOT NULL,
    worktree TEXT,
    access_count INTEGER NOT NULL DEFAULT 0,
    last_accessed INTEGER,
    level TEXT NOT NULL,
    project TEXT,
    session TEXT,
    state TEXT NOT NULL,
    speaker TEXT,
    captured INTEGER NOT NULL,
    created INTEGER NOT NULL,
    digest INTEGER NOT NULL,
    terms BLOB NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (partition, id)
);
CREATE INDEX memories_newest ON memories (partition, state, created, born, level, project, session, worktree);
CREATE INDEX memories_by_text ON memories (partition, digest);
CREATE VIEW stored AS SELECT * FROM memories WHERE worktree IS NULL;

-- `tag` is in lower case, in any script.
CREATE TABLE tags (
    memory INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    tag TEXT NOT NULL,
    spelling TEXT NOT NULL,
    partition INTEGER NOT NULL,
    PRIMARY KEY (memory, tag)
) WITHOUT ROWID;
CREATE INDEX tags_by_name ON tags (partition, tag, spelling);

-- Every change, for history, subscriptions and sync. `parents` is a list of version ids, joined by spaces. A `head`
-- has no children. Erasing a memory empties the `body` of all its versions, and adds one whose change is `deleted`,
-- or `moved`.
-- `life` is drawn when a memory is made. A deletion ends all versions of its own life, and none of another.
CREATE TABLE versions (
    partition INTEGER NOT NULL REFERENCES partitions,
    tick INTEGER NOT NULL,
    id TEXT NOT NULL,
    version TEXT NOT NULL,
    parents TEXT NOT NULL,
    lamport INTEGER NOT NULL,
    head INTEGER NOT NULL,
    change TEXT NOT NULL,
    life INTEGER NOT NULL DEFAULT 0,
    body TEXT,
    UNIQUE (partition, tick)
);
CREATE INDEX versions_by_memory ON versions (partition, id, head);

-- Signed bytes, one vector for each chunk of a text. All come from the model that the `vector_model` setting names.
CREATE TABLE vectors (
    memory INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    chunk INTEGER NOT NULL,
    vector BLOB NOT NULL,
    PRIMARY KEY (memory, chunk)
) WITHOUT ROWID;

-- The memories that await a vector. A new text gets a new ticket, so the vector of an old text is never stored.
CREATE TABLE backlog (
    memory INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    ticket INTEGER NOT NULL DEFAULT (random())
);

-- Projects that turned out to be one share a `family`, which is the id that new memories get.
CREATE TABLE projects (id TEXT PRIMARY KEY, family TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX projects_by_family ON projects (family);

-- `witness` is a commit that the folder held, which tells a changed remote from another repository at the same path.
CREATE TABLE project_aliases (alias TEXT PRIMARY KEY, project TEXT NOT NULL, witness TEXT) WITHOUT ROWID;
CREATE INDEX project_aliases_by_project ON project_aliases (project);

-- `life` counts how often the domain was deleted and then made again.
CREATE TABLE domains (
    partition INTEGER PRIMARY KEY REFERENCES partitions,
    name TEXT NOT NULL,
    deleted INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 1,
    life INTEGER NOT NULL DEFAULT 0
);

-- `partition` is set while `binding` names a domain that exists.
CREATE TABLE clients (
    id TEXT PRIMARY KEY,
    name TEXT,
    binding TEXT,
    partition INTEGER REFERENCES partitions
) WITHOUT ROWID;
CREATE TABLE client_aliases (alias TEXT PRIMARY KEY, client TEXT NOT NULL REFERENCES clients) WITHOUT ROWID;

CREATE TABLE runs (id TEXT PRIMARY KEY, partition INTEGER NOT NULL REFERENCES partitions) WITHOUT ROWID;
