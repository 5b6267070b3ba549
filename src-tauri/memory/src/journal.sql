CREATE TABLE calls (
    n INTEGER PRIMARY KEY,
    timestamp TEXT NOT NULL,
    tool TEXT NOT NULL,
    op TEXT NOT NULL,
    node_id TEXT,
    node_type TEXT,
    input_bytes INTEGER NOT NULL,
    output_bytes INTEGER NOT NULL,
    latency_ms INTEGER,
    warnings_count INTEGER NOT NULL,
    client_id TEXT,
    error TEXT,
    -- Of a row from Lore's log, so that importing twice adds it once.
    origin TEXT UNIQUE
);
CREATE INDEX calls_by_node ON calls (node_id) WHERE node_id IS NOT NULL;
CREATE TRIGGER calls_stay BEFORE DELETE ON calls BEGIN SELECT RAISE(ABORT, 'the call log is append-only'); END;
CREATE TRIGGER calls_hold BEFORE UPDATE ON calls BEGIN SELECT RAISE(ABORT, 'the call log is append-only'); END;

CREATE TABLE renames (old TEXT NOT NULL, new TEXT NOT NULL);
CREATE TABLE sessions (id TEXT PRIMARY KEY, agent_name TEXT, started_at TEXT NOT NULL, ended_at TEXT, task_summary TEXT);
-- `gist` is what a card said when it was flagged. The flag lapses once it says something else.
CREATE TABLE dirty_flags (
    scope TEXT NOT NULL, target TEXT NOT NULL, reason TEXT NOT NULL, created_at TEXT NOT NULL,
    resolved_at TEXT, session_id TEXT, gist INTEGER
);
CREATE INDEX open_flags ON dirty_flags (target) WHERE resolved_at IS NULL;
CREATE TABLE update_log (action TEXT NOT NULL, summary TEXT, created_at TEXT NOT NULL, session_id TEXT, trace TEXT);

PRAGMA user_version = 1;
