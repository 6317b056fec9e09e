-- The names of the qualities of service, deleted ones included.
SELECT id, name FROM qos_table
