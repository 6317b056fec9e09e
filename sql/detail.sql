-- For jobs.sql: what only the view of one job shows.
, j.cpus_req, s.step_name, s.nodelist, {node}
