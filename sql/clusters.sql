-- Deleted clusters too, because their jobs stay.
SELECT name, deleted, rpc_version FROM cluster_table ORDER BY name
