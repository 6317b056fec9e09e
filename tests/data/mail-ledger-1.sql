-- A dump of a mail ledger of format version 1. Every release must read it; never edit it.
BEGIN TRANSACTION;
CREATE TABLE choices (
    user TEXT PRIMARY KEY,
    made_us INTEGER NOT NULL,
    quiet_until INTEGER NOT NULL
);
INSERT INTO "choices" VALUES('eve',1767500000000000,253402300799);
CREATE TABLE kills (
    message INTEGER NOT NULL REFERENCES messages,
    user TEXT NOT NULL,
    cluster TEXT NOT NULL,
    job_id TEXT NOT NULL,
    ended INTEGER NOT NULL,
    PRIMARY KEY (user, cluster, job_id, ended)
) WITHOUT ROWID;
INSERT INTO "kills" VALUES(1,'ann','east','1000',1767535200);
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
INSERT INTO "messages" VALUES(1,1767578400,'ann','ann@example.org','assemble ran out of memory: try --mem-per-cpu=3G',NULL,'sent','',1);
INSERT INTO "messages" VALUES(2,1767578400,'bob','bob@example.org','align needs less memory: --mem-per-cpu=2304M would do',0.125,'sent','',1);
INSERT INTO "messages" VALUES(3,1767578400,'cat','cat@example.org','align needs less memory: --mem-per-cpu=2304M would do',0.125,'sent','',1);
INSERT INTO "messages" VALUES(4,1767578400,'dan','dan@example.org','align needs less memory: --mem-per-cpu=2304M would do',0.125,'refused','sendmail failed with exit status 75',1);
CREATE TABLE points (
    message INTEGER NOT NULL REFERENCES messages,
    user TEXT NOT NULL,
    cluster TEXT NOT NULL,
    workload TEXT NOT NULL,
    cores INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('kill', 'waste', 'fixed')),
    requested_bytes INTEGER NOT NULL, -- -1 is unknown
    advised_bytes INTEGER NOT NULL,
    times INTEGER NOT NULL, -- messages in a row that said so
    PRIMARY KEY (user, cluster, workload, cores, message)
) WITHOUT ROWID;
INSERT INTO "points" VALUES(1,'ann','east','assemble',4,'kill',8589934592,12884901888,1);
INSERT INTO "points" VALUES(2,'bob','east','align',4,'waste',68719476736,9663676416,1);
INSERT INTO "points" VALUES(3,'cat','east','align',4,'waste',68719476736,9663676416,1);
CREATE TABLE runs (
    night INTEGER NOT NULL,
    since INTEGER NOT NULL, -- kills from before the first window are not news
    digest_sent INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "runs" VALUES(1767578400,1766973600,1);
CREATE INDEX messages_by_user ON messages (user, night);
CREATE INDEX points_by_message ON points (message);
CREATE INDEX kills_by_message ON kills (message);
COMMIT;
PRAGMA user_version = 1;
