-- Times are seconds since 1970. Tasks and messages are numbered from 1 within their room.
CREATE TABLE rooms (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL UNIQUE,
    goal TEXT NOT NULL,
    closed INTEGER NOT NULL DEFAULT 0,
    created_at REAL NOT NULL
);

CREATE TABLE tasks (
    room TEXT NOT NULL REFERENCES rooms,
    id INTEGER NOT NULL,
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'open',
    agent TEXT,
    lease_seconds INTEGER,
    lease_expires_at REAL,
    claims INTEGER NOT NULL DEFAULT 0,
    note TEXT NOT NULL DEFAULT '',
    updated_at REAL NOT NULL,
    PRIMARY KEY (room, id)
);
CREATE INDEX tasks_by_state ON tasks (room, state, id);
CREATE INDEX leases ON tasks (lease_expires_at) WHERE lease_expires_at IS NOT NULL;

-- A task can need only earlier ones, so there is no cycle.
CREATE TABLE dependencies (
    room TEXT NOT NULL,
    task INTEGER NOT NULL,
    needs INTEGER NOT NULL CHECK (needs < task),
    PRIMARY KEY (room, task, needs),
    FOREIGN KEY (room, task) REFERENCES tasks,
    FOREIGN KEY (room, needs) REFERENCES tasks
);

CREATE TABLE messages (
    room TEXT NOT NULL REFERENCES rooms,
    id INTEGER NOT NULL,
    agent TEXT NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    reply_to INTEGER,
    posted_at REAL NOT NULL,
    PRIMARY KEY (room, id),
    FOREIGN KEY (room, reply_to) REFERENCES messages
);

-- The writes that have been made, so that one that is sent again is not made twice.
CREATE TABLE requests (
    id TEXT PRIMARY KEY,
    digest TEXT NOT NULL,
    result INTEGER NOT NULL,
    made_at REAL NOT NULL
);
CREATE INDEX requests_by_age ON requests (made_at);
