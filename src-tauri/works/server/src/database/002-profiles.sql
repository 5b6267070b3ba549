-- A class. `switches`, here and on users, is JSON: the modules that are opened or closed at this level.
CREATE TABLE departments (
    id TEXT PRIMARY KEY,
    tenant_id TEXT NOT NULL REFERENCES tenants (id),
    name TEXT NOT NULL,
    switches TEXT NOT NULL DEFAULT '{}',
    UNIQUE (tenant_id, name)
);

ALTER TABLE users ADD COLUMN department_id TEXT REFERENCES departments (id);
ALTER TABLE users ADD COLUMN switches TEXT NOT NULL DEFAULT '{}';
ALTER TABLE users ADD COLUMN phone TEXT;
ALTER TABLE users ADD COLUMN recovery_hash TEXT;
ALTER TABLE users ADD COLUMN name TEXT NOT NULL DEFAULT '';
ALTER TABLE users ADD COLUMN age BIGINT;
ALTER TABLE users ADD COLUMN gender TEXT;
ALTER TABLE users ADD COLUMN avatar_hash TEXT;
ALTER TABLE users ADD COLUMN confirmed_at BIGINT;

CREATE UNIQUE INDEX users_by_phone ON users (phone);
CREATE INDEX users_by_department ON users (department_id);

CREATE TABLE avatars (
    user_id TEXT PRIMARY KEY REFERENCES users (id) ON DELETE CASCADE,
    tenant_id TEXT NOT NULL REFERENCES tenants (id),
    webp BYTEA NOT NULL
);

-- Goes into each of the session's tokens, so that no client can work out the next one.
ALTER TABLE sessions ADD COLUMN salt TEXT NOT NULL DEFAULT '';

-- The one login code that is good for a number.
CREATE TABLE login_codes (
    phone TEXT PRIMARY KEY,
    code_hash TEXT NOT NULL,
    tries BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE observations (
    tenant_id TEXT NOT NULL REFERENCES tenants (id),
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    conversation_id TEXT NOT NULL,
    project_name TEXT NOT NULL,
    title TEXT NOT NULL,
    questions BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    -- JSON.
    messages TEXT NOT NULL,
    PRIMARY KEY (user_id, conversation_id)
);

CREATE INDEX observations_by_time ON observations (tenant_id, updated_at);
