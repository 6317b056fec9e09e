-- For jobs.sql: a job is a user's by its association, or if that names nobody, by its uid.
AND (j.id_assoc IN ({associations}) OR j.id_user = {uid} AND NOT EXISTS
    (SELECT 1 FROM `{cluster}_assoc_table` AS a WHERE a.id_assoc = j.id_assoc AND a.`user` <> ''))
