"""Turns a sentence-transformers model into int8 ONNX, and keeps it only if it agrees with the original.

Runs in the child process alone: importing this module imports torch.
"""

import dataclasses
import hashlib
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentence_transformers import CrossEncoder, SentenceTransformer
from tokenizers import Tokenizer

from banyan_desktop.memory.embedding.catalog import GRAPH, MANIFEST, TOKENIZER, Manifest
from banyan_desktop.memory.embedding.probes import PROBES
from banyan_desktop.memory.embedding.runtime import OnnxModel
from banyan_desktop.settings.memory import MULTILINGUAL_EMBEDDER

MIN_PARITY = 0.98
MAX_TOKENS = 512
_INPUTS = ("input_ids", "attention_mask", "token_type_ids")


class _Pipeline(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, model: Any, names: list[str], run: Callable[[dict[str, Any]], Any]) -> None:
        super().__init__()
        self.model, self._names, self._run = model, names, run

    def forward(self, *inputs: Any) -> Any:
        return self._run(dict(zip(self._names, inputs, strict=True)))


def export_embedder(name: str, folder: Path, step: Callable[[str], None]) -> None:
    step(f"Downloading {name}")
    model = SentenceTransformer(name, device="cpu").float()
    if name == MULTILINGUAL_EMBEDDER:
        # It has positions for this many, and its configuration's 128 would leave half of a passage unread.
        model.max_seq_length = MAX_TOKENS
    query_prefix, passage_prefix = _prefixes(name, model.prompts)
    texts = [query_prefix + query for query, _ in PROBES] + [passage_prefix + answer for _, answer in PROBES]
    expected = model.encode(texts, prompt="", normalize_embeddings=True)
    step(f"Converting {name}")
    try:
        _write_graph(model, folder, lambda features: model(features)["sentence_embedding"])
        step(f"Checking {name}")
        found = OnnxModel(folder).run(texts)
        parity = float(((found * expected).sum(axis=1) / np.linalg.norm(found, axis=1)).min())
    except Exception:
        # Exporters fail in many ways, and the remedy is the same: serve the original.
        parity = 0.0
    exported = parity >= MIN_PARITY
    if not exported:
        (folder / GRAPH).unlink(missing_ok=True)
        model.save(str(folder), create_model_card=False)
    queries, answers = np.split(expected, 2)
    cosines = queries @ answers.T
    manifest = Manifest(
        name=name,
        identity=_identity(name, model),
        runtime="onnx" if exported else "torch",
        dimensions=expected.shape[1],
        query_prefix=query_prefix,
        passage_prefix=passage_prefix,
        parity=parity if exported else 1.0,
        unrelated=float(cosines[~np.eye(len(PROBES), dtype=bool)].mean()),
        related=float(cosines.diagonal().mean()),
        usual_query=[round(value, 5) for value in queries.mean(axis=0).tolist()],
        usual_passage=[round(value, 5) for value in answers.mean(axis=0).tolist()],
    )
    (folder / MANIFEST).write_text(json.dumps(dataclasses.asdict(manifest)))


def export_cross_encoder(name: str, folder: Path, step: Callable[[str], None]) -> None:
    step(f"Downloading {name}")
    model = CrossEncoder(name, device="cpu").float()
    pairs = [*PROBES, *((query, PROBES[0][1]) for query, _ in PROBES[1:])]
    expected = model.predict(pairs, activation_fn=torch.nn.Identity())
    step(f"Converting {name}")
    _write_graph(model, folder, lambda features: model.model(**features).logits)
    step(f"Checking {name}")
    parity = float(np.corrcoef(OnnxModel(folder).run(pairs).ravel(), expected.ravel())[0, 1])
    if parity < MIN_PARITY:
        raise ValueError(f"the converted model disagrees with the original (correlation {parity:.3f})")
    manifest = Manifest(name=name, identity=_identity(name, model), runtime="onnx", parity=parity)
    (folder / MANIFEST).write_text(json.dumps(dataclasses.asdict(manifest)))


def _prefixes(name: str, prompts: dict[str, str]) -> tuple[str, str]:
    if not any(prompts.values()) and re.search(r"\be5-", name):
        # The E5 family was trained with these, but its configuration does not say so.
        return "query: ", "passage: "
    return prompts.get("query") or "", prompts.get("document") or prompts.get("passage") or ""


def _identity(name: str, model: Any) -> str:
    digest = hashlib.sha256()
    for weights in model.parameters():
        digest.update(weights.detach().float().contiguous().numpy())
    return f"{name}@{digest.hexdigest()[:12]}"


def _write_graph(model: Any, folder: Path, run: Callable[[dict[str, Any]], Any]) -> None:
    tokenizer = Tokenizer.from_str(model.tokenizer.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.enable_truncation(min(model.max_seq_length or MAX_TOKENS, MAX_TOKENS))
    tokenizer.save(str(folder / TOKENIZER))
    sample = model.tokenizer(list(PROBES[0]), padding=True, return_tensors="pt")
    names = [name for name in _INPUTS if name in sample]
    full = folder / "full.onnx"
    try:
        torch.onnx.export(
            _Pipeline(model, names, run).eval(),
            tuple(sample[name] for name in names),
            str(full),
            input_names=names,
            output_names=["output"],
            dynamic_axes={name: {0: "batch", 1: "tokens"} for name in names} | {"output": {0: "batch"}},
            opset_version=17,
            dynamo=False,
        )
        # The reduced range keeps sums from saturating on processors without VNNI.
        quantize_dynamic(full, folder / GRAPH, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)
    finally:
        full.unlink(missing_ok=True)
