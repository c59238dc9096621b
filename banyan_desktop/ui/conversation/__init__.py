"""The conversation: its thread, the message box, and what lies beside them."""
