"""Which client wrote each text, what a client keeps of a namespace that it began, and the user's library."""

_BANYANS_OWN = "('user', 'agent', 'Banyan', 'the curator', 'retention', 'a pack')"
_IN_LIBRARY = "NOT forgotten AND source != '' AND namespace IN ('default', 'user')"

STATEMENTS = [
    # The subject of the client that wrote this text, or empty.
    "ALTER TABLE memory_events ADD COLUMN client TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE memories ADD COLUMN client TEXT NOT NULL DEFAULT ''",
    "DROP TRIGGER memory_events_refuse_update",
    # A text belongs to whoever first wrote it, not to whoever pinned, moved or restored it later.
    f"""UPDATE memory_events SET client = coalesce((
        SELECT CASE
            WHEN earliest.caller IN {_BANYANS_OWN} THEN ''
            WHEN earliest.caller LIKE 'the client %'
                AND 'client:' || earliest.caller NOT IN (SELECT subject FROM clients)
                THEN 'client:' || substr(earliest.caller, 12)
            ELSE 'client:' || earliest.caller END
        FROM memory_events earliest JOIN memory_texts t ON t.id = earliest.text
        WHERE earliest.memory = memory_events.memory AND earliest.type != 'forget'
            AND t.content = (SELECT content FROM memory_texts WHERE id = memory_events.text)
        ORDER BY earliest.version LIMIT 1
    ), '')
    WHERE type != 'forget' AND memory IN (SELECT memory FROM memory_events WHERE caller NOT IN {_BANYANS_OWN})""",
    """CREATE TRIGGER memory_events_refuse_update BEFORE UPDATE ON memory_events
        BEGIN SELECT RAISE(ABORT, 'the memory log is append-only'); END""",
    """UPDATE memories SET client = (
        SELECT client FROM memory_events WHERE memory = number AND type != 'forget' ORDER BY version DESC LIMIT 1
    ) WHERE number IN (SELECT memory FROM memory_events WHERE client != '')""",
    # Set where the client began the namespace itself. It then reaches only what it wrote there.
    "ALTER TABLE grants ADD COLUMN own_only INTEGER NOT NULL DEFAULT 0",
    # A client's own claim is on record beside its first write. Formats before the audit log knew only `mcp`.
    """UPDATE grants SET own_only = 1 WHERE scope != 'default' AND (subject, scope) IN (
        SELECT client, namespace
        FROM (SELECT client, namespace, occurred_at, min(sequence) FROM memory_events GROUP BY namespace) beginning
        WHERE client = 'client:mcp' OR client != '' AND EXISTS (
            SELECT 1 FROM audit WHERE actor = beginning.client AND action = 'grant.write' AND at <= occurred_at
        )
    ) AND scope NOT GLOB 'wiki:*' AND scope NOT GLOB 'pool:*' AND scope NOT GLOB 'project:*' AND scope != 'user'""",
    f"CREATE INDEX memories_in_library ON memories (source) WHERE {_IN_LIBRARY}",
    # Until this is decided, they are private.
    f"""INSERT INTO requests (id, kind, task_id, key, summary, details, state, created_at)
        SELECT lower(hex(randomblob(6))), 'access', '', 'library/everyone' || char(10),
            'Your imports are now private. Which should agents and clients go on reading?',
            json_object('subject', 'everyone', 'namespace', 'library:', 'write', json('false'),
                'sources', json_group_array(source)),
            'open', (julianday('now') - 2440587.5) * 86400
        FROM (SELECT DISTINCT source FROM memories WHERE {_IN_LIBRARY}
            AND source NOT IN (SELECT path FROM withheld_sources) ORDER BY source)
        GROUP BY 'all' HAVING count(*)""",
]
