-- The ids under which tres_alloc counts GPUs, of any type and of each type.
SELECT id, name FROM tres_table WHERE type = 'gres' AND (name = 'gpu' OR name LIKE 'gpu:%')
