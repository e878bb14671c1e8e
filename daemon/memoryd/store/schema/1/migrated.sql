-- The memories that came into a partition from another, until they are first pushed. Other machines may know their ids
-- as those of other memories.
CREATE TABLE migrated (memory INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE);
