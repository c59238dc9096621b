"""Serves the memory to other programs."""
