-- Every change to a workspace first writes its row, which orders changes on every node.
-- `record` columns are JSON.
CREATE TABLE canvas_workspaces (
    id TEXT PRIMARY KEY,
    tenant_id TEXT NOT NULL REFERENCES tenants (id),
    user_id TEXT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    form TEXT NOT NULL,
    -- The number of its latest event.
    last_event BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    is_deleted BIGINT NOT NULL
);

CREATE INDEX canvas_workspaces_by_user ON canvas_workspaces (user_id, updated_at);

-- Its runs, quotes, tasks and assets, and the results of its edits, each under the id of its operation.
CREATE TABLE canvas_records (
    workspace_id TEXT NOT NULL REFERENCES canvas_workspaces (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    position BIGINT NOT NULL,
    record TEXT NOT NULL,
    -- For a run or a task that has not ended: the node that works on it, and until when that is believed.
    holder TEXT,
    held_until BIGINT,
    -- Only for an asset that was generated.
    made_at BIGINT,
    PRIMARY KEY (workspace_id, kind, id)
);

CREATE INDEX canvas_records_open ON canvas_records (held_until) WHERE held_until IS NOT NULL;

CREATE INDEX canvas_works ON canvas_records (made_at) WHERE made_at IS NOT NULL;

-- Only the latest are kept.
CREATE TABLE canvas_events (
    workspace_id TEXT NOT NULL REFERENCES canvas_workspaces (id) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (workspace_id, position)
);
