"""Runs parts of a task side by side."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

_T = TypeVar("_T")


async def side_by_side(*runs: Coroutine[Any, Any, _T]) -> list[_T]:
    """Awaits all at once. If one raises, the others are stopped first."""
    tasks = [asyncio.create_task(one) for one in runs]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
