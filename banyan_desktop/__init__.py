"""Banyan Desktop. Only the names documented in docs/python-api.md are public; everything else is internal."""

__version__ = "0.1.0"
