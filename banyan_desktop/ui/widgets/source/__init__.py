"""Shows source code and its differences."""
