-- model/team.py describes each row. These tables are empty until `firsthand setup team`.

ALTER TABLE episodes ADD COLUMN member TEXT NOT NULL DEFAULT '';
CREATE INDEX episodes_from_files ON episodes (repository) WHERE kind IN ('rule', 'adr', 'doc');

CREATE TABLE members (
    name TEXT PRIMARY KEY,
    role TEXT NOT NULL,
    added_at TEXT NOT NULL,
    removed_at TEXT NOT NULL
);

CREATE TABLE tokens (
    digest TEXT PRIMARY KEY,
    member TEXT NOT NULL,
    kind TEXT NOT NULL,
    machine TEXT NOT NULL,
    made_at TEXT NOT NULL,
    ends_at TEXT NOT NULL
);
CREATE INDEX tokens_by_member ON tokens (member);

CREATE TABLE restrictions (audience TEXT PRIMARY KEY, made_at TEXT NOT NULL);

CREATE TABLE grants (
    audience TEXT NOT NULL,
    member TEXT NOT NULL,
    PRIMARY KEY (audience, member)
);

CREATE TABLE audit (
    id TEXT PRIMARY KEY,
    made_at TEXT NOT NULL,
    member TEXT NOT NULL,
    action TEXT NOT NULL,
    detail TEXT NOT NULL
);
CREATE INDEX audit_by_time ON audit (made_at, id);
CREATE INDEX audit_by_member ON audit (member, made_at, id);
CREATE INDEX members_by_role ON members (role);
