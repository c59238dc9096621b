"""Turns a Llama or SmolLM3 checkpoint into a quantised GGUF file, without torch."""

import json
import math
import os
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Kind
from numpy.typing import NDArray

from banyan_desktop.models.embedded.conversion.quantise import BLOCK, pack_q4_k
from banyan_desktop.models.embedded.conversion.weights import Tensor
from banyan_desktop.models.messages import ModelError

# Weights converted at a time: few enough to stay in the processor's cache through every step.
_PIECE = 1 << 17
# Few or sensitive, so they keep eight bits. The embeddings are also the output layer.
_EIGHT_BITS = ("embed_tokens", "k_proj", "v_proj")
_END_OF_TURN = "<|im_end|>"
_TURN = "{{ '<|im_start|>' + message.role + '\\n' }}"
_CHAT_TEMPLATES = {
    "llama": "{% for message in messages %}" + _TURN + "{{ message.content + '<|im_end|>\\n' }}{% endfor %}"
    "{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}",
    # As SmolLM3 was trained to read it with thinking off: the system turn has a heading, and is not closed.
    "smollm3": "{% for message in messages %}" + _TURN + "{% if message.role == 'system' %}"
    "{{ '## Metadata\\n\\nKnowledge Cutoff Date: June 2025\\nToday Date: ' + strftime_now('%d %B %Y') }}"
    "{{ '\\nReasoning Mode: /no_think\\n\\n## Custom Instructions\\n\\n' + message.content + '\\n\\n' }}{% else %}"
    "{% if message.role == 'assistant' %}{{ '<think>\\n\\n</think>\\n' }}{% endif %}"
    "{{ message.content + '<|im_end|>\\n' }}{% endif %}{% endfor %}"
    "{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n<think>\\n\\n</think>\\n' }}{% endif %}",
}
# llama.cpp's names for the ways to split text before merging.
_PRE_TOKENIZERS = {"llama": "smollm", "smollm3": "llama-bpe"}


def convert(
    config_file: Path,
    tokenizer_file: Path,
    tensors: Mapping[str, Tensor],
    target: Path,
    on_progress: Callable[[int, int], None],
) -> None:
    config = json.loads(config_file.read_bytes())
    _require_known_design(config)
    writer = gguf.GGUFWriter(target, config["model_type"])
    _describe_model(writer, config)
    _describe_tokenizer(writer, config, json.loads(tokenizer_file.read_bytes()))
    architecture = next(key for key, name in gguf.MODEL_ARCH_NAMES.items() if name == config["model_type"])
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for layer, tensor in tensors.items():
        kind = _choose_kind(layer, tensor)
        shape = tensor.shape[1:] if kind == Kind.F32 else tensor.shape
        size = math.prod(gguf.quant_shape_to_byte_shape(shape, kind))
        writer.add_tensor_info(f"{names[layer]}.weight", shape, np.dtype(np.float32), size, kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    done, total = 0, sum(math.prod(tensor.shape) * 2 for tensor in tensors.values())
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as threads:
        for layer, tensor in tensors.items():
            packed = _pack(tensor, _choose_kind(layer, tensor), threads)
            if layer.endswith(("q_proj", "k_proj")):
                packed = _interleave_halves(packed, _head_size(config))
            writer.write_tensor_data(packed)
            done += math.prod(tensor.shape) * 2
            on_progress(done, total)
    writer.close()


def _require_known_design(config: dict[str, Any]) -> None:
    unknown = any(config.get(key) for key in ("rope_scaling", "attention_bias", "mlp_bias", "use_sliding_window"))
    # llama.cpp takes every fourth layer of SmolLM3 to have no positions.
    rotating = [int(index % 4 != 3) for index in range(config.get("num_hidden_layers", 0))]
    known = config["model_type"] in _CHAT_TEMPLATES and config.get("no_rope_layers", rotating) == rotating
    if unknown or not known or not config["tie_word_embeddings"]:
        raise ModelError("The published model has changed in a way that this version of Banyan cannot convert.")


def _head_size(config: dict[str, Any]) -> int:
    return int(config["hidden_size"] // config["num_attention_heads"])


def _describe_model(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_chat_template(_CHAT_TEMPLATES[config["model_type"]])


def _describe_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any]) -> None:
    tokens = {number: (text, gguf.TokenType.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = added["content"], kind
    texts, kinds = zip(*(tokens[number] for number in range(config["vocab_size"])), strict=True)
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_PRE_TOKENIZERS[config["model_type"]])
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_eos_token_id(texts.index(_END_OF_TURN))
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_add_bos_token(False)


def _choose_kind(layer: str, tensor: Tensor) -> Kind:
    if tensor.shape[0] == 1:
        return Kind.F32
    return Kind.Q8_0 if layer.endswith(_EIGHT_BITS) or tensor.shape[1] % BLOCK else Kind.Q4_K


def _pack(tensor: Tensor, kind: Kind, threads: Executor) -> NDArray[Any]:
    rows, columns = tensor.shape
    step = max(1, _PIECE // columns)

    def pack_piece(start: int) -> NDArray[Any]:
        values = tensor.read_rows(start, min(start + step, rows))
        return pack_q4_k(values) if kind == Kind.Q4_K else gguf.quantize(values, kind)

    return np.concatenate(list(threads.map(pack_piece, range(0, rows, step))))


def _interleave_halves(rows: NDArray[Any], head_size: int) -> NDArray[Any]:
    """Reorders each head's rows. The checkpoint rotates its two halves together, and llama.cpp rotates neighbours."""
    return rows.reshape(-1, 2, head_size // 2, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)
