-- A change here takes a new file name, since the index is made again and never migrated.
DROP VIEW IF EXISTS cards;
DROP VIEW IF EXISTS readable;
DROP TABLE IF EXISTS files;
DROP TABLE IF EXISTS names;
DROP TABLE IF EXISTS links;
DROP TABLE IF EXISTS words;
DROP TABLE IF EXISTS state;

CREATE TABLE state (fingerprint INTEGER);
INSERT INTO state VALUES (NULL);

-- Every Markdown file. Only one that may be shown has a `type`, names and words.
CREATE TABLE files (
    n INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    stamp INTEGER,
    hash INTEGER NOT NULL,
    id TEXT,
    lore_id TEXT,
    id_line INTEGER NOT NULL,
    is_candidate INTEGER NOT NULL,
    is_secret INTEGER NOT NULL,
    flaws TEXT,
    -- The file that has this one's id already.
    twin TEXT,
    type TEXT,
    title TEXT,
    status TEXT,
    priority TEXT,
    summary TEXT,
    updated TEXT,
    gist INTEGER
);
CREATE INDEX files_by_id ON files (id);
CREATE INDEX files_by_lore_id ON files (lore_id) WHERE lore_id IS NOT NULL;
CREATE INDEX files_with_flaws ON files (flaws) WHERE flaws IS NOT NULL;
CREATE INDEX files_with_twins ON files (twin) WHERE twin IS NOT NULL;

CREATE VIEW readable AS
SELECT n, path, id, lore_id, type, title, status, priority, summary, updated, gist, is_candidate
FROM files WHERE type IS NOT NULL AND twin IS NULL;
CREATE VIEW cards AS SELECT * FROM readable WHERE NOT is_candidate;

CREATE TABLE names (n INTEGER, kind INTEGER, name TEXT, PRIMARY KEY (n, kind, name)) WITHOUT ROWID;
CREATE TABLE links (
    n INTEGER, position INTEGER, relation TEXT, target TEXT, origin INTEGER, line INTEGER,
    PRIMARY KEY (n, position)
) WITHOUT ROWID;

CREATE VIRTUAL TABLE words USING fts5 (
    head, body, content = '', contentless_delete = 1, tokenize = "porter ascii tokenchars '+#'"
);
