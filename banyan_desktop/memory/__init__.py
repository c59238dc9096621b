"""The offline memory: log, search, import and export."""
