"""Marks text that did not come from the user or from Banyan as data."""

import hashlib
from functools import lru_cache


# Every result is framed again for each request.
@lru_cache(512)
def framed(text: str, label: str = "") -> str:
    """The tag is a digest of the text, so the text cannot close it, and yet stays as it is, byte for byte."""
    mark = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
    while mark in text:
        mark = hashlib.sha256(mark.encode()).hexdigest()[:8]
    return f"<data-{mark}{f' {label}' if label else ''}>\n{text}\n</data-{mark}>"
