CREATE INDEX memories_captured ON memories (partition, level, project) WHERE captured AND state = 'active';

-- When a sentence was last captured in a place, so that old dialog, replayed, adds nothing, even after an erasure.
-- `digest` is a 32-bit checksum of the sentence, and `place` its project or session, or empty.
CREATE TABLE heard (
    partition INTEGER NOT NULL REFERENCES partitions,
    digest INTEGER NOT NULL,
    place TEXT NOT NULL,
    said INTEGER NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (partition, digest, place)
) WITHOUT ROWID;
CREATE INDEX heard_by_memory ON heard (partition, id);

-- A transcript dates a message a little after its hook does, so all that was said before an erasure counts as heard.
CREATE TRIGGER heard_until_erased AFTER DELETE ON memories WHEN old.captured BEGIN
    UPDATE heard SET said = max(said, unixepoch('subsec') * 1000000) WHERE partition = old.partition AND id = old.id;
END;
