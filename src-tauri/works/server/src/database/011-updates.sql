-- The whole server's. Their files count as the first tenant's.
CREATE TABLE app_releases (
    id TEXT PRIMARY KEY,
    platform TEXT NOT NULL,
    version TEXT NOT NULL,
    file_name TEXT NOT NULL,
    file_key TEXT NOT NULL REFERENCES tenant_files (key) ON DELETE CASCADE,
    signature TEXT NOT NULL,
    notes TEXT NOT NULL,
    published BIGINT NOT NULL,
    uploaded_by TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    UNIQUE (platform, version)
);
