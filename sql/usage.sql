-- For jobs.sql: the largest task's peak, the smallest's, and the sum of all.
s.tres_usage_in_max, s.tres_usage_in_min, s.tres_usage_in_tot
