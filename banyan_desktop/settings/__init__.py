"""Paths, configuration and secrets."""
