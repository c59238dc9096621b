"""The `[memory]` table of the settings file."""

from typing import Literal

from pydantic import BaseModel, Field

DEFAULT_EMBEDDER = "intfloat/e5-small-v2"
MULTILINGUAL_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DEFAULT_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
# Tells whether one card says the same as another, or contradicts it.
COMPARER = "cross-encoder/nli-deberta-v3-xsmall"

EMBEDDERS = {
    "auto": "By the languages of my notes",
    DEFAULT_EMBEDDER: "English (e5-small-v2)",
    MULTILINGUAL_EMBEDDER: "Many languages (multilingual MiniLM)",
    "hashing": "No model: spelling only",
}
"""Values of `embedder` to offer, with their labels."""

Fusion = Literal["score", "rrf"]
GroundingMode = Literal["off", "advisory", "required"]


class MemorySettings(BaseModel, extra="forbid"):
    embedder: str = Field(default="auto", min_length=1)
    """`auto`, `onnx`, `hashing`, or a sentence-transformers model by name or folder. BANYAN_EMBEDDER overrides it."""
    fusion: Fusion = "score"
    rerank: bool = False
    reranker: str = Field(default=DEFAULT_RERANKER, min_length=1)
    grounding: GroundingMode = "off"
    grounding_milliseconds: int = Field(default=2000, ge=100, le=30_000)
    grounding_coverage: float = Field(default=0.8, ge=0, le=1)
