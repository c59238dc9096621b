import asyncio
import hashlib
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import psutil
import pytest

from banyan_desktop.errors import BanyanError, ConfigurationError
from banyan_desktop.models.embedded import CATALOGUE, EmbeddedModel, install, is_installed, recommend_model, remove
from banyan_desktop.models.messages import ModelError, ModelRequest, Prompt
from banyan_desktop.settings.paths import model_folder
from tests.support.embedded_model import SMALL_MODEL, Recorder, folder_of, tiny_checkpoint, write_tiny_gguf

WEIGHTS = "model.safetensors"
PART = 1_000_003


class Hub(ThreadingHTTPServer):
    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files = files
        self.sizes = {name: len(content) for name, content in files.items()}
        # What goes wrong with each download of the weights, in turn.
        self.faults = []
        self.starts = []
        self.released = threading.Event()


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        name = self.path.rsplit("/", 1)[1]
        if (content := self.server.files.get(name)) is None:
            self.send_error(404)
            return
        blob = hashlib.sha1(b"blob %d\0" % len(content) + content)
        self.send_response(200)
        self.send_header("ETag", f'"{(hashlib.sha256(content) if name == WEIGHTS else blob).hexdigest()}"')
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("Content-Length", str(self.server.sizes[name]))
        self.end_headers()

    def do_GET(self):
        name, fault = self.path.rsplit("/", 1)[1], None
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        if name == WEIGHTS:
            self.server.starts.append(start)
            fault = self.server.faults.pop(0) if self.server.faults else None
        start = 0 if fault == "no ranges" else start
        body = self.server.files[name][start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write({"cut": body[:PART], "stall": body[:PART], "damage": body[:-4] + b"oops"}.get(fault, body))
        if fault == "stall":
            self.server.released.wait()

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def checkpoint():
    return tiny_checkpoint()


@pytest.fixture
def hub(checkpoint, tmp_path, monkeypatch):
    with Hub(dict(checkpoint)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        assert model_folder().is_relative_to(tmp_path)
        yield server
        server.released.set()
        server.shutdown()


def run_install(model=SMALL_MODEL):
    reports = []
    asyncio.run(install(model, reports.append))
    return reports


async def stalled_install(hub):
    hub.faults.append("stall")
    task = asyncio.create_task(install(SMALL_MODEL, lambda progress: None))
    while not task.done() and not any(path.stat().st_size == PART for path in model_folder().rglob("*")):
        await asyncio.sleep(0.02)
    return task


def installers():
    return [child for child in psutil.Process().children() if SMALL_MODEL in child.cmdline()]


def test_a_model_installs_answers_and_is_removed_without_importing_torch(hub, tmp_path, monkeypatch):
    (tmp_path / "trap").mkdir()
    for name in ("torch", "transformers"):
        (tmp_path / "trap" / f"{name}.py").write_text("import os; os._exit(70)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "trap"))
    assert not is_installed(SMALL_MODEL)

    last = {report.stage: report for report in run_install()}
    assert [stage.split()[0] for stage in last] == ["Contacting", "Downloading", "Checking", "Preparing"]
    assert all(report.done == report.total for report in last.values())
    assert last["Downloading SmolLM2 135M"].total == sum(hub.sizes.values())
    assert [path for path in model_folder().iterdir() if path.is_dir()] == [folder_of(SMALL_MODEL)]
    assert run_install() == []

    async def use():
        model, request = EmbeddedModel(SMALL_MODEL), ModelRequest("", [Prompt("Hi")], max_tokens=3)
        assert (await model.reply(request, Recorder())).usage.output_tokens == 3
        (folder_of(SMALL_MODEL) / "model.gguf").unlink()
        with pytest.raises(ConfigurationError, match="not installed"):
            await model.reply(request, Recorder())
        await model.close()

    asyncio.run(use())
    assert not is_installed(SMALL_MODEL)
    remove(SMALL_MODEL)
    assert not folder_of(SMALL_MODEL).exists()


def test_a_cancelled_download_resumes_from_the_byte_it_stopped_at(hub):
    async def cancel():
        task = await stalled_install(hub)
        assert len(installers()) == 1
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(cancel())
    assert not installers()
    assert not is_installed(SMALL_MODEL)
    run_install()
    assert hub.starts == [0, PART]
    assert is_installed(SMALL_MODEL)


def test_a_download_survives_dropped_connections_and_a_server_without_ranges(hub):
    hub.faults = ["cut", "cut", "no ranges"]
    run_install()
    assert hub.starts == [0, PART, 2 * PART]
    assert is_installed(SMALL_MODEL)


def test_a_damaged_download_is_refused_and_fetched_afresh_next_time(hub):
    hub.faults = ["damage"]
    with pytest.raises(ModelError, match=r"model\.safetensors arrived damaged"):
        run_install()
    assert not is_installed(SMALL_MODEL)
    run_install()
    assert hub.starts == [0, 0]


def test_a_second_installer_waits_for_the_first_and_downloads_nothing(hub):
    async def both():
        first, waiting = await stalled_install(hub), asyncio.Event()
        second = asyncio.create_task(install(SMALL_MODEL, lambda report: "Waiting" in report.stage and waiting.set()))
        await waiting.wait()
        with pytest.raises(BanyanError, match="being installed"):
            remove(SMALL_MODEL)
        hub.released.set()
        await asyncio.gather(first, second)

    asyncio.run(both())
    assert hub.starts == [0, PART]
    assert is_installed(SMALL_MODEL)


def test_too_little_space_is_reported_before_downloading(hub):
    hub.sizes[WEIGHTS] = 10**18
    with pytest.raises(ConfigurationError, match=r"not enough disk space .* GB is free"):
        run_install()
    assert hub.starts == []


def test_a_file_that_the_hub_lacks_is_named(hub):
    del hub.files[WEIGHTS]
    with pytest.raises(ConfigurationError, match=r"model\.safetensors \(HTTP 404\)"):
        run_install()


def test_an_unreachable_hub_is_explained(hub, monkeypatch):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{unanswered.getsockname()[1]}")
        with pytest.raises(ConfigurationError, match="Check the network"):
            run_install()


def test_an_unknown_model_is_refused_with_the_choices():
    assert not is_installed("../elsewhere")
    for attempt in (remove, EmbeddedModel, lambda name: asyncio.run(install(name, print))):
        with pytest.raises(ConfigurationError, match="Choose one of: HuggingFaceTB/SmolLM3-3B"):
            attempt("../elsewhere")


def test_a_ready_file_is_fetched_where_the_hub_has_one_and_weights_are_converted_where_not(hub, tmp_path):
    model = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
    assert run_install(model)[-1].stage == "Preparing SmolLM2 1.7B for this computer"
    remove(model)
    write_tiny_gguf(tmp_path / "ready.gguf")
    name, content = CATALOGUE[model].ready_file[1], (tmp_path / "ready.gguf").read_bytes()
    hub.files, hub.sizes = {name: content}, {name: len(content)}
    assert run_install(model)[-1].stage == "Checking the download"
    assert (folder_of(model) / "model.gguf").read_bytes() == content
    with pytest.raises(ConfigurationError, match=r"Qwen3-8B-Q4_K_M\.gguf \(HTTP 404\)"):
        run_install("Qwen/Qwen3-8B")


@pytest.mark.parametrize(
    ("gigabytes", "cores", "label"),
    [(4, 8, "SmolLM2 1.7B"), (8, 8, "SmolLM3 3B"), (32, 2, "SmolLM3 3B"), (16, 8, "Qwen3 8B")],
)
def test_the_recommended_model_suits_the_computer(monkeypatch, gigabytes, cores, label):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=gigabytes * 1e9))
    monkeypatch.setattr(psutil, "cpu_count", lambda logical: cores)
    assert CATALOGUE[recommend_model()].label == label


def test_the_catalogue_states_the_real_installed_size(small_model):
    size = sum(path.stat().st_size for path in folder_of(small_model).iterdir())
    assert size <= CATALOGUE[small_model].installed_bytes < size * 1.05


def test_importing_the_package_loads_no_heavy_library():
    script = "import sys, banyan_desktop.models.embedded; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "onnx", "xllamacpp", "gguf", "llguidance", "huggingface_hub", "tokenizers"} & set(loaded)
