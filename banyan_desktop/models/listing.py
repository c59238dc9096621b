"""Limits, prices and abilities of hosted models, from models.dev, for a user who asks for newer than ours."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from banyan_desktop.errors import BanyanError
from banyan_desktop.settings.connections import PRESETS, ModelFacts, Price

SOURCE = "https://models.dev/api.json"
MAX_BYTES = 64 * 1024**2

_TIMEOUT_SECONDS = 60
_RECENT_SECONDS = 60 * 86_400
# The listing gives no address for the providers that have a client library of their own.
_ADDRESSES = {"openai": "openai", "anthropic": "anthropic", "google": "gemini"}
_LOCAL = ("localhost", "127.0.0.1")


@dataclass(frozen=True)
class ListedModel:
    facts: ModelFacts
    price: Price | None = None
    # If not, it only fills the gaps of the libraries that ship with Banyan, which may be newer.
    is_recent: bool = True
    # The rate for writing to a cache, if that is above the rate for plain input.
    cache_write: float | None = None


def look_up(home: Path, base_url: str, model: str) -> ListedModel | None:
    path = home / "models.json"
    try:
        status = path.stat()
        fields = dict(_load_providers(path, status.st_mtime_ns)[_normalise_address(base_url)][model])
    except (FileNotFoundError, KeyError):
        return None
    price, is_recent = fields.pop("price", None), time.time() - status.st_mtime < _RECENT_SECONDS
    cache_write = fields.pop("cache_write", None)
    return ListedModel(ModelFacts(**fields), Price(**price) if price else None, is_recent, cache_write)


def renew(home: Path, source: str = SOURCE) -> int:
    """Downloads the listing, blocking meanwhile, and returns how many models it has."""
    import httpx2

    data = bytearray()
    try:
        with httpx2.stream("GET", source, timeout=_TIMEOUT_SECONDS, follow_redirects=True) as response:
            for chunk in response.raise_for_status().iter_bytes():
                data += chunk
                if len(data) > MAX_BYTES:
                    raise ValueError(f"it is larger than {MAX_BYTES // 1024**2} MB")
        providers = condense(json.loads(data))
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, RecursionError) as error:
        raise BanyanError(f"The list of models at {source} cannot be used: {error}. Nothing was changed.") from error
    draft = home / "models.draft"
    draft.write_text(json.dumps({"source": source, "date": date.today().isoformat(), "providers": providers}))
    draft.replace(home / "models.json")
    return sum(map(len, providers.values()))


def condense(listing: Any) -> dict[str, dict[str, Any]]:
    """Returns the entries by provider's address and model's name. One that makes no sense is left out."""
    providers: dict[str, dict[str, Any]] = {}
    for key, provider in listing.items() if isinstance(listing, dict) else ():
        with suppress(AttributeError, KeyError, TypeError, ValueError):
            address = PRESETS[_ADDRESSES[key]].base_url if key in _ADDRESSES else provider["api"]
            # What a local server offers depends on how it was started.
            if urlsplit(address).hostname not in _LOCAL:
                entries = {
                    name: entry for name, model in provider["models"].items() if (entry := _condense_model(model))
                }
                providers.setdefault(_normalise_address(address), {}).update(entries)
    if not any(providers.values()):
        raise ValueError("it lists no models")
    return providers


def _condense_model(model: Any) -> dict[str, Any] | None:
    try:
        limit, cost = model["limit"], model.get("cost")
        facts = ModelFacts(
            window=limit.get("input") or limit["context"],
            output=limit.get("output") or None,
            images="image" in model["modalities"]["input"],
            reasoning=model.get("reasoning"),
        )
        entry = facts.model_dump(exclude_none=True)
        if cost:
            price = Price(input=cost["input"], output=cost["output"], cached=cost.get("cache_read"))
            entry["price"] = price.model_dump(exclude_none=True)
            if (cache_write := float(cost.get("cache_write", 0))) > price.input:
                entry["cache_write"] = cache_write
    except (AttributeError, KeyError, TypeError, ValueError):
        return None
    return entry


def _normalise_address(address: str) -> str:
    parts = urlsplit(address.strip())
    return f"{parts.hostname}{parts.path.rstrip('/').removesuffix('/v1')}"


@lru_cache(1)
def _load_providers(path: Path, _changed_at: int) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes())["providers"])
    except (ValueError, KeyError, TypeError) as error:
        raise BanyanError(f"{path} is damaged. Delete it, or run “banyan model refresh”.") from error
