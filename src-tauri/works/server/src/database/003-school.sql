-- Points are stored in thousandths. A NULL allowance is no cap at that level.
ALTER TABLE tenants ADD COLUMN period TEXT NOT NULL DEFAULT 'month';
ALTER TABLE tenants ADD COLUMN allowance_each BIGINT;
ALTER TABLE departments ADD COLUMN allowance_each BIGINT;
ALTER TABLE departments ADD COLUMN allowance BIGINT;
ALTER TABLE users ADD COLUMN allowance BIGINT;
-- What the school calls them. `name` is the profile's, which its owner can change.
ALTER TABLE users ADD COLUMN listed_name TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN disabled BIGINT NOT NULL DEFAULT 0;

CREATE INDEX users_by_tenant ON users (tenant_id, username_key);

CREATE TABLE teachings (
    tenant_id TEXT NOT NULL REFERENCES tenants (id),
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    department_id TEXT NOT NULL REFERENCES departments (id) ON DELETE CASCADE,
    PRIMARY KEY (user_id, department_id)
);

-- A console that was opened from the app signs out with it.
ALTER TABLE sessions ADD COLUMN parent_id TEXT REFERENCES sessions (id) ON DELETE CASCADE;
CREATE INDEX sessions_by_parent ON sessions (parent_id);

-- Console tickets and gateway tokens: short-lived, and good for one thing.
CREATE TABLE passes (
    hash TEXT PRIMARY KEY,
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    expires_at BIGINT NOT NULL
);

CREATE INDEX passes_by_session ON passes (session_id);

CREATE TABLE audit (
    id TEXT PRIMARY KEY,
    tenant_id TEXT NOT NULL REFERENCES tenants (id),
    at BIGINT NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    summary TEXT NOT NULL
);

CREATE INDEX audit_by_time ON audit (tenant_id, at, id);

CREATE TABLE vendors (
    tenant_id TEXT NOT NULL REFERENCES tenants (id),
    id TEXT NOT NULL,
    provider TEXT NOT NULL,
    name TEXT NOT NULL,
    base_url TEXT NOT NULL,
    sealed_key TEXT,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (tenant_id, id)
);

CREATE TABLE slot_models (
    tenant_id TEXT NOT NULL,
    ability TEXT NOT NULL,
    model TEXT NOT NULL,
    vendor_id TEXT NOT NULL,
    position BIGINT NOT NULL,
    -- JSON: all that the administrator picked.
    picked TEXT NOT NULL,
    checked_at BIGINT,
    problem TEXT,
    PRIMARY KEY (tenant_id, ability, model),
    FOREIGN KEY (tenant_id, vendor_id) REFERENCES vendors (tenant_id, id) ON DELETE CASCADE
);

-- The ledger. `state` goes once from reserved to settled or refunded.
CREATE TABLE charges (
    id TEXT PRIMARY KEY,
    tenant_id TEXT NOT NULL REFERENCES tenants (id),
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    -- The user's class at the time, or ''.
    department_id TEXT NOT NULL,
    ability TEXT NOT NULL,
    model TEXT NOT NULL,
    state TEXT NOT NULL,
    reserved BIGINT NOT NULL,
    amount BIGINT NOT NULL,
    day BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE INDEX charges_by_user ON charges (user_id, created_at);
CREATE INDEX charges_open ON charges (department_id, user_id) WHERE state = 'reserved';

-- The ledger's sums, kept in its transactions, so that a balance reads a few rows.
CREATE TABLE usage_days (
    tenant_id TEXT NOT NULL REFERENCES tenants (id),
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    department_id TEXT NOT NULL,
    day BIGINT NOT NULL,
    ability TEXT NOT NULL,
    amount BIGINT NOT NULL,
    calls BIGINT NOT NULL,
    PRIMARY KEY (user_id, day, department_id, ability)
);

CREATE INDEX usage_by_department ON usage_days (department_id, day);
CREATE INDEX usage_by_tenant ON usage_days (tenant_id, day);

-- Every stored file that is in use. A file never changes.
CREATE TABLE files (
    key TEXT PRIMARY KEY,
    tenant_id TEXT NOT NULL REFERENCES tenants (id),
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    bytes BIGINT NOT NULL,
    sha256 TEXT NOT NULL
);

CREATE INDEX files_by_user ON files (user_id);

CREATE TABLE saved_projects (
    id TEXT PRIMARY KEY,
    tenant_id TEXT NOT NULL REFERENCES tenants (id),
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    file_key TEXT NOT NULL REFERENCES files (key) ON DELETE CASCADE,
    saved_at BIGINT NOT NULL,
    UNIQUE (user_id, name)
);

CREATE INDEX saved_projects_by_time ON saved_projects (tenant_id, saved_at);
CREATE INDEX saved_projects_by_file ON saved_projects (file_key);
