-- All of this is made from the feed, so the schema can be dropped at any time. To change it,
-- raise LAYOUT in database.py. There are no foreign keys: see `_remove_passages` in pages.py.

-- One row. A gate locks it to apply a page.
CREATE TABLE state (
    layout integer NOT NULL,
    -- The newest release to have connected. Another release may cut texts into other terms.
    release text NOT NULL,
    epoch text NOT NULL DEFAULT '',
    position bigint NOT NULL DEFAULT 0,
    head bigint NOT NULL DEFAULT 0,
    is_whole boolean NOT NULL DEFAULT false,
    -- Counts the times that the feed was read from its start.
    reading integer NOT NULL DEFAULT 0,
    -- Less than `reading` while the tables wait to be vacuumed.
    swept integer NOT NULL DEFAULT 1,
    next_passage bigint NOT NULL DEFAULT 0
);

-- One row: the embedder whose vectors are kept, and when a gate last had it loaded.
CREATE TABLE space (name text NOT NULL, dimensions integer NOT NULL, used_at timestamptz NOT NULL);
INSERT INTO space VALUES ('', 0, '-infinity');

-- A shelf is one audience's memories, or its episodes. Every search names its shelves.
CREATE TABLE shelves (
    shelf bigint PRIMARY KEY,
    passages bigint NOT NULL,
    terms bigint NOT NULL
);

-- How many of a shelf's passages hold in each repository, which decides how to search them.
CREATE TABLE places (
    shelf bigint NOT NULL,
    place text NOT NULL,
    passages bigint NOT NULL,
    PRIMARY KEY (shelf, place)
);

CREATE TABLE records (
    id text COLLATE "C" PRIMARY KEY,
    shelf bigint NOT NULL,
    -- The last reading that met it. One from before a purge is not served.
    reading integer NOT NULL,
    is_episode boolean NOT NULL,
    entities text[] NOT NULL,
    passages bigint[] NOT NULL,
    -- The feed's message, in protobuf. An episode's text is left to its passages.
    fed bytea NOT NULL,
    digest bytea NOT NULL
) WITH (fillfactor = 90);
CREATE INDEX ON records USING gin (entities) WHERE entities != '{}';

CREATE TABLE passages (
    number bigint PRIMARY KEY,
    owner text COLLATE "C" NOT NULL,
    shelf bigint NOT NULL,
    -- The repositories that it holds in. An empty name stands for all.
    places text[] NOT NULL,
    -- JSON: its text, its terms and its opening term.
    body bytea NOT NULL
);

-- The word index. postings.py says what is in it.
CREATE TABLE postings (
    term bigint NOT NULL,
    shelf bigint NOT NULL,
    block integer NOT NULL,
    entries bytea NOT NULL,
    PRIMARY KEY (term, shelf, block)
) WITH (fillfactor = 80);
ALTER TABLE postings ALTER entries SET STORAGE EXTERNAL;

-- How many passages have each term. A common term's list is in many rows, and slow to add up.
CREATE TABLE holders (
    term bigint NOT NULL,
    shelf bigint NOT NULL,
    passages integer NOT NULL,
    PRIMARY KEY (term, shelf)
) WITH (fillfactor = 80);

-- hnsw.py adds an index for each large shelf.
CREATE TABLE vectors (
    passage bigint PRIMARY KEY,
    shelf bigint NOT NULL,
    -- From `keys.places`, so that the index on them finds nothing of another shelf.
    places bigint[] NOT NULL,
    vector halfvec NOT NULL
);
ALTER TABLE vectors ALTER vector SET STORAGE MAIN;
CREATE INDEX ON vectors (shelf);
CREATE INDEX ON vectors USING gin (places);

-- The work that gates share: passages to embed, and memories to check for conflicts.
CREATE TABLE unembedded (
    passage bigint PRIMARY KEY,
    shelf bigint NOT NULL,
    is_episode boolean NOT NULL,
    characters integer NOT NULL
);
CREATE INDEX ON unembedded (shelf, passage);
CREATE INDEX ON unembedded (is_episode, passage DESC);

CREATE TABLE uncompared (
    id text COLLATE "C" PRIMARY KEY,
    passage bigint NOT NULL,
    leased_until timestamptz NOT NULL DEFAULT '-infinity'
);
CREATE INDEX ON uncompared (passage);

-- ANALYZE would keep samples of these in pg_statistic, where a purge cannot reach them.
ALTER TABLE records ALTER fed SET STATISTICS 0;
ALTER TABLE passages ALTER body SET STATISTICS 0;
ALTER TABLE vectors ALTER vector SET STATISTICS 0;
ALTER TABLE postings ALTER entries SET STATISTICS 0;
