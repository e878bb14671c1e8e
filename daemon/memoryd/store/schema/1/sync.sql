-- The version of each workspace file that sync last saw. `ancestors` lists earlier versions, joined by spaces, and
-- `digest` is that of the text, or NULL once the file is erased. `added` maps, as JSON, the id of each of the file's
-- pieces to the version that added it. `ended` lists the versions of its earlier lives, and `heir` is the partition
-- that the last of those moved to.
CREATE TABLE file_versions (
    partition INTEGER NOT NULL REFERENCES partitions,
    project TEXT NOT NULL,
    life INTEGER NOT NULL,
    version TEXT NOT NULL,
    ancestors TEXT NOT NULL,
    digest INTEGER,
    added TEXT NOT NULL,
    ended TEXT NOT NULL,
    heir INTEGER,
    PRIMARY KEY (partition, project)
) WITHOUT ROWID;
