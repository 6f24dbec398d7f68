"""The tables. docs/history.md describes them.

A file's `user_version` is the number of steps applied to it. A released step never changes: add another.
Stored reports are JSON, so a field added to a record needs a default; any other change to one needs a step.
"""

APPLICATION_ID = 0x474C4E53  # "GLNS"

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        f"PRAGMA application_id = {APPLICATION_ID}",
        # Rows are narrow, since every search sorts them. What is large is in `contents` and `vectors`.
        """CREATE TABLE documents (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            address TEXT NOT NULL,
            site TEXT,
            url TEXT,
            title TEXT NOT NULL,
            folded_title TEXT NOT NULL,
            kind TEXT NOT NULL,
            read_at TEXT NOT NULL,
            last_read_at TEXT NOT NULL,
            content_hash TEXT NOT NULL,
            model TEXT NOT NULL,
            rules TEXT NOT NULL,
            region TEXT NOT NULL,
            risk INTEGER,
            claims INTEGER NOT NULL,
            flagged INTEGER NOT NULL,
            file TEXT
        )""",
        "CREATE INDEX documents_by_address ON documents (address, read_at)",
        "CREATE INDEX documents_by_site ON documents (site)",
        "CREATE INDEX documents_by_file ON documents (file) WHERE file IS NOT NULL",
        """CREATE TABLE contents (
            document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
            trace TEXT NOT NULL,
            report TEXT NOT NULL
        )""",
        """CREATE TABLE checks (
            id TEXT NOT NULL PRIMARY KEY,
            document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
            read_at TEXT NOT NULL,
            url TEXT,
            content_hash TEXT NOT NULL,
            claims TEXT NOT NULL
        )""",
        "CREATE INDEX checks_by_document ON checks (document, read_at)",
        """CREATE TABLE keepsakes (
            id TEXT NOT NULL PRIMARY KEY,
            check_id TEXT NOT NULL REFERENCES checks ON DELETE CASCADE,
            kept_at TEXT NOT NULL,
            url TEXT,
            content_hash TEXT NOT NULL,
            text TEXT NOT NULL,
            file TEXT,
            media_type TEXT
        )""",
        "CREATE INDEX keepsakes_by_check ON keepsakes (check_id)",
        "CREATE INDEX keepsakes_by_file ON keepsakes (file)",
        """CREATE TABLE reviews (
            address TEXT NOT NULL,
            key TEXT NOT NULL,
            site TEXT,
            status TEXT NOT NULL,
            note TEXT NOT NULL,
            made_at TEXT NOT NULL,
            text TEXT,
            language TEXT,
            PRIMARY KEY (address, key)
        )""",
        "CREATE TABLE identities (subject TEXT NOT NULL PRIMARY KEY, company TEXT, year INTEGER)",
        """CREATE TABLE sentences (
            document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
            position INTEGER NOT NULL,
            tags TEXT NOT NULL,
            verdict TEXT,
            key TEXT,
            page INTEGER,
            language TEXT NOT NULL,
            folded TEXT NOT NULL,
            text TEXT NOT NULL,
            PRIMARY KEY (document, position)
        ) WITHOUT ROWID""",
        "CREATE INDEX sentences_by_tags ON sentences (document, tags) WHERE tags != ''",
        "CREATE VIRTUAL TABLE words USING fts5(folded, content='', columnsize=0, tokenize='trigram case_sensitive 1')",
        """CREATE TABLE vectors (
            document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
            model TEXT NOT NULL,
            rows BLOB NOT NULL
        )""",
        "CREATE TABLE refused (id TEXT PRIMARY KEY) WITHOUT ROWID",
        "CREATE TABLE flags (name TEXT PRIMARY KEY) WITHOUT ROWID",
    ),
)
VERSION = len(MIGRATIONS)
