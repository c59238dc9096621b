"""Standing work: goals that are started by the clock, each with its own caps and permissions."""
