-- The nodes that serve one PostgreSQL database. `keys` and `store` stand for what they must have in common.
CREATE TABLE nodes (
    id TEXT PRIMARY KEY,
    keys TEXT NOT NULL,
    store TEXT NOT NULL,
    seen_at BIGINT NOT NULL
);

CREATE INDEX work_versions_pending ON work_versions (work_id) WHERE status = 'pending';
