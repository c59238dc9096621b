"""Activity: the journal, and what has been spent."""
