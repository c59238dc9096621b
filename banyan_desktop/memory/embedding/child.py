"""The only process that imports torch. It speaks JSON lines, and ends when its parent closes its input."""

import itertools
import json
import os
import sys
import threading
import time
from pathlib import Path
from typing import TextIO

from banyan_desktop.memory.embedding.catalog import Role, folder_of

_STEPS_PER_MODEL = 3


def _prepare(models: dict[Role, str], drafts: Path, output: TextIO) -> None:
    state = {"label": "Starting", "done": 0, "total": len(models) * _STEPS_PER_MODEL + 1}
    steps = itertools.count(1)

    def send(message: object) -> None:
        output.write(json.dumps(message) + "\n")

    def step(label: str) -> None:
        state.update(label=label, done=next(steps))
        send(state)

    def report_until_orphaned() -> None:
        try:
            while True:
                send(state)
                time.sleep(0.5)
        finally:
            os._exit(1)

    threading.Thread(target=report_until_orphaned, daemon=True).start()
    try:
        from banyan_desktop.memory.embedding.export import export_cross_encoder, export_embedder

        for role, name in models.items():
            draft = drafts / role
            draft.mkdir()
            export = export_embedder if role.endswith("embedder") else export_cross_encoder
            export(name, draft, step)
            draft.rename(folder_of(name))
    except Exception as error:
        send({"error": str(error).strip().partition("\n")[0] or type(error).__name__})


def _serve(folder: str, output: TextIO) -> None:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(folder, device="cpu", local_files_only=True)
    for line in sys.stdin:
        vectors = model.encode(json.loads(line), prompt="", normalize_embeddings=True)
        output.write(json.dumps(vectors.tolist()) + "\n")


def main() -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    # Libraries print as they please, so the parent gets a private copy of stdout.
    output = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    if sys.argv[1] == "prepare":
        _prepare(json.loads(sys.argv[2]), Path(sys.argv[3]), output)
    else:
        _serve(sys.argv[2], output)
    os._exit(0)


if __name__ == "__main__":
    main()
