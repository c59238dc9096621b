"""Where a model's files are, and the manifest that says that they are whole."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from banyan_desktop.models.embedded.catalogue import CATALOGUE, CONTEXT_TOKENS

MODEL_FILE = "model.gguf"
MANIFEST = "manifest.json"
ADDED = "added"
# Format 1 is ONNX, which is converted at its first use.
_FORMAT = 2


@dataclass(frozen=True)
class Location:
    folder: Path
    unfinished: Path
    lock: Path

    @classmethod
    def of(cls, model_id: str, root: Path) -> Self:
        if model_id not in CATALOGUE:
            return cls(root / ADDED / model_id, root / f"{ADDED}.unfinished", root / f"{ADDED}.lock")
        name = model_id.replace("/", "--")
        return cls(root / name, root / f"{name}.unfinished", root / f"{name}.lock")


def write_manifest(folder: Path, window: int = CONTEXT_TOKENS) -> None:
    """Declares the model in `folder` whole, in one step, once it is on the disk."""
    model, draft = folder / MODEL_FILE, folder / f"{MANIFEST}.new"
    draft.write_text(json.dumps({"format": _FORMAT, "window": window, "sizes": {MODEL_FILE: model.stat().st_size}}))
    for path in (model, draft):
        with path.open("r+b") as written:
            os.fsync(written.fileno())
    draft.replace(folder / MANIFEST)


def is_complete(folder: Path) -> bool:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        return manifest["format"] <= _FORMAT and all(
            (folder / name).stat().st_size == size for name, size in manifest["sizes"].items()
        )
    except (OSError, ValueError, KeyError, TypeError):
        return False


def has_onnx_files(folder: Path) -> bool:
    return (folder / "model.onnx.data").exists()


def is_gguf(folder: Path) -> bool:
    """Tells whether the manifest of a complete model is that of a GGUF file."""
    return MODEL_FILE in json.loads((folder / MANIFEST).read_bytes())["sizes"]


def read_window(folder: Path) -> int:
    manifest = json.loads((folder / MANIFEST).read_bytes()) if is_complete(folder) else {}
    return int(manifest.get("window", CONTEXT_TOKENS))
