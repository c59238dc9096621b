"""Saving, choosing and trying connections to language models."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pydantic import ValidationError

from banyan_desktop.app.setup.connection_secrets import ConnectionSecrets, KeyAndHeaders
from banyan_desktop.app.setup.connection_tests import NO_TOOLS, Charge, ConnectionTest, Diagnosis, Notify
from banyan_desktop.errors import ConfigurationError, InputError
from banyan_desktop.models import embedded, listing
from banyan_desktop.models.loading import load_model
from banyan_desktop.models.messages import Model, ModelError
from banyan_desktop.models.suggestion import suggest_model
from banyan_desktop.settings.config import Settings, SettingsFile
from banyan_desktop.settings.connections import (
    EMBEDDED,
    EMBEDDED_MODEL,
    PRESETS,
    Connection,
    ModelFacts,
    Preset,
    Price,
    Tier,
    find_service,
)
from banyan_desktop.settings.formats.documents import explain
from banyan_desktop.settings.secrets import Secrets
from banyan_desktop.text import list_some

if TYPE_CHECKING:
    from banyan_desktop.models.hosted.retries import CoolDown

FROM_ENVIRONMENT = "environment"
# Stands in a connection for its model, while its server is asked which it has.
ANY_MODEL = "any"
_NOTHING_TYPED = KeyAndHeaders()
_TIERS: tuple[Tier, ...] = ("heavy", "fast")
_MOST_MODELS_NAMED = 40


@dataclass(frozen=True)
class ChosenConnection:
    name: str
    connection: Connection

    @property
    def saved_as(self) -> str:
        """Returns the name by which to choose it again."""
        return "" if self.name == FROM_ENVIRONMENT else self.name

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys((self.connection.model("heavy"), self.connection.model("fast"))))

    @property
    def host(self) -> str:
        """Returns the server's name, which is empty for the embedded model."""
        return urlsplit(self.connection.base_url).hostname or ""

    @property
    def missing_downloads(self) -> list[str]:
        here = self.connection.kind == "embedded"
        return [model for model in self.models if here and not embedded.is_installed(model)]

    @property
    def caution(self) -> str:
        """Says what a small model is good for."""
        if self.connection.kind == "embedded":
            return f"Good for: {embedded.get_info(self.connection.heavy_model).good_for}"
        if self.connection.compact:
            return "The compact profile rewrites a few short files, and runs no commands."
        return ""

    def suggest_model(self, offered: Sequence[str]) -> str:
        return suggest_model(find_service(self.connection.base_url) or self.connection.service, offered)


def choose_protocol(preset_name: str, preset: Preset | None, address: str, wire_format: str) -> dict[str, str]:
    """Returns the fields of a connection that say how its server is spoken to. `wire_format` may be empty."""
    kind = preset.kind if preset else "anthropic" if find_service(address) == "anthropic" else "openai"
    wire_format = wire_format or ("anthropic" if kind == "anthropic" else preset.format if preset else "")
    is_told = preset_name in PRESETS and not find_service(address)
    return {
        "kind": "anthropic" if wire_format == "anthropic" else "openai",
        "format": "" if wire_format == "anthropic" else wire_format,
        "service": (find_service(PRESETS[preset_name].base_url) or preset_name) if is_told else "",
    }


def make_connection(**fields: object) -> Connection:
    try:
        connection = Connection.model_validate(fields)
    except ValidationError as error:
        raise InputError(f"This connection cannot be used: {explain(error)}.") from error
    for model in ChosenConnection("", connection).models:
        if connection.kind == "embedded" and model not in (known := embedded.list_models()):
            raise InputError(f"“{model}” is not an embedded model. Choose one of: {', '.join(known)}.")
    return connection


class Connections:
    def __init__(self, settings: SettingsFile, secrets: Secrets, charge: Charge) -> None:
        self._charge = charge
        self._settings = settings
        self._secrets, self._credentials = secrets, ConnectionSecrets(secrets)

    def saved(self) -> dict[str, Connection]:
        model = EMBEDDED_MODEL if embedded.is_installed(EMBEDDED_MODEL) else embedded.recommend_model()
        built_in = Connection(kind="embedded", heavy_model=model, profile="compact")
        return {EMBEDDED: built_in, **self._settings.load().connections}

    def in_use(self) -> str:
        """Returns the name of the connection that was chosen, if one was."""
        if _variable("BANYAN_LLM_BASE_URL"):
            return FROM_ENVIRONMENT
        return _variable("BANYAN_PROVIDER") or self._settings.load().connection

    def is_overridden(self) -> bool:
        return bool(_variable("BANYAN_LLM_BASE_URL") or _variable("BANYAN_PROVIDER"))

    def is_ready(self, name: str = "", model: str = "") -> bool:
        """Tells whether a model has been chosen, and needs no download."""
        try:
            return bool(name or self.in_use()) and not self.choose(name, model).missing_downloads
        except ConfigurationError:
            return False

    def choose(self, name: str | None = None, model: str | None = None) -> ChosenConnection:
        """Chooses a connection. Flags come before the environment, and that before the settings."""
        heavy, fast = model or _variable("BANYAN_HEAVY_MODEL"), model or _variable("BANYAN_FAST_MODEL")
        fields: dict[str, object]
        if not name and (address := _variable("BANYAN_LLM_BASE_URL")):
            if not (heavy or fast):
                raise ConfigurationError("BANYAN_LLM_BASE_URL is set, but BANYAN_HEAVY_MODEL names no model.")
            name, fields = FROM_ENVIRONMENT, {"kind": "openai", "base_url": address, "heavy_model": fast}
            if _variable("BANYAN_LLM_API_KEY"):
                fields |= {"key_source": "environment", "key_variable": "BANYAN_LLM_API_KEY"}
        else:
            name = name or _variable("BANYAN_PROVIDER") or self._settings.load().connection or EMBEDDED
            fields = self._named(name).model_dump()
        overrides = {key: value for key, value in (("heavy_model", heavy), ("fast_model", fast)) if value}
        try:
            return ChosenConnection(name, make_connection(**fields | overrides))
        except InputError as error:
            raise ConfigurationError(str(error)) from error

    def describe(self, chosen: ChosenConnection) -> str:
        """Says which model works, and whose key pays."""
        connection = chosen.connection
        if connection.kind == "embedded":
            return " and ".join(embedded.get_info(model).label for model in chosen.models) + ", on this computer"
        paying = "no key" if connection.key_source == "none" else f"the key in {self._secrets.describe(connection)}"
        return f"{' and '.join(chosen.models)} at {chosen.host}, with {paying}"

    def save(
        self, name: str, connection: Connection, typed: KeyAndHeaders = _NOTHING_TYPED, *, use: bool = True
    ) -> None:
        """Saves a connection. A key or a header's value that is not `typed` stays as it was.

        May block on a locked keyring.
        """
        name = name.strip()
        if not name or name == FROM_ENVIRONMENT or (name == EMBEDDED and connection.kind != "embedded"):
            raise InputError("Give the connection a name of its own.")
        previous = self._settings.load().connections.get(name)
        self._credentials.save(name, connection, typed, previous)

        def edit(settings: Settings) -> None:
            settings.connections[name] = connection
            if use:
                settings.connection = name

        self._settings.change(edit)
        if previous:
            self._credentials.forget(name, previous, connection)

    def use_embedded(self, model: str) -> None:
        self.save(EMBEDDED, make_connection(kind=EMBEDDED, heavy_model=model, profile="compact"))

    def remove_embedded(self, model: str) -> None:
        """Deletes a model's files. A file that was added is then unknown, so its connections go back to the default."""
        embedded.remove(model)

        def edit(settings: Settings) -> None:
            for name, connection in list(settings.connections.items()):
                if connection.kind == "embedded" and model in ChosenConnection(name, connection).models:
                    del settings.connections[name]
                    settings.connection = "" if settings.connection == name else settings.connection

        if model not in embedded.CATALOGUE:
            self._settings.change(edit)

    def use(self, name: str) -> None:
        self._named(name)
        self._settings.change(lambda settings: setattr(settings, "connection", name))

    def remove(self, name: str) -> None:
        connection = self._named(name)
        if name == EMBEDDED:
            raise InputError("The embedded connection is built in.")

        def edit(settings: Settings) -> None:
            del settings.connections[name]
            if settings.connection == name:
                settings.connection = ""

        self._settings.change(edit)
        self._credentials.forget(name, connection, None)

    async def open(
        self,
        chosen: ChosenConnection,
        tier: Tier,
        typed: KeyAndHeaders = _NOTHING_TYPED,
        cool_down: "CoolDown | None" = None,
    ) -> Model:
        connection = chosen.connection
        if connection.kind == "embedded":
            if chosen.missing_downloads:
                raise ConfigurationError(
                    "The embedded model has not been downloaded. Get it in Settings or with “banyan model download”, "
                    "or connect another model."
                )
            return embedded.EmbeddedModel(connection.model(tier))
        from banyan_desktop.models.hosted import HostedModel

        name, home = connection.model(tier).strip(), self._settings.path.parent
        listed, stated = listing.look_up(home, connection.base_url, name), self._settings.load().models.get(name)
        secrets = await self._complete(chosen, typed)
        return HostedModel(
            connection, name, secrets.key, cool_down, headers=secrets.headers, listed=listed, stated=stated
        )

    async def facts(self, chosen: ChosenConnection) -> tuple[ModelFacts, Price | None]:
        """Returns the facts and the price of its heavy model."""
        async with _closing(await self.open(chosen, "heavy")) as model:
            return await model.facts(), self._settings.load().prices.get(model.name) or await model.price()

    def set_model_facts(self, model: str, price: Price | None, **facts: object) -> None:
        """Replaces all that the user said of this model. What is None is left to the listing and the server."""
        try:
            stated = ModelFacts.model_validate(facts)
        except ValidationError as error:
            raise InputError(f"This cannot be said of a model. {explain(error)}.") from error

        def edit(settings: Settings) -> None:
            settings.models.pop(model, None)
            settings.prices.pop(model, None)
            if stated != ModelFacts():
                settings.models[model] = stated
            if price:
                settings.prices[model] = price

        self._settings.change(edit)

    def renew_listing(self, source: str = listing.SOURCE) -> int:
        return listing.renew(self._settings.path.parent, source)

    async def offered_models(self, chosen: ChosenConnection, typed: KeyAndHeaders = _NOTHING_TYPED) -> list[str]:
        from banyan_desktop.models.hosted import list_models

        credentials = await self._complete(chosen, typed)
        return await list_models(chosen.connection, credentials.key, credentials.headers)

    async def find_model(self, chosen: ChosenConnection, typed: KeyAndHeaders = _NOTHING_TYPED) -> str:
        """Returns the server's obvious model, for a connection that names none."""
        offered = await self.offered_models(chosen, typed)
        if suggested := chosen.suggest_model(offered):
            return suggested
        if not offered:
            raise InputError(f"{chosen.host} offers no model yet. Download or load one there first.")
        raise InputError(f"{chosen.host} offers several models: {list_some(offered, _MOST_MODELS_NAMED)}.")

    async def test(self, chosen: ChosenConnection, typed: KeyAndHeaders = _NOTHING_TYPED, notify: Notify = str) -> str:
        """Makes each tier's model call a tool, for real. `typed` has not been saved yet."""
        started = time.monotonic()
        for tier, name in zip(_TIERS, chosen.models, strict=False):
            async with _closing(await self.open(chosen, tier, typed)) as model:
                has_called = await ConnectionTest(model, self._charge, notify).calls_a_tool()
            if not has_called and chosen.connection.compact:
                return f"{name} answered without calling a tool, which is enough for the compact profile."
            if not has_called:
                raise ModelError(f"{name} answered, but did not call the tool. {NO_TOOLS}")
        return f"{' and '.join(chosen.models)} called a tool in {time.monotonic() - started:.1f} s."

    async def examine(self, chosen: ChosenConnection, notify: Notify = str) -> AsyncIterator[Diagnosis]:
        """Tests the tools, streaming, usage and caching of each tier's model, for real."""
        from banyan_desktop.models.hosted import HostedModel

        for tier, name in zip(_TIERS, chosen.models, strict=False):
            async with _closing(await self.open(chosen, tier)) as model:
                await load_model(model, lambda notice: notice and notify(notice))
                is_local = not isinstance(model, HostedModel) or model.is_local
                trial = ConnectionTest(model, self._charge, notify)
                async for found in trial.examine(is_local=is_local, needs_tools=not chosen.connection.compact):
                    yield replace(found, name=f"{found.name} of {name}") if len(chosen.models) > 1 else found

    async def _complete(self, chosen: ChosenConnection, typed: KeyAndHeaders) -> KeyAndHeaders:
        saved_as = self._settings.load().connections.get(chosen.name)
        return await asyncio.to_thread(self._credentials.read, chosen.name, chosen.connection, typed, saved_as)

    def _named(self, name: str) -> Connection:
        saved = self.saved()
        if name not in saved:
            raise ConfigurationError(f"There is no connection “{name}”. There are: {', '.join(saved)}.")
        return saved[name]


@asynccontextmanager
async def _closing(model: Model) -> AsyncIterator[Model]:
    try:
        yield model
    finally:
        await model.close()


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()
