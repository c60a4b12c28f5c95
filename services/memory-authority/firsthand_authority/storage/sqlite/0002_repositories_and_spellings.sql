-- Projects that began from one starter share a root commit, so an alias may have two repositories.
CREATE TABLE shared_aliases (
    alias TEXT NOT NULL,
    repository TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (alias, repository)
) WITHOUT ROWID;
INSERT INTO shared_aliases SELECT alias, repository, name FROM repository_aliases;
DROP TABLE repository_aliases;
ALTER TABLE shared_aliases RENAME TO repository_aliases;
CREATE INDEX repository_aliases_by_repository ON repository_aliases (repository);

-- A write derives only the part of a wording's history that it can change.
DROP INDEX claims_by_wording;
CREATE INDEX claims_by_wording ON claims (wording, invalidated_by, valid_from);
CREATE INDEX claims_superseding ON claims (invalidated_by, valid_from) WHERE supersedes != '';
CREATE INDEX memories_by_wording ON memories (wording, standing, valid_to);

-- `-d` and `-D` are no longer one wording. `derive.update.finish_migration` parts the memories
-- that hold both.
UPDATE claims SET wording = with_spelling(wording, text) FROM statements
    WHERE id = statement AND with_spelling(wording, text) != wording;
UPDATE memories SET wording = c.wording FROM claims c
    WHERE c.statement = id AND c.wording != memories.wording;
REPLACE INTO meta VALUES ('underived', '');
