"""The Qt window."""

import builtins

# As it is before PySide puts its own in its place.
PLAIN_IMPORT = builtins.__import__
