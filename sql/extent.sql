-- The dates that a cluster's finished jobs cover, and whether a uid has any job.
SELECT (SELECT MIN(time_end) FROM `{cluster}_job_table` WHERE time_end > 0),
    (SELECT MAX(time_end) FROM `{cluster}_job_table` WHERE time_end > 0),
    EXISTS (SELECT 1 FROM `{cluster}_job_table` WHERE id_user = {uid})
