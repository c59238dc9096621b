"""A language model that runs on this computer. Importing this is cheap: only child processes load the libraries."""

from banyan_desktop.models.embedded.catalogue import CATALOGUE, CONTEXT_TOKENS, EmbeddedInfo, recommend_model
from banyan_desktop.models.embedded.installation import (
    InstallProgress,
    add_file,
    damage,
    get_info,
    install,
    is_installed,
    list_models,
    remove,
)
from banyan_desktop.models.embedded.model import EmbeddedModel

__all__ = [
    "CATALOGUE",
    "CONTEXT_TOKENS",
    "EmbeddedInfo",
    "EmbeddedModel",
    "InstallProgress",
    "add_file",
    "damage",
    "get_info",
    "install",
    "is_installed",
    "list_models",
    "recommend_model",
    "remove",
]
