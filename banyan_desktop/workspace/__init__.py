"""Git isolation, the sandbox and command policy."""
