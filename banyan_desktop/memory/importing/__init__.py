"""Reading files, folders and archives into memories. Sources are only ever read."""
