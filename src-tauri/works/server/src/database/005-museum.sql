-- Like `files`, for what belongs to no one person.
CREATE TABLE tenant_files (
    key TEXT PRIMARY KEY,
    tenant_id TEXT NOT NULL REFERENCES tenants (id),
    bytes BIGINT NOT NULL,
    sha256 TEXT NOT NULL
);

-- Which starter content a tenant has been given, so that what it has deleted stays deleted.
CREATE TABLE starter_content (
    tenant_id TEXT NOT NULL REFERENCES tenants (id),
    name TEXT NOT NULL,
    PRIMARY KEY (tenant_id, name)
);

-- `record` is JSON. The columns after it repeat parts of it, for searching.
CREATE TABLE museum_prompts (
    tenant_id TEXT NOT NULL REFERENCES tenants (id),
    id TEXT NOT NULL,
    added_at BIGINT NOT NULL,
    record TEXT NOT NULL,
    status TEXT NOT NULL,
    scene TEXT NOT NULL,
    style TEXT NOT NULL,
    subject TEXT NOT NULL,
    words TEXT NOT NULL,
    PRIMARY KEY (tenant_id, id)
);

CREATE INDEX museum_prompts_by_time ON museum_prompts (tenant_id, added_at, id);
