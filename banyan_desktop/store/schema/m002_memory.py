"""Memory. `memory_events` and `memory_texts` are the log; the tables from `memories` to `memory_words` derive from it.

Times are microseconds since 1970, UTC.
"""

STATEMENTS = [
    # All that a person wrote is here, apart from the events, so that it can be erased without breaking the log.
    "CREATE TABLE memory_texts (id INTEGER PRIMARY KEY, details TEXT NOT NULL, content TEXT NOT NULL)",
    """CREATE TABLE memory_events (
        sequence INTEGER PRIMARY KEY,
        id TEXT NOT NULL,
        memory INTEGER NOT NULL,
        memory_id TEXT NOT NULL,
        version INTEGER NOT NULL,
        type TEXT NOT NULL,
        caller TEXT NOT NULL,
        occurred_at INTEGER NOT NULL,
        namespace TEXT NOT NULL,
        kind TEXT NOT NULL,
        pinned INTEGER NOT NULL,
        created_at INTEGER NOT NULL,
        updated_at INTEGER NOT NULL,
        text INTEGER NOT NULL,
        UNIQUE (memory, version)
    )""",
    *(
        f"""CREATE TRIGGER memory_events_refuse_{action.lower()} BEFORE {action} ON memory_events
        BEGIN SELECT RAISE(ABORT, 'the memory log is append-only'); END"""
        for action in ("UPDATE", "DELETE")
    ),
    """CREATE TABLE memories (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        version INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        forgotten INTEGER NOT NULL,
        namespace TEXT NOT NULL,
        kind TEXT NOT NULL,
        pinned INTEGER NOT NULL,
        created_at INTEGER NOT NULL,
        updated_at INTEGER NOT NULL,
        text INTEGER NOT NULL,
        author TEXT NOT NULL,
        thread TEXT NOT NULL,
        source TEXT NOT NULL,
        location TEXT NOT NULL,
        place TEXT,
        likeness TEXT,
        standing TEXT NOT NULL
    )""",
    "CREATE INDEX memories_by_revision ON memories (revision)",
    "CREATE INDEX memories_forgotten ON memories (revision) WHERE forgotten",
    "CREATE INDEX memories_by_update ON memories (updated_at) WHERE NOT forgotten",
    "CREATE INDEX memories_by_file ON memories (source, location) WHERE NOT forgotten",
    """CREATE INDEX memories_by_facet ON memories (namespace, kind, source, pinned, standing, forgotten)
        WHERE NOT forgotten""",
    "CREATE INDEX cards_by_standing ON memories (standing, namespace) WHERE standing != '' AND NOT forgotten",
    "CREATE INDEX memories_pinned ON memories (namespace) WHERE pinned AND NOT forgotten",
    # A longer place begins with its likeness, and is found through that: one scattered index less to write per row.
    "CREATE INDEX memories_by_place ON memories (place) WHERE length(place) = length(likeness)",
    "CREATE INDEX memories_by_likeness ON memories (likeness) WHERE likeness IS NOT NULL",
    # A label's type is 'tag', 'link' (a name that it links to) 'name' (one that links may call it by), or 'anchor'
    # (a file or check that a card is about).
    """CREATE TABLE memory_labels (
        memory INTEGER NOT NULL, type TEXT NOT NULL, label TEXT NOT NULL, PRIMARY KEY (memory, type, label)
    ) WITHOUT ROWID""",
    "CREATE INDEX memory_labels_by_label ON memory_labels (type, label)",
    # A chunk's text never changes and its id is never reused, so whatever is cached by id stays true.
    """CREATE TABLE memory_chunks (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        memory INTEGER NOT NULL,
        start INTEGER NOT NULL,
        stop INTEGER NOT NULL,
        length INTEGER NOT NULL,
        traits INTEGER NOT NULL
    )""",
    "CREATE INDEX memory_chunks_by_memory ON memory_chunks (memory)",
    """CREATE VIRTUAL TABLE memory_words USING fts5 (
        words, columnsize = 0, tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co Mn Mc'"
    )""",
    "CREATE VIRTUAL TABLE memory_terms USING fts5vocab (memory_words, instance)",
    "CREATE TABLE memory_models (id INTEGER PRIMARY KEY, identity TEXT NOT NULL UNIQUE)",
    """CREATE TABLE memory_vectors (
        model INTEGER NOT NULL, chunk INTEGER NOT NULL, vector BLOB NOT NULL, PRIMARY KEY (model, chunk)
    ) WITHOUT ROWID""",
    "CREATE TABLE memory_folders (path TEXT PRIMARY KEY, namespace TEXT NOT NULL, problem TEXT NOT NULL DEFAULT '')",
    """CREATE TABLE memory_files (
        folder TEXT NOT NULL REFERENCES memory_folders ON DELETE CASCADE,
        location TEXT NOT NULL,
        signature TEXT NOT NULL,
        PRIMARY KEY (folder, location)
    ) WITHOUT ROWID""",
]
