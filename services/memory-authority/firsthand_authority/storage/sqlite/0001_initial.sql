-- records.py describes each row. Absent values are empty strings, never NULL.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- The record.

CREATE TABLE repository_aliases (
    alias TEXT PRIMARY KEY,
    repository TEXT NOT NULL,
    name TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX repository_aliases_by_repository ON repository_aliases (repository);

CREATE TABLE episodes (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    key TEXT NOT NULL,
    kind TEXT NOT NULL,
    conversation TEXT NOT NULL,
    ref TEXT NOT NULL,
    content_hash TEXT NOT NULL,
    occurred_at TEXT NOT NULL,
    recorded_at TEXT NOT NULL,
    audience TEXT NOT NULL,
    repository TEXT NOT NULL,
    standing TEXT NOT NULL,
    extraction TEXT NOT NULL,
    cause TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    summary TEXT NOT NULL,
    excerpt TEXT NOT NULL
);
CREATE INDEX episodes_by_key ON episodes (key) WHERE key != '';
CREATE INDEX episodes_by_audience ON episodes (audience, standing, occurred_at);
CREATE INDEX episodes_unextracted ON episodes (extraction, occurred_at, audience)
    WHERE extraction != 'done' AND standing = 'live';

CREATE TABLE statements (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    episode TEXT NOT NULL REFERENCES episodes (id),
    audience TEXT NOT NULL,
    repository TEXT NOT NULL,
    recorded_at TEXT NOT NULL,
    valid_from TEXT NOT NULL,
    valid_to TEXT NOT NULL,
    kind TEXT NOT NULL,
    confidence REAL NOT NULL,
    tentative INTEGER NOT NULL,
    supersedes TEXT NOT NULL,
    correction TEXT NOT NULL,
    subject TEXT NOT NULL,
    relation TEXT NOT NULL,
    object TEXT NOT NULL,
    text TEXT NOT NULL,
    symptom TEXT NOT NULL,
    applies_to TEXT NOT NULL,
    quote TEXT NOT NULL
);
CREATE INDEX statements_by_episode ON statements (episode);
CREATE INDEX statements_by_correction ON statements (correction) WHERE correction != '';

CREATE TABLE mentions (
    statement TEXT NOT NULL REFERENCES statements (id) ON DELETE CASCADE,
    role TEXT NOT NULL,
    key TEXT NOT NULL,
    entity TEXT NOT NULL,
    PRIMARY KEY (statement, role, key)
) WITHOUT ROWID;

CREATE TABLE names (
    key TEXT NOT NULL,
    entity TEXT NOT NULL,
    audience TEXT NOT NULL,
    repository TEXT NOT NULL,
    type TEXT NOT NULL,
    correction TEXT NOT NULL,
    name TEXT NOT NULL,
    is_alias INTEGER NOT NULL,
    statement TEXT NOT NULL,
    recorded_at TEXT NOT NULL,
    PRIMARY KEY (key, entity, audience, repository, type, correction)
) WITHOUT ROWID;
CREATE INDEX names_by_entity ON names (entity);

CREATE TABLE anchors (
    statement TEXT NOT NULL REFERENCES statements (id) ON DELETE CASCADE,
    repository TEXT NOT NULL,
    target TEXT NOT NULL,
    derivation TEXT NOT NULL,
    digest TEXT NOT NULL,
    path TEXT NOT NULL,
    correction TEXT NOT NULL,
    commit_id TEXT NOT NULL,
    confidence REAL NOT NULL,
    recorded_at TEXT NOT NULL,
    PRIMARY KEY (statement, repository, target, derivation, digest, path, correction)
) WITHOUT ROWID;
CREATE INDEX anchors_by_repository ON anchors (repository);

CREATE TABLE corrections (
    id TEXT PRIMARY KEY,
    action TEXT NOT NULL,
    target TEXT NOT NULL,
    summary TEXT NOT NULL,
    reason TEXT NOT NULL,
    user TEXT NOT NULL,
    machine TEXT NOT NULL,
    audience TEXT NOT NULL,
    made_at TEXT NOT NULL,
    undoes TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX corrections_by_undoes ON corrections (undoes);
CREATE INDEX corrections_by_target ON corrections (target);

CREATE TABLE effects (
    correction TEXT NOT NULL REFERENCES corrections (id),
    change TEXT NOT NULL,
    target TEXT NOT NULL,
    part TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (correction, change, target, part, value)
) WITHOUT ROWID;
CREATE INDEX effects_by_target ON effects (target);
CREATE INDEX effects_by_change ON effects (change, target);

CREATE TABLE reports (
    first TEXT NOT NULL REFERENCES statements (id) ON DELETE CASCADE,
    second TEXT NOT NULL REFERENCES statements (id) ON DELETE CASCADE,
    reason TEXT NOT NULL,
    recorded_at TEXT NOT NULL,
    PRIMARY KEY (first, second)
) WITHOUT ROWID;
CREATE INDEX reports_by_second ON reports (second);

CREATE TABLE beliefs (
    memory TEXT NOT NULL REFERENCES statements (id) ON DELETE CASCADE,
    known_from TEXT NOT NULL,
    standing TEXT NOT NULL,
    valid_from TEXT NOT NULL,
    valid_to TEXT NOT NULL,
    closed_by TEXT NOT NULL,
    PRIMARY KEY (memory, known_from)
) WITHOUT ROWID;

CREATE TABLE tombstones (digest TEXT PRIMARY KEY, made_at TEXT NOT NULL) WITHOUT ROWID;

-- What is derived from the record.

CREATE TABLE claims (
    statement TEXT NOT NULL UNIQUE REFERENCES statements (id) ON DELETE CASCADE,
    memory TEXT NOT NULL,
    audience TEXT NOT NULL,
    repository TEXT NOT NULL,
    recorded_at TEXT NOT NULL,
    digest TEXT NOT NULL,
    wording TEXT NOT NULL,
    line TEXT NOT NULL,
    object_key TEXT NOT NULL,
    valid_from TEXT NOT NULL,
    valid_to TEXT NOT NULL,
    successor TEXT NOT NULL,
    supersedes TEXT NOT NULL,
    invalidated_by TEXT NOT NULL,
    tentative INTEGER NOT NULL,
    kind TEXT NOT NULL,
    confidence REAL NOT NULL,
    subject_entity TEXT NOT NULL,
    object_entity TEXT NOT NULL,
    entities TEXT NOT NULL
);
CREATE INDEX claims_by_memory ON claims (memory);
CREATE INDEX claims_by_wording ON claims (wording);
CREATE INDEX claims_by_line ON claims (line, valid_from, wording) WHERE line != '';
CREATE INDEX claims_by_supersedes ON claims (supersedes) WHERE supersedes != '';
CREATE INDEX claims_invalidated ON claims (digest) WHERE invalidated_by != '';

CREATE TABLE memories (
    id TEXT NOT NULL UNIQUE REFERENCES statements (id) ON DELETE CASCADE,
    wording TEXT NOT NULL,
    line TEXT NOT NULL,
    audience TEXT NOT NULL,
    repository TEXT NOT NULL,
    standing TEXT NOT NULL,
    valid_from TEXT NOT NULL,
    valid_to TEXT NOT NULL,
    closed_by TEXT NOT NULL,
    kind TEXT NOT NULL,
    tentative INTEGER NOT NULL,
    confidence REAL NOT NULL,
    sources INTEGER NOT NULL,
    usefulness REAL NOT NULL,
    subject_entity TEXT NOT NULL,
    object_entity TEXT NOT NULL,
    entities TEXT NOT NULL
);
CREATE INDEX memories_by_line ON memories (line, valid_to) WHERE line != '';
CREATE INDEX memories_by_closer ON memories (closed_by) WHERE closed_by != '';
-- A scope's snapshot is the top of this index, so each write refreshes it.
CREATE INDEX memories_by_usefulness ON memories (audience, repository, usefulness, valid_from, id);
CREATE INDEX memories_portable ON memories (audience, usefulness, valid_from, id)
    WHERE kind NOT IN ('decision', 'constraint');

-- An entity's memories, ordered so that the current ones are found without reading its history.
CREATE TABLE appearances (
    entity TEXT NOT NULL,
    audience TEXT NOT NULL,
    standing TEXT NOT NULL,
    valid_to TEXT NOT NULL,
    valid_from TEXT NOT NULL,
    memory TEXT NOT NULL REFERENCES memories (id) ON DELETE CASCADE,
    PRIMARY KEY (entity, audience, standing, valid_to, valid_from, memory)
) WITHOUT ROWID;
CREATE INDEX appearances_by_memory ON appearances (memory);

-- Each memory and episode stands here once, at the position of its latest change.
CREATE TABLE changes (position INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE);

CREATE VIRTUAL TABLE episode_words USING fts5 (
    words, content = '', tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE VIRTUAL TABLE statement_words USING fts5 (
    words, content = '', tokenize = 'porter unicode61 remove_diacritics 2'
);
