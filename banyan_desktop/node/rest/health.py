"""Whether the node is up, and fit to serve. Anyone may ask, so no answer names a path or counts a memory."""

import shutil
import sqlite3
from typing import Any

from banyan_desktop import __version__
from banyan_desktop.app.banyan import Banyan
from banyan_desktop.errors import BanyanError
from banyan_desktop.node.http.errors import Json
from banyan_desktop.node.http.routing import Node, needs, router

MIN_FREE_BYTES = 100_000_000
routes = router("Health")


def _check_json(is_ok: bool, message: str, model: str | None = None, dimensions: int | None = None) -> dict[str, Any]:
    return {"status": "ok" if is_ok else "degraded", "message": message, "modelId": model, "dimensions": dimensions}


def _check_sqlite(banyan: Banyan) -> dict[str, Any]:
    banyan.memory.revision()
    return _check_json(True, "The database answers.")


def _check_embedder(banyan: Banyan) -> dict[str, Any]:
    choice = banyan.memory.models.choice()
    model = banyan.memory.models.embedder(choice).manifest
    message = (
        "The search model is not downloaded, so search goes by spelling."
        if choice.missing and choice.serving.runtime == "hashing"
        else "Loaded."
    )
    return _check_json(True, message, "a local model" if model.name.startswith("/") else model.name, model.dimensions)


def _check_disk(banyan: Banyan) -> dict[str, Any]:
    has_room = shutil.disk_usage(banyan.home).free >= MIN_FREE_BYTES
    return _check_json(has_room, "The disk has room." if has_room else "The disk is nearly full.")


@routes.get("/api/health", **needs("nothing"))
async def version() -> Json:
    return Json({"ok": True, "version": __version__, "role": "memory-node"})


@routes.get("/healthz", operation_id="healthz", **needs("nothing"))
@routes.get("/alive", **needs("nothing"))
async def alive() -> Json:
    return Json({"status": "alive"})


@routes.get("/readyz", operation_id="readyz", responses={503: {}}, **needs("nothing"))
@routes.get("/health", responses={503: {}}, **needs("nothing"))
def health(node: Node) -> Json:
    checks = {}
    for name, check in {"sqlite": _check_sqlite, "embedder": _check_embedder, "resources": _check_disk}.items():
        try:
            checks[name] = check(node.banyan)
        except (BanyanError, OSError, sqlite3.Error):
            checks[name] = _check_json(False, "It fails. “banyan doctor” says why.")
    is_ok = all(check["status"] == "ok" for check in checks.values())
    return Json({"status": "ok" if is_ok else "degraded", "checks": checks}, 200 if is_ok else 503)
