-- As usage.sql. Slurm 17.11 keeps only the largest task's peak, in KiB.
IF(s.max_rss < 4294967294 OR s.max_rss BETWEEN 4294967296 AND 1 << 46,
    CONCAT('2=', s.max_rss * 1024), ''), '', ''
