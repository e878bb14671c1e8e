-- What hooks have given to each conversation. `mark` is a checksum of the text, and `at` the time of the event.
CREATE TABLE given (
    client TEXT NOT NULL,
    session TEXT NOT NULL,
    mark INTEGER NOT NULL,
    partition INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (client, session, mark)
) WITHOUT ROWID;
CREATE INDEX given_by_time ON given (at);

-- What each conversation's program had read by itself at the time `at`. `marks` is a JSON list of checksums.
CREATE TABLE loaded (
    client TEXT NOT NULL,
    session TEXT NOT NULL,
    partition INTEGER NOT NULL,
    at INTEGER NOT NULL,
    marks TEXT NOT NULL,
    PRIMARY KEY (client, session)
);
CREATE INDEX loaded_by_time ON loaded (at);
