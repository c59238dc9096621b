"""The child process that holds a model in llama.cpp's server. Only a client that has the parent's key is answered."""

import os
import secrets
import sys
import threading

import psutil
import xllamacpp as llama

from banyan_desktop.models.embedded.child import Send, run_as_child
from banyan_desktop.models.embedded.server import PARALLEL_REPLIES

_MAX_THREADS = 16
# A processor cannot be interrupted inside a batch, so its size bounds the wait for a cancellation.
_PROCESSOR_BATCH = 128
# Prompts that left their slot are kept this far, so that a task that comes back does not have its own read again.
_PROMPT_CACHE_MEGABYTES = 512
# Where the last few tokens occurred before, those that followed are tried in one step. A wrong guess costs a processor
# a third of what writing each token would, so the match is long. With the token before it, a guess fills two of
# the processor's blocks of 16.
_MATCHED_TOKENS, _GUESSED_TOKENS = 8, 31


def _find_graphics_card() -> str:
    kinds = llama.ggml_backend_dev_type
    cards = (kinds.GGML_BACKEND_DEVICE_TYPE_GPU, kinds.GGML_BACKEND_DEVICE_TYPE_IGPU)
    return next((device["description"] for device in llama.get_device_info() if device["type"] in cards), "")


def _serve(send: Send) -> None:
    file, window, *options = sys.argv[1:]
    card = _find_graphics_card() if "card" in options else ""
    send({"card": card})
    key, parameters = secrets.token_urlsafe(), llama.CommonParams()
    parameters.model.path = file
    parameters.api_keys = [key]
    parameters.ui = parameters.endpoint_slots = False
    parameters.verbosity = 1
    parameters.check_tensors = "check" in options
    parameters.n_ctx, parameters.n_parallel, parameters.kv_unified = int(window), PARALLEL_REPLIES, True
    parameters.cache_ram_mib = _PROMPT_CACHE_MEGABYTES
    for threads in (parameters.cpuparams, parameters.cpuparams_batch):
        threads.n_threads = min(psutil.cpu_count(logical=False) or os.cpu_count() or 1, _MAX_THREADS)
    # A card gets as many layers as fit, and a warm-up brings out its faults while there is still a way back.
    parameters.fit_params = parameters.warmup = bool(card)
    if not card:
        parameters.n_gpu_layers, parameters.no_op_offload, parameters.no_kv_offload = 0, True, True
        parameters.n_batch = parameters.n_ubatch = _PROCESSOR_BATCH
        # On a processor it takes a small batch one token at a time, which was half the time of checking a guess.
        parameters.flash_attn_type = llama.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    parameters.speculative.types = [llama.common_speculative_type.COMMON_SPECULATIVE_TYPE_NGRAM_SIMPLE]
    guesses = parameters.speculative.ngram_simple
    guesses.size_n, guesses.size_m = _MATCHED_TOKENS, _GUESSED_TOKENS
    server = llama.Server(parameters)
    send({"address": server.listening_address, "key": key})
    threading.Event().wait()


if __name__ == "__main__":
    run_as_child(_serve)
