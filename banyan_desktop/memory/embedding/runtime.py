"""Serves prepared models from local files. Every embedder returns unit vectors, and is safe to share."""

import json
import os
import subprocess
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from banyan_desktop.errors import BanyanError, InputError
from banyan_desktop.memory.embedding.catalog import (
    GRAPH,
    TOKENIZER,
    Manifest,
    child_command,
    folder_of,
    make_load_error,
)

Floats = NDArray[np.float32]


class Embedder(Protocol):
    manifest: Manifest

    def query(self, text: str) -> Floats: ...

    def passages(self, texts: Sequence[str]) -> Floats: ...

    def close(self) -> None: ...


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32(1e-9))
    return scaled


def parse_vector(numbers: Sequence[float], model: Manifest) -> Floats:
    if len(numbers) != model.dimensions:
        raise InputError(f"A vector of {model.name} has {model.dimensions} numbers; this has {len(numbers):,}.")
    vector = np.array(numbers, np.float64)
    if not 0 < (peak := np.abs(vector).max()) < np.inf:
        raise InputError("A vector's numbers are finite, and not all zero.")
    return unit((vector / peak).astype(np.float32))


class OnnxModel:
    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        # Half the machine at most, and no spinning: this runs beside the person's own work.
        options.intra_op_num_threads = max(1, min(4, (os.cpu_count() or 1) // 2))
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # It would keep a plan for every length of text that it meets.
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(folder / GRAPH, options, providers=["CPUExecutionProvider"])
        # After a long text it would otherwise hold on to 60 MB.
        self._shrink_arena = onnxruntime.RunOptions()
        self._shrink_arena.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))

    @classmethod
    def named(cls, name: str) -> "OnnxModel":
        try:
            return cls(folder_of(name))
        except Exception as error:  # Both libraries raise direct subclasses of Exception.
            raise make_load_error(name, error) from error

    def run(self, texts: Sequence[str | tuple[str, str]]) -> Floats:
        """Runs one text at a time: int8 ranges are set per batch, so in a batch a text would get another vector."""
        outputs = []
        for number, text in enumerate(texts, 1):
            tokens = self._tokenizer.encode(*text) if isinstance(text, tuple) else self._tokenizer.encode(text)
            feed = {"input_ids": tokens.ids, "attention_mask": tokens.attention_mask, "token_type_ids": tokens.type_ids}
            inputs = {name: np.array([feed[name]], np.int64) for name in self._inputs}
            outputs.append(self._session.run(None, inputs, self._shrink_arena if number == len(texts) else None))
        return np.concatenate([output[0] for output in outputs])


class _TorchChild:
    """Runs a model that would not export."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._lock = threading.Lock()
        self._child = subprocess.Popen(
            child_command("serve", str(folder_of(name))),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"HF_HUB_OFFLINE": "1"},
            text=True,
        )

    def run(self, texts: Sequence[str]) -> Floats:
        assert self._child.stdin is not None and self._child.stdout is not None
        with self._lock:
            try:
                print(json.dumps(texts), file=self._child.stdin, flush=True)
                return np.array(json.loads(self._child.stdout.readline()), np.float32)
            except (OSError, ValueError) as error:
                raise BanyanError(f"The process that runs the search model {self._name} stopped.") from error

    def close(self) -> None:
        self._child.kill()
        with self._lock:
            self._child.communicate()


class ModelEmbedder:
    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self._model = OnnxModel.named(manifest.name) if manifest.runtime == "onnx" else _TorchChild(manifest.name)
        self._latest: dict[str, Floats] = {}

    def query(self, text: str) -> Floats:
        """Embeds a query, and remembers two: the same text is often searched for twice, under different filters."""
        if (vector := self._latest.get(text)) is None:
            vector = unit(self._model.run([self.manifest.query_prefix + text]).ravel())
            self._latest = dict([*list(self._latest.items())[-1:], (text, vector)])
        return vector

    def passages(self, texts: Sequence[str]) -> Floats:
        return unit(self._model.run([self.manifest.passage_prefix + text for text in texts]))

    def close(self) -> None:
        if isinstance(self._model, _TorchChild):
            self._model.close()
