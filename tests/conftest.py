import gc
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# Idle threads of the numerical libraries would spin on the cores that other tests need.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# A version manager's shim takes ten times as long to start as Python does, and many checks run `python3`.
if Path(shutil.which("python3") or "").parent.name == "shims":
    os.environ["PATH"] = f"{Path(sys.executable).resolve().parent}{os.pathsep}{os.environ['PATH']}"
# Some checks run pytest, which a fresh system's Python lacks.
if subprocess.run(["python3", "-c", "import importlib.util as u; exit(not u.find_spec('pytest'))"]).returncode:
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
_CACHE = os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache")

pytest_plugins = [
    "tests.support.embedded_model",
    "tests.support.harness",
    "tests.support.forge",
    "tests.support.hosted_server",
    "tests.support.machines",
    "tests.support.person",
    "tests.support.quick",
    "tests.support.reuse",
    "tests.support.user_home",
]


def pytest_collection_finish():
    # Otherwise every full collection of garbage walks all that the tests have imported.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def no_real_model_servers(monkeypatch):
    """A request to a preset's own address fails unsent, as if nothing were there."""
    import httpx2

    from banyan_desktop.settings.connections import PRESETS, find_service

    send = httpx2.AsyncHTTPTransport.handle_async_request
    local = tuple(preset.base_url.removesuffix("v1") for preset in PRESETS.values() if preset.local)

    async def guarded(transport, request):
        if find_service(str(request.url)) or str(request.url).startswith(local):
            raise httpx2.ConnectError("tests reach only their own servers")
        return await send(transport, request)

    monkeypatch.setattr(httpx2.AsyncHTTPTransport, "handle_async_request", guarded)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets its own data folder, and none of the caller's Banyan settings or keys."""
    for name in [name for name in os.environ if name.startswith(("BANYAN_", "CLAUDE_CONFIG_DIR", "CODEX_HOME"))]:
        monkeypatch.delenv(name)
    for name in [name for name in os.environ if name.endswith("_API_KEY")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("BANYAN_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    # Nothing may reach the desktop of whoever runs the tests.
    for name in ("DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"):
        monkeypatch.setenv(name, f"unix:path={tmp_path}/no-bus")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    monkeypatch.setenv("SHELL", "/bin/false")
    # Nor may their skills and agents reach a prompt.
    monkeypatch.setenv("XDG_CACHE_HOME", _CACHE)
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setattr("banyan_desktop.memory.importing.ocr.model_folder", lambda: tmp_path / "no-ocr")
    return tmp_path / "home"
