-- Each statement reads its own snapshot and takes no lock. No server default may cut a result
-- short, and an export may wait an hour for its reader.
SET SESSION autocommit = 1, sql_select_limit = 18446744073709551615, sql_big_selects = 1,
    net_write_timeout = 3600
