-- The memories of each place in their order, so that a page of a quiet project does not read the busy ones.
CREATE INDEX memories_by_place ON memories (
    partition, state, level, CASE level WHEN 'project' THEN project WHEN 'session' THEN session ELSE '' END, created, born
) WHERE worktree IS NULL;
