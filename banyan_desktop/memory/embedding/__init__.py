"""Search models: fetching and exporting them once, and serving them with no torch and no network."""
