-- The memories that came into an account from outside it, until they are first pushed. Other machines may know their ids
-- as those of other memories.
CREATE TABLE migrated (memory INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE);
