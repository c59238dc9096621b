"""The agent loop, its roles and their tools."""
