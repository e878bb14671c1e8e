-- The memories that are filed as standing rules, by place, so that an opening brief does not read a whole partition.
CREATE INDEX memories_standing ON memories (
    partition, level, CASE level WHEN 'project' THEN project WHEN 'session' THEN session ELSE '' END, created
) WHERE state = 'active' AND worktree IS NULL AND lower(json_extract(body, '$.category')) IN (
    'preference', 'constraint', 'rule', 'convention', 'style', 'audience', 'length', 'format'
);
