-- `slug` is in the link, and so is not the id. `details` is JSON, as the author first sent it.
CREATE TABLE works (
    id TEXT PRIMARY KEY,
    tenant_id TEXT NOT NULL REFERENCES tenants (id),
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    project_key TEXT NOT NULL,
    slug TEXT NOT NULL UNIQUE,
    details TEXT NOT NULL,
    cover_key TEXT NOT NULL,
    -- Zero for none.
    live_version BIGINT NOT NULL,
    taken_down TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    submitted_at BIGINT NOT NULL,
    UNIQUE (user_id, project_key)
);
CREATE INDEX works_by_submission ON works (tenant_id, submitted_at, id);

-- `record` is JSON and repeats `status`. `source_files` and `build_files` are the verified listings.
CREATE TABLE work_versions (
    work_id TEXT NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    number BIGINT NOT NULL,
    operation_id TEXT NOT NULL,
    status TEXT NOT NULL,
    record TEXT NOT NULL,
    source_files TEXT NOT NULL,
    build_files TEXT NOT NULL,
    source_key TEXT NOT NULL,
    build_key TEXT NOT NULL,
    -- A reviewer's link, which works until then.
    preview_slug TEXT NOT NULL UNIQUE,
    preview_until BIGINT NOT NULL,
    PRIMARY KEY (work_id, number)
);
