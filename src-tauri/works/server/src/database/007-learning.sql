-- `record` and `readmes` are JSON. Lists read only the first.
CREATE TABLE lessons (
    tenant_id TEXT NOT NULL REFERENCES tenants (id),
    id TEXT NOT NULL,
    position BIGINT NOT NULL,
    record TEXT NOT NULL,
    readmes TEXT NOT NULL,
    PRIMARY KEY (tenant_id, id)
);
