"""The models that Banyan offers. All of this is known offline, so consent comes before any network call."""

from dataclasses import dataclass

from banyan_desktop.settings.connections import EMBEDDED_MODEL

# Prompt and reply together.
CONTEXT_TOKENS = 8192
_LIGHT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
_STRONG_MODEL = "Qwen/Qwen3-8B"


@dataclass(frozen=True)
class EmbeddedInfo:
    label: str
    installed_bytes: int
    good_for: str
    # The repository and name of a GGUF file that is ready to run.
    ready_file: tuple[str, str] | None = None
    # The published weights, which are converted if the hub has no ready file.
    weight_files: tuple[str, ...] = ()
    weight_bytes: int = 0

    @property
    def download_bytes(self) -> int:
        """Returns the size of the usual download, which is 0 for a file that the user added."""
        return self.installed_bytes if self.ready_file else self.weight_bytes


CATALOGUE = {
    EMBEDDED_MODEL: EmbeddedInfo(
        label="SmolLM3 3B",
        installed_bytes=1_920_000_000,
        good_for="Small edits to one or two short files, such as a simple fix, a setting or a summary; "
        "it is slow, often wrong, and rarely manages a new program.",
        ready_file=("ggml-org/SmolLM3-3B-GGUF", "SmolLM3-Q4_K_M.gguf"),
        weight_files=("model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"),
        weight_bytes=6_170_000_000,
    ),
    _STRONG_MODEL: EmbeddedInfo(
        label="Qwen3 8B",
        installed_bytes=5_030_000_000,
        good_for="The same small edits with a stronger model, given 16 GB of memory and many cores or a graphics "
        "card. Banyan’s authors have not run it.",
        ready_file=("Qwen/Qwen3-8B-GGUF", "Qwen3-8B-Q4_K_M.gguf"),
    ),
    _LIGHT_MODEL: EmbeddedInfo(
        label="SmolLM2 1.7B",
        installed_bytes=1_060_000_000,
        good_for="Rewording and summarising short text with little memory; expect more mistakes than from the 3B.",
        ready_file=("HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF", "smollm2-1.7b-instruct-q4_k_m.gguf"),
        weight_files=("model.safetensors",),
        weight_bytes=3_425_000_000,
    ),
    "HuggingFaceTB/SmolLM2-135M-Instruct": EmbeddedInfo(
        label="SmolLM2 135M",
        installed_bytes=132_000_000,
        good_for="Checking that the embedded runtime works on this computer; it is too small for real tasks.",
        weight_files=("model.safetensors",),
        weight_bytes=272_000_000,
    ),
}


def recommend_model() -> str:
    """Returns the best model that leaves this computer room for other work, and is not too slow on it."""
    import psutil

    memory, cores = psutil.virtual_memory().total, psutil.cpu_count(logical=False) or 1
    if memory >= 15e9 and cores >= 8:
        return _STRONG_MODEL
    return EMBEDDED_MODEL if memory >= 6e9 else _LIGHT_MODEL
