"""Hybrid search over an in-memory mirror of the database, which follows writes by any process."""
