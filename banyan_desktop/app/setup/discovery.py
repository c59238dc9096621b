"""Finds the models that are at hand: a key in the environment, or a server on this computer."""

import asyncio
import os
from dataclasses import dataclass
from urllib.parse import urlsplit

from banyan_desktop.app.setup.connections import (
    ANY_MODEL,
    ChosenConnection,
    Connections,
    choose_protocol,
    make_connection,
)
from banyan_desktop.errors import InputError
from banyan_desktop.settings.connections import Preset
from banyan_desktop.settings.node import is_loopback

# The variables that the vendors' own tools read, the best choice for work with code first.
_KEY_VARIABLES = {
    "anthropic": "ANTHROPIC_API_KEY",
    "openai": "OPENAI_API_KEY",
    "gemini": "GEMINI_API_KEY",
    "openrouter": "OPENROUTER_API_KEY",
    "deepseek": "DEEPSEEK_API_KEY",
}
_ANSWER_SECONDS = 2


@dataclass(frozen=True)
class DiscoveredService:
    name: str
    preset: Preset
    # The variable that holds a hosted service's key, or the models of a local server.
    variable: str = ""
    models: tuple[str, ...] = ()


async def find_at_hand(presets: dict[str, Preset]) -> list[DiscoveredService]:
    """Lists what was found, the best first. No key is sent anywhere, and only this computer is asked."""
    keys = [
        DiscoveredService(name, presets[name], variable)
        for name, variable in _KEY_VARIABLES.items()
        if os.environ.get(variable, "").strip()
    ]
    local = {
        name: preset
        for name, preset in presets.items()
        if preset.local and is_loopback(urlsplit(preset.base_url).hostname or "")
    }
    offered = await asyncio.gather(*(_list_models(preset.base_url) for preset in local.values()))
    return keys + [
        DiscoveredService(name, local[name], models=models)
        for name, models in zip(local, offered, strict=True)
        if models
    ]


async def use(connections: Connections, found: DiscoveredService, model: str = "") -> str:
    """Saves a connection to what was found and uses it. Returns the model, which a hosted service is asked for."""
    fields = choose_protocol(found.name, found.preset, found.preset.base_url, "") | {"base_url": found.preset.base_url}
    if found.variable:
        fields |= {"key_source": "environment", "key_variable": found.variable}
    if found.name in await asyncio.to_thread(connections.saved):
        raise InputError(f"There is a connection “{found.name}” already. Choose it in Settings.")
    model = model or await connections.find_model(
        ChosenConnection(found.name, make_connection(**fields, heavy_model=ANY_MODEL))
    )
    await asyncio.to_thread(connections.save, found.name, make_connection(**fields, heavy_model=model))
    return model


async def _list_models(address: str) -> tuple[str, ...]:
    # The providers' own clients take seconds to import.
    import httpx2

    try:
        async with asyncio.timeout(_ANSWER_SECONDS), httpx2.AsyncClient(trust_env=False) as client:
            listed = (await client.get(f"{address.rstrip('/')}/models")).json()["data"]
            return tuple(one["id"] for one in listed if "embed" not in one["id"].lower())
    except (httpx2.HTTPError, TimeoutError, ValueError, LookupError, TypeError, AttributeError):
        # Nothing is there, or another program has the port.
        return ()
