"""The one place where parts are wired together, and the use cases that every way in calls."""
