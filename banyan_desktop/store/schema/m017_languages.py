"""How much of the memory is in other languages than English, which decides the default search model."""

STATEMENTS = [
    "CREATE TABLE memory_languages (read_to INTEGER NOT NULL, passages INTEGER NOT NULL, others INTEGER NOT NULL)",
    "INSERT INTO memory_languages VALUES (0, 0, 0)",
]
