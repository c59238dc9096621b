"""The smallest embedded model, really downloaded and converted, and kept in the user's cache between runs."""

import asyncio

import pytest

from banyan_desktop.models.embedded import install

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="session")
def small_model():
    """The installed model's id. The installer's own lock makes this safe across xdist workers."""
    asyncio.run(install(SMALL_MODEL, lambda progress: None))
    return SMALL_MODEL
