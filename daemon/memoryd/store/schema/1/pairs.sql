-- The short memories that were written one by one, and so may be a change of mind. Only these are ever superseded by
-- memoryd itself. `said` is when one was last stated, and `judged` whether it has been compared with its neighbours since.
-- `roots` lists, as JSON, the only folders that its writer could reach, which binds what follows from it.
CREATE TABLE statements (
    memory INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    partition INTEGER NOT NULL,
    said INTEGER NOT NULL,
    roots TEXT,
    judged INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX statements_unjudged ON statements (partition) WHERE NOT judged;

-- Two memories of which the newer may replace the older. A pair is `settled` once a person has said that both hold.
CREATE TABLE pairs (
    older INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    newer INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    likelihood REAL NOT NULL,
    settled INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (older, newer)
) WITHOUT ROWID;
CREATE INDEX pairs_by_newer ON pairs (newer);

-- Memories move one at a time, so a pair outlives a move, and counts only while both are in one partition.
CREATE VIEW open_pairs AS
SELECT older, newer, likelihood, a.partition, a.level, a.project, a.session
FROM pairs CROSS JOIN memories a ON a.row = older CROSS JOIN memories b ON b.row = newer
WHERE NOT settled AND a.partition = b.partition AND a.state = 'active' AND b.state = 'active';

CREATE TRIGGER statements_move AFTER UPDATE OF partition ON memories BEGIN
    UPDATE statements SET partition = new.partition WHERE memory = new.row;
END;

CREATE TRIGGER pairs_end AFTER UPDATE OF digest, level, project, session ON memories
WHEN old.digest != new.digest OR old.level != new.level
    OR new.level = 'project' AND old.project IS NOT new.project
    OR new.level = 'session' AND old.session IS NOT new.session
BEGIN
    DELETE FROM pairs WHERE older = new.row OR newer = new.row;
END;
