"""SQLite access, migrations, the journal, the request queue and leases."""
