-- A `life` counts how often an id or a domain was deleted before. A deletion ends all versions of its own life, known
-- or not, and none of a later one.
ALTER TABLE versions ADD COLUMN life INTEGER NOT NULL DEFAULT 0;
ALTER TABLE domains ADD COLUMN life INTEGER NOT NULL DEFAULT 0;
