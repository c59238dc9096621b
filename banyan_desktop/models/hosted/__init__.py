"""Models behind an HTTP API. Importing this package loads no provider library."""

from banyan_desktop.models.hosted.model import HostedModel, list_models

__all__ = ["HostedModel", "list_models"]
