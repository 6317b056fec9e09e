-- A row for each step of each selected job, or one for a job without steps. The order is the
-- index's own, so rows stream unsorted, and it keeps a job's steps together.
-- src/source/slurm/db_rows.c lists these columns in the same order.
SELECT j.job_db_inx, j.id_job, j.id_array_job, j.id_array_task, j.{het}_job_id, j.{het}_job_offset,
    j.id_assoc, j.id_user, j.id_qos, j.account, j.`partition`, j.job_name, j.derived_es,
    j.state, j.time_submit, j.time_start, j.time_end, j.time_suspended, j.nodes_alloc,
    j.mem_req, j.tres_alloc,
    s.id_step, s.state, s.exit_code, s.task_cnt, s.nodes_alloc, s.time_start, s.time_end,
    s.user_sec, s.sys_sec, s.user_usec + s.sys_usec, s.tres_alloc,
{usage}{detail}
FROM `{cluster}_job_table` AS j {index}
LEFT JOIN `{cluster}_step_table` AS s FORCE INDEX (PRIMARY) ON s.job_db_inx = j.job_db_inx
WHERE {conditions} AND {share}
ORDER BY j.time_end, j.time_eligible, j.job_db_inx
