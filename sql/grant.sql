-- An account that can only read the accounting database. Choose a password, set the host that
-- memreport runs on and the database's name (StorageLoc), then run this as the server's root.
CREATE USER 'memreport'@'localhost' IDENTIFIED BY 'CHANGE-ME';
GRANT SELECT ON `slurm_acct_db`.* TO 'memreport'@'localhost';
