-- One user's associations, each with the uids of its first and last job, so that the job table's
-- index on uid can be used from a machine that does not know the user.
SELECT a.id_assoc, a.`user`,
    (SELECT id_user FROM `{cluster}_job_table` WHERE job_db_inx =
        (SELECT MIN(job_db_inx) FROM `{cluster}_job_table` WHERE id_assoc = a.id_assoc)),
    (SELECT id_user FROM `{cluster}_job_table` WHERE job_db_inx =
        (SELECT MAX(job_db_inx) FROM `{cluster}_job_table` WHERE id_assoc = a.id_assoc))
FROM `{cluster}_assoc_table` AS a
WHERE CAST(a.`user` AS BINARY) IN ({names})
