"""What goes into a request. It is worked out from the journal alone, and only grows until it has to be made smaller."""
