-- The user of each association, deleted ones included.
SELECT id_assoc, `user` FROM `{cluster}_assoc_table` WHERE `user` <> ''
