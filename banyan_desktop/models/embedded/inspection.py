"""Decides whether a GGUF file can be the embedded model, and says why not."""

from pathlib import Path

import gguf
import psutil

from banyan_desktop.errors import InputError
from banyan_desktop.models.embedded.chat import build_prompt
from banyan_desktop.models.embedded.server import LlamaServer
from banyan_desktop.models.messages import ModelError, ModelRequest, Prompt

_LEAST_WINDOW = 2048


def read_trained_window(file: Path) -> int:
    """Returns how many tokens the model can read, if its header is that of a whole model that can chat."""
    _require_gguf(file)
    try:
        return _judge(file, gguf.GGUFReader(file).fields)
    except (ValueError, IndexError, KeyError, TypeError, OverflowError, MemoryError) as error:
        raise InputError(f"{file.name} is damaged or incomplete, or too new for this Banyan ({error}).") from error


def _judge(file: Path, fields: dict[str, gguf.ReaderField]) -> int:
    def read(key: str, default: object = None) -> object:
        return fields[key].contents() if key in fields else default

    design = read("general.architecture")
    window = int(str(read(f"{design}.context_length", 0)))
    if int(str(read("split.count", 1))) > 1:
        problem = "is one part of a split model. Join the parts with llama-gguf-split --merge, and add the result"
    elif design == "clip" or read("general.type", "model") != "model":
        problem = "is an adapter or an image encoder, not a whole language model"
    elif read(f"{design}.pooling_type") or read(f"{design}.attention.causal") is False:
        problem = "is a model for embeddings, which cannot write"
    elif "tokenizer.ggml.tokens" not in fields or not window:
        problem = "holds no language model"
    elif "tokenizer.chat_template" not in fields and not _knows_chatml(fields["tokenizer.ggml.tokens"]):
        problem = "has no chat template, so it is probably a base model. Take its “instruct” or “chat” version"
    elif window < _LEAST_WINDOW:
        problem = f"reads only {window:,} tokens, and Banyan needs {_LEAST_WINDOW:,}"
    elif (size := file.stat().st_size) > (memory := psutil.virtual_memory().total):
        problem = f"takes {size / 1e9:,.1f} GB, and this computer has {memory / 1e9:,.1f} GB of memory"
    else:
        return window
    raise InputError(f"{file.name} {problem}.")


def _require_gguf(file: Path) -> None:
    try:
        with file.open("rb") as source:
            start = source.read(64)
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from error
    if start.startswith(b"version https://git-lfs"):
        raise InputError(f"{file.name} is only a Git LFS pointer. Download the file itself.")
    if not start.startswith(b"GGUF"):
        raise InputError(f"{file.name} is not a GGUF file.")


def _knows_chatml(tokens: gguf.ReaderField) -> bool:
    """Tells whether the model has the markers that llama.cpp uses for one without a template."""
    return "<|im_start|>" in tokens.contents()


async def try_model(file: Path, window: int) -> None:
    """Loads the model with its weights checked, and has it write one token."""
    try:
        server = await LlamaServer.start(file, window, lambda notice: None, check_weights=True)
        try:
            prompt = await build_prompt(server, ModelRequest("", [Prompt("Hello")]))
            async for _ in server.complete(prompt, 1):
                pass
        finally:
            await server.stop()
    except ModelError as error:
        raise InputError(f"{file.name} is damaged, or of a kind that llama.cpp cannot run. {error}") from error
