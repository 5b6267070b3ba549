-- `settings` and `record` are JSON.
CREATE TABLE robot_agents (
    id TEXT PRIMARY KEY,
    tenant_id TEXT NOT NULL REFERENCES tenants (id),
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    settings TEXT NOT NULL,
    memory TEXT NOT NULL,
    memory_revision BIGINT NOT NULL,
    -- While this is to come, a node is summarising, and no other pays for the same.
    summarising_until BIGINT NOT NULL DEFAULT 0,
    position BIGINT NOT NULL
);

CREATE INDEX robot_agents_by_user ON robot_agents (user_id);

-- A robot is its MAC address, which is public, with its client id, which is not. `identity` is a hash of
-- the two, and its token a hash of `salt` and the client id, so no row opens a connection.
CREATE TABLE robot_devices (
    id TEXT PRIMARY KEY,
    tenant_id TEXT NOT NULL REFERENCES tenants (id),
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    agent_id TEXT NOT NULL REFERENCES robot_agents (id) ON DELETE CASCADE,
    -- A student's, which answers in its place while it is lent.
    loan_agent_id TEXT REFERENCES robot_agents (id) ON DELETE SET NULL,
    identity TEXT NOT NULL UNIQUE,
    salt TEXT NOT NULL,
    mac TEXT NOT NULL,
    board TEXT NOT NULL,
    firmware TEXT NOT NULL,
    alias TEXT NOT NULL,
    bound_at BIGINT NOT NULL,
    last_seen_at BIGINT NOT NULL,
    -- Its one connection, and until when that is believed.
    connection_id TEXT NOT NULL DEFAULT '',
    connected_until BIGINT NOT NULL DEFAULT 0,
    volume BIGINT,
    brightness BIGINT,
    wanted_volume BIGINT,
    wanted_brightness BIGINT
);

CREATE INDEX robot_devices_by_user ON robot_devices (user_id);
CREATE INDEX robot_devices_by_loan ON robot_devices (loan_agent_id);

-- Robots that wait to be bound.
CREATE TABLE robot_codes (
    identity TEXT PRIMARY KEY,
    code TEXT NOT NULL UNIQUE,
    salt TEXT NOT NULL,
    mac TEXT NOT NULL,
    board TEXT NOT NULL,
    firmware TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE robot_turns (
    agent_id TEXT NOT NULL REFERENCES robot_agents (id) ON DELETE CASCADE,
    id TEXT NOT NULL,
    -- Empty for a trial chat. A turn outlives its device.
    device_id TEXT NOT NULL,
    device_name TEXT NOT NULL,
    day TEXT NOT NULL,
    at BIGINT NOT NULL,
    -- Orders the turns of one second.
    position BIGINT NOT NULL,
    record TEXT NOT NULL,
    is_remembered BIGINT NOT NULL,
    PRIMARY KEY (agent_id, id)
);

CREATE INDEX robot_turns_by_device ON robot_turns (agent_id, device_id, position);
CREATE INDEX robot_turns_to_remember ON robot_turns (agent_id) WHERE is_remembered = 0;
