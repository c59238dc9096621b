"""The `[memory]` table of the settings file."""

from pydantic import BaseModel


class MemorySettings(BaseModel, extra="forbid"):
    embedder: str = "auto"
