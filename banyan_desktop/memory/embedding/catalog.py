"""Prepared models on disk. A model's folder appears whole, by one rename, so its manifest means it is ready."""

import hashlib
import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from banyan_desktop.errors import BanyanError, ConfigurationError
from banyan_desktop.memory.records import OnProgress, Progress
from banyan_desktop.settings.paths import model_folder, resource

Role = Literal["embedder", "second embedder", "reranker", "comparer"]

MANIFEST, GRAPH, TOKENIZER = "manifest.json", "model.onnx", "tokenizer.json"
_FORMAT = 2


@dataclass(frozen=True)
class Manifest:
    name: str
    identity: str
    """Changes with the weights. Vectors are compared only under one identity."""
    runtime: Literal["onnx", "torch", "hashing"]
    dimensions: int = 0
    query_prefix: str = ""
    passage_prefix: str = ""
    parity: float = 1.0
    unrelated: float = 0.0
    """The usual cosine of a query and a text on another subject."""
    related: float = 1.0
    """The usual cosine of a query and its answer."""
    usual_query: Sequence[float] = ()
    """The mean vector of everyday queries."""
    usual_passage: Sequence[float] = ()


HASHING = Manifest(name="hashing", identity="hashing@1", runtime="hashing", dimensions=512, related=0.3)


def model_key(name: str) -> str:
    """Returns a model's name without owner or file ending, by which a pack's vectors are matched to it."""
    return name.rpartition("/")[2].removesuffix(".q8").removesuffix(".onnx").casefold()


def folder_of(name: str) -> Path:
    readable = re.sub(r"[^\w.-]+", "-", Path(name).name)[:60]
    folder = f"{readable}-{hashlib.sha256(name.encode()).hexdigest()[:8]}-{_FORMAT}"
    # The installable packages carry the default models.
    return shipped if (shipped := resource("models") / folder).is_dir() else model_folder() / "search" / folder


def manifest_of(name: str) -> Manifest | None:
    path = folder_of(name) / MANIFEST
    try:
        manifest = Manifest(**json.loads(path.read_bytes()))
    except FileNotFoundError:
        return None
    except (ValueError, TypeError, OSError) as error:
        raise make_load_error(name, error) from error
    # A cache cleaner may take the big files and leave the small.
    if manifest.runtime == "onnx" and not all((path.parent / one).exists() for one in (GRAPH, TOKENIZER)):
        return None
    return manifest


def make_load_error(name: str, error: Exception) -> ConfigurationError:
    return ConfigurationError(
        f"The search model {name} cannot be loaded ({error}). Delete {folder_of(name)} and download it again."
    )


def child_command(*arguments: str) -> list[str]:
    # -P keeps a project's own files, in the current folder, from shadowing packages.
    return [sys.executable, "-P", "-m", "banyan_desktop.memory.embedding.child", *arguments]


def prepare(models: dict[Role, str], progress: OnProgress, cancel: threading.Event) -> None:
    """Downloads and exports the models that are missing. Other processes that want them wait their turn."""
    from filelock import FileLock, Timeout

    if all(map(manifest_of, models.values())):
        return
    if not importlib.util.find_spec("torch"):
        wanted = " and ".join(name for name in models.values() if manifest_of(name) is None)
        raise ConfigurationError(
            f"Preparing the search model {wanted} needs PyTorch, which this copy of Banyan does not have. "
            "Choose the model once in a copy installed with pip and PyTorch; this copy can then use it too."
        )
    root = model_folder() / "search"
    root.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(root / "prepare.lock").acquire(poll_interval=0.2, cancel_check=cancel.is_set):
            for abandoned in root.glob("draft-*"):
                shutil.rmtree(abandoned)
            if missing := {role: name for role, name in models.items() if manifest_of(name) is None}:
                for name in missing.values():
                    shutil.rmtree(folder_of(name), ignore_errors=True)
                with tempfile.TemporaryDirectory(dir=root, prefix="draft-") as drafts:
                    _run_child(missing, drafts, progress, cancel)
    except Timeout:
        return


def _run_child(models: dict[Role, str], drafts: str, progress: OnProgress, cancel: threading.Event) -> None:
    failure = "the process that prepares it stopped"
    with subprocess.Popen(
        child_command("prepare", json.dumps(models), drafts),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1"},
    ) as child:
        assert child.stdout is not None
        try:
            # The child reports at least twice a second, which is when a cancellation is noticed.
            for line in child.stdout:
                if cancel.is_set():
                    return
                message = json.loads(line)
                if "error" in message:
                    failure = message["error"]
                else:
                    progress(Progress(**message))
        finally:
            child.kill()
    for name in models.values():
        if manifest_of(name) is None:
            raise BanyanError(f"The search model {name} could not be prepared: {failure}")
