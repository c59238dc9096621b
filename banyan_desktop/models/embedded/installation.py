"""What is installed, and changing that. A model's folder appears whole, by one rename, or not at all."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from banyan_desktop.errors import BanyanError, ConfigurationError, InputError
from banyan_desktop.models.embedded.catalogue import CATALOGUE, EmbeddedInfo
from banyan_desktop.models.embedded.child import Child, raise_if_error
from banyan_desktop.models.embedded.location import ADDED, MODEL_FILE, Location, has_onnx_files, is_complete
from banyan_desktop.settings.paths import model_folder


@dataclass(frozen=True)
class InstallProgress:
    """How far a stage is. `done` and `total` count bytes, and a `total` of 0 means that it is unknown."""

    stage: str
    done: int
    total: int


def list_models() -> dict[str, EmbeddedInfo]:
    """Returns the catalogue, and then the files that the user added."""
    folders = sorted((model_folder() / ADDED).glob("*"))
    return CATALOGUE | {folder.name: _describe_added(folder) for folder in folders}


def _describe_added(folder: Path) -> EmbeddedInfo:
    size = (folder / MODEL_FILE).stat().st_size if is_complete(folder) else 0
    return EmbeddedInfo(folder.name, size, "Small edits to a few short files, as far as the model in your file can.")


def get_info(model_id: str) -> EmbeddedInfo:
    known = list_models()
    if model_id not in known:
        raise ConfigurationError(f"“{model_id}” is not an embedded model. Choose one of: {', '.join(known)}.")
    return known[model_id]


def locate(model_id: str) -> Location:
    get_info(model_id)
    return Location.of(model_id, model_folder())


def damage(model_id: str) -> str:
    """Returns a sentence on why a model that once was installed no longer is, or nothing if it never was."""
    folder = locate(model_id).folder
    return f"A file of this model, in {folder}, is missing or has changed. " if folder.exists() else ""


def is_installed(model_id: str) -> bool:
    return model_id in list_models() and is_complete(locate(model_id).folder)


async def install(model_id: str, on_progress: Callable[[InstallProgress], None]) -> None:
    """Downloads the model, or converts it from ONNX, unless it is ready. After an interruption, call it again."""
    folder = locate(model_id).folder
    if is_complete(folder) and not has_onnx_files(folder):
        return
    if model_id not in CATALOGUE:
        raise ConfigurationError(f"{damage(model_id)}Add the GGUF file again, or choose another model.")
    await _run_installer(on_progress, model_id)


async def add_file(file: Path, on_progress: Callable[[InstallProgress], None]) -> str:
    """Copies a GGUF file in, once it has loaded and answered, and returns the model's name."""
    name = file.stem
    if not file.is_file():
        raise InputError(f"{file} is not a file." if file.exists() else f"There is no file {file}.")
    if not name.isprintable() or name != name.strip(" .") or not name:
        raise InputError(f"“{name}” cannot be a model’s name. Rename the file.")
    await _run_installer(on_progress, name, str(file.absolute()))
    return name


async def _run_installer(on_progress: Callable[[InstallProgress], None], *arguments: str) -> None:
    child = await Child.start("installer", str(model_folder()), *arguments)
    try:
        while "installed" not in (event := await child.receive()):
            raise_if_error(event)
            on_progress(InstallProgress(**event))
    finally:
        await child.stop()


def remove(model_id: str) -> None:
    """Deletes the model, and any unfinished download of it."""
    from filelock import FileLock, Timeout

    location, label = locate(model_id), get_info(model_id).label
    try:
        with FileLock(location.lock, timeout=0):
            for folder in (location.folder, location.unfinished):
                if folder.exists():
                    shutil.rmtree(folder)
    except Timeout:
        raise BanyanError(f"{label} is being installed. Cancel that first.") from None
    except OSError as error:
        raise BanyanError(f"Could not remove {label}: {error}") from error
