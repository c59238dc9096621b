import gguf
import numpy as np
import pytest

from tests.support.embedded_model import folder_of, write_tiny_gguf


@pytest.fixture
def cli(cli, tmp_path, monkeypatch, small_model):
    cli.real_model = folder_of(small_model) / "model.gguf"
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name in ("BANYAN_LLM_BASE_URL", "BANYAN_HEAVY_MODEL", "BANYAN_FAST_MODEL"):
        monkeypatch.delenv(name)
    return cli


def test_a_gguf_file_becomes_the_embedded_model_and_outlives_the_file(cli, tmp_path):
    (file := tmp_path / "My model v1.5.gguf").symlink_to(cli.real_model)
    assert cli("model", "add", file).out == "Now using My model v1.5, on this computer.\n"
    file.unlink()
    assert "My model v1.5 (installed)" in cli("model", "list").out
    assert "* embedded: My model v1.5, on this computer" in cli("connection", "list").out
    assert cli.json("model", "info")["window"] == 8192
    assert "My model v1.5" in cli("connection", "test").out

    (folder_of("My model v1.5") / "model.gguf").write_text("cut")
    assert "Add its GGUF file again" in cli("model", "download", code=3).err
    cli("model", "remove")
    assert "My model" not in cli("model", "list").out + cli("connection", "list").out


def write_header(file, design="llama", **fields):
    writer = gguf.GGUFWriter(file, design)
    writer.add_token_list(["a", "b"])
    writer.add_context_length(fields.pop("window", 4096))
    for name, value in fields.items():
        getattr(writer, f"add_{name}")(value)
    writer.add_tensor("token_embd.weight", np.zeros((2, 32), np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def cut_short(file, size):
    write_tiny_gguf(file)
    file.write_bytes(file.read_bytes()[:size])


UNSUITABLE = {
    "There is no file": lambda file: None,
    "is not a GGUF file": lambda file: file.write_text("<html>Sign in</html>"),
    "only a Git LFS pointer": lambda file: file.write_text("version https://git-lfs.github.com/spec/v1\n"),
    "is damaged or incomplete": lambda file: cut_short(file, -5000),
    "damaged or incomplete, or": lambda file: cut_short(file, 500),
    "for embeddings": lambda file: write_header(file, "bert", causal_attention=False),
    "an adapter": lambda file: write_header(file, type="adapter"),
    "probably a base model": write_header,
    "reads only 512 tokens": lambda file: write_header(file, window=512, chat_template="{{ messages }}"),
    "unknown model architecture": lambda file: write_header(file, "future", chat_template="{{ messages }}"),
}


def test_the_window_adds_a_file_and_names_what_is_wrong_with_another(cli, person, tmp_path):
    write_header(tmp_path / "base.gguf")
    (tmp_path / "mine.gguf").symlink_to(cli.real_model)
    person.open(cli.folder).go("Settings", "Models")
    for name, outcome in (("base", "probably a base model"), ("mine", "mine, on this computer")):
        person.click("Add a GGUF file…")
        person.choose_file(tmp_path / f"{name}.gguf")
        person.sees(outcome)


@pytest.mark.parametrize("cause", UNSUITABLE)
def test_an_unsuitable_file_is_refused_with_the_cause_and_changes_nothing(cli, tmp_path, cause):
    UNSUITABLE[cause](tmp_path / "odd.gguf")
    assert cause in cli("model", "add", tmp_path / "odd.gguf", code=2).err
    assert "odd" not in cli("model", "list").out + cli("connection", "list").out
