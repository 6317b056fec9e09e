-- The mail ledger, in SQLite. Times are Unix seconds; a night is the end of a run's window.
BEGIN;

CREATE TABLE runs (
    night INTEGER NOT NULL,
    since INTEGER NOT NULL, -- kills from before the first window are not news
    digest_sent INTEGER NOT NULL DEFAULT 0
);

-- A row is committed as 'unknown' before sendmail starts, so a crash cannot repeat a message.
CREATE TABLE messages (
    id INTEGER PRIMARY KEY,
    night INTEGER NOT NULL,
    user TEXT NOT NULL,
    address TEXT NOT NULL,
    subject TEXT NOT NULL,
    efficiency REAL,
    fate TEXT NOT NULL CHECK (fate IN ('unknown', 'sent', 'refused')),
    detail TEXT NOT NULL,
    reported INTEGER NOT NULL DEFAULT 0 -- to the administrators
);
CREATE INDEX messages_by_user ON messages (user, night);

-- What a message that was not refused said about each workload.
CREATE TABLE points (
    message INTEGER NOT NULL REFERENCES messages,
    user TEXT NOT NULL,
    cluster TEXT NOT NULL,
    workload TEXT NOT NULL,
    cores INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('kill', 'waste', 'fixed')),
    requested_bytes INTEGER NOT NULL, -- -1 is unknown
    advised_bytes INTEGER NOT NULL,
    times INTEGER NOT NULL, -- how often its waste has been raised; at least 1
    PRIMARY KEY (user, cluster, workload, cores, message)
) WITHOUT ROWID;
CREATE INDEX points_by_message ON points (message);

-- The killed runs that such a message covered.
CREATE TABLE kills (
    message INTEGER NOT NULL REFERENCES messages,
    user TEXT NOT NULL,
    cluster TEXT NOT NULL,
    job_id TEXT NOT NULL,
    ended INTEGER NOT NULL,
    PRIMARY KEY (user, cluster, job_id, ended)
) WITHOUT ROWID;
CREATE INDEX kills_by_message ON kills (message);

-- Each user's newest --stop, --snooze or --resume.
CREATE TABLE choices (
    user TEXT PRIMARY KEY,
    made_us INTEGER NOT NULL,
    quiet_until INTEGER NOT NULL
);

PRAGMA user_version = 1;
COMMIT;
