"""Migrations. The list only grows: a released migration is never edited, and `user_version` counts those applied."""

import sqlite3
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from banyan_desktop.store.schema.m001_work import STATEMENTS as WORK
from banyan_desktop.store.schema.m002_memory import STATEMENTS as MEMORY
from banyan_desktop.store.schema.m003_knowledge import STATEMENTS as KNOWLEDGE
from banyan_desktop.store.schema.m004_conversations import STATEMENTS as CONVERSATIONS
from banyan_desktop.store.schema.m005_recipes import STATEMENTS as RECIPES
from banyan_desktop.store.schema.m006_governance import STATEMENTS as GOVERNANCE
from banyan_desktop.store.schema.m007_node import STATEMENTS as NODE
from banyan_desktop.store.schema.m008_extensions import STATEMENTS as EXTENSIONS
from banyan_desktop.store.schema.m009_environment import STATEMENTS as ENVIRONMENT
from banyan_desktop.store.schema.m010_sharing import STATEMENTS as SHARING
from banyan_desktop.store.schema.m011_spending import STATEMENTS as SPENDING
from banyan_desktop.store.schema.m012_stage_terms import STATEMENTS as STAGE_TERMS
from banyan_desktop.store.schema.m013_proof import STATEMENTS as PROOF
from banyan_desktop.store.schema.m014_cached_weight import STATEMENTS as CACHED_WEIGHT
from banyan_desktop.store.schema.m015_spellings import STATEMENTS as SPELLINGS
from banyan_desktop.store.schema.m016_one_box import STATEMENTS as ONE_BOX
from banyan_desktop.store.schema.m017_languages import STATEMENTS as LANGUAGES
from banyan_desktop.store.schema.m018_named_turns import STATEMENTS as NAMED_TURNS
from banyan_desktop.store.schema.m019_standing_work import STATEMENTS as STANDING_WORK
from banyan_desktop.store.schema.m020_machines import STATEMENTS as MACHINES
from banyan_desktop.store.schema.m021_daily_raises import STATEMENTS as DAILY_RAISES

if TYPE_CHECKING:
    from sqlite_utils import Database

_Statement = str | Callable[[sqlite3.Connection], None]
_MIGRATIONS: dict[str, Sequence[_Statement]] = {
    "m001_work": WORK,
    "m002_memory": MEMORY,
    "m003_knowledge": KNOWLEDGE,
    "m004_conversations": CONVERSATIONS,
    "m005_recipes": RECIPES,
    "m006_governance": GOVERNANCE,
    "m007_node": NODE,
    "m008_extensions": EXTENSIONS,
    "m009_environment": ENVIRONMENT,
    "m010_sharing": SHARING,
    "m011_spending": SPENDING,
    "m012_stage_terms": STAGE_TERMS,
    "m013_proof": PROOF,
    "m014_cached_weight": CACHED_WEIGHT,
    "m015_spellings": SPELLINGS,
    "m016_one_box": ONE_BOX,
    "m017_languages": LANGUAGES,
    "m018_named_turns": NAMED_TURNS,
    "m019_standing_work": STANDING_WORK,
    "m020_machines": MACHINES,
    "m021_daily_raises": DAILY_RAISES,
}
VERSION = len(_MIGRATIONS)


def migrate(connection: sqlite3.Connection) -> None:
    """Applies what is pending, inside the caller's transaction."""
    from sqlite_utils import Database, Migrations

    migrations = Migrations("banyan")
    for name, statements in _MIGRATIONS.items():

        def apply(database: "Database", statements: Sequence[_Statement] = statements) -> None:
            for statement in statements:
                if isinstance(statement, str):
                    database.execute(statement)
                else:
                    statement(connection)

        migrations(name=name)(apply)
    migrations.apply(Database(connection, execute_plugins=False, recursive_triggers=False))
    connection.execute(f"PRAGMA user_version = {VERSION}")
