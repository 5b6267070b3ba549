-- Only `status` ever changes. `manifest` is JSON, and `position` orders a tenant's releases.
CREATE TABLE plugin_releases (
    id TEXT PRIMARY KEY,
    tenant_id TEXT NOT NULL REFERENCES tenants (id),
    plugin_id TEXT NOT NULL,
    version TEXT NOT NULL,
    position BIGINT NOT NULL,
    manifest TEXT NOT NULL,
    file_key TEXT NOT NULL REFERENCES tenant_files (key) ON DELETE CASCADE,
    status TEXT NOT NULL,
    uploaded_by TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    UNIQUE (tenant_id, plugin_id, version)
);

CREATE TABLE plugin_library (
    tenant_id TEXT NOT NULL REFERENCES tenants (id),
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    plugin_id TEXT NOT NULL,
    PRIMARY KEY (user_id, plugin_id)
);
CREATE INDEX plugin_library_by_tenant ON plugin_library (tenant_id, plugin_id);

CREATE TABLE data_collections (
    id TEXT PRIMARY KEY,
    tenant_id TEXT NOT NULL REFERENCES tenants (id),
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    project_key TEXT NOT NULL,
    project_name TEXT NOT NULL,
    name TEXT NOT NULL,
    description TEXT NOT NULL,
    UNIQUE (user_id, project_key, name)
);

-- `value` is JSON. `position` grows with each write to the collection, since many share a second.
CREATE TABLE data_documents (
    collection_id TEXT NOT NULL REFERENCES data_collections (id) ON DELETE CASCADE,
    id TEXT NOT NULL,
    position BIGINT NOT NULL,
    value TEXT NOT NULL,
    bytes BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    PRIMARY KEY (collection_id, id)
);
CREATE INDEX data_documents_in_order ON data_documents (collection_id, position);
