-- No rows: only which columns and indexes this release of Slurm has.
SELECT * FROM `{cluster}_job_table` AS j {indexes}, `{cluster}_step_table` AS s LIMIT 0
