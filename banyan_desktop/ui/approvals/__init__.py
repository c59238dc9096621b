"""The Approvals page: everything that waits for a person."""
