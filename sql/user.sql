-- One user's associations, each with the uids of its first and last job, so that the job table's
-- index on uid can be used from a machine that does not know the user.
SELECT a.id_assoc, a.`user`,
    (SELECT id_user FROM `{cluster}_job_table` {index} WHERE id_assoc = a.id_assoc
        ORDER BY id_assoc, job_db_inx LIMIT 1),
    (SELECT id_user FROM `{cluster}_job_table` {index} WHERE id_assoc = a.id_assoc
        ORDER BY id_assoc DESC, job_db_inx DESC LIMIT 1)
FROM `{cluster}_assoc_table` AS a
WHERE CAST(a.`user` AS BINARY) IN ({names})
