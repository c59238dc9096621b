"""Builds the installable packages. Each is the same runtime folder, wrapped for one system."""
