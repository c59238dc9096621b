"""The page of standing work."""
