-- A client's HTTP token, of which only the SHA-256 is kept. `roots` is a JSON list of the folders that it may name.
CREATE TABLE tokens (
    client TEXT PRIMARY KEY REFERENCES clients,
    digest BLOB NOT NULL,
    roots TEXT NOT NULL,
    created TEXT NOT NULL
) WITHOUT ROWID;
