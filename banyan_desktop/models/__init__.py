"""Connections to language models, and local inference."""
