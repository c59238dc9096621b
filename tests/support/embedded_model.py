"""The smallest embedded model, really downloaded and converted, and kept in the user's cache between runs."""

import asyncio
import json

import pytest

from banyan_desktop.models.embedded import install
from banyan_desktop.models.embedded.location import Location
from banyan_desktop.settings.paths import model_folder

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="session")
def small_model():
    """The installed model's id. The installer's own lock makes this safe across xdist workers."""
    asyncio.run(install(SMALL_MODEL, lambda progress: None))
    return SMALL_MODEL


def folder_of(model_id):
    return Location.of(model_id, model_folder()).folder


def tiny_checkpoint(width=256):
    """The files of a random SmolLM3 whose weights fit in four bits, so that converting it loses almost nothing."""
    import ml_dtypes
    import numpy as np
    from safetensors.numpy import save
    from tokenizers.pre_tokenizers import ByteLevel

    random = np.random.default_rng(0)
    tokens = [*sorted(ByteLevel.alphabet()), "th"]
    special = ["<|im_start|>", "<|im_end|>"]

    def matrix(rows, columns):
        levels = random.integers(-8, 8, (rows, columns))
        levels[:, 0::32], levels[:, 1::32] = -8, 7
        return levels / 2 / width

    weights = {"model.embed_tokens": matrix(260, width) * 4, "model.norm": random.uniform(0.5, 1.5, width)}
    for index in range(4):
        layer = {
            "self_attn.q_proj": matrix(width, width) * 8,
            "self_attn.k_proj": matrix(width // 2, width) * 8,
            "self_attn.v_proj": matrix(width // 2, width),
            "self_attn.o_proj": matrix(width, width),
            "mlp.gate_proj": matrix(width, width),
            "mlp.up_proj": matrix(width, width),
            "mlp.down_proj": matrix(width, width),
            "input_layernorm": random.uniform(0.5, 1.5, width),
            "post_attention_layernorm": random.uniform(0.5, 1.5, width),
        }
        weights |= {f"model.layers.{index}.{name}": values for name, values in layer.items()}
    config = {
        "model_type": "smollm3",
        "vocab_size": 260,
        "hidden_size": width,
        "intermediate_size": width,
        "num_hidden_layers": 4,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "no_rope_layers": [1, 1, 1, 0],
        "max_position_embeddings": 4096,
        "rope_theta": 5e6,
        "rms_norm_eps": 1e-6,
        "tie_word_embeddings": True,
        "bos_token_id": 258,
        "eos_token_id": 259,
        "pad_token_id": 259,
    }
    tokenizer = {
        "model": {"vocab": {text: number for number, text in enumerate([*tokens, "he"])}, "merges": ["t h", "h e"]},
        "added_tokens": [{"id": 258 + index, "content": text, "special": True} for index, text in enumerate(special)],
    }
    tensors = {f"{name}.weight": values.astype(ml_dtypes.bfloat16) for name, values in weights.items()}
    return {
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "model.safetensors": save(tensors, {"format": "pt"}),
    }


def write_tiny_gguf(file, width=256):
    """Converts the tiny checkpoint, whose own files are left in a folder beside it, and returns that folder."""
    from banyan_desktop.models.embedded.conversion.convert import convert
    from banyan_desktop.models.embedded.conversion.weights import list_tensors

    folder = file.with_name("checkpoint")
    folder.mkdir(exist_ok=True)
    for name, content in tiny_checkpoint(width).items():
        (folder / name).write_bytes(content)
    tensors = list_tensors([folder / "model.safetensors"])
    convert(folder / "config.json", folder / "tokenizer.json", tensors, file, lambda done, total: None)
    return folder


class Recorder:
    def __init__(self):
        self.deltas = []
        self.notices = []
        self.speaking = asyncio.Event()
        self.noticing = asyncio.Event()

    def text(self, delta):
        self.deltas.append(delta)
        self.speaking.set()

    def sent(self):
        pass

    def received(self, piece):
        pass

    def refused(self):
        pass

    def notice(self, message):
        self.notices.append(message)
        self.noticing.set()
