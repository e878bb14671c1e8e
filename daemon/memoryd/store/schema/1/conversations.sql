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
