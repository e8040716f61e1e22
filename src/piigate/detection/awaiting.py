"""Calling `async def` code from ordinary code."""

import asyncio
import os
import threading
from collections.abc import AsyncIterable, Awaitable
from functools import cache
from typing import Any


def resolved(result: Awaitable[Any] | AsyncIterable[Any]) -> Any:
    """The value of a coroutine, or the list of what an asynchronous generator yields."""

    async def value() -> Any:
        if isinstance(result, AsyncIterable):
            return [item async for item in result]
        return await result

    future = asyncio.run_coroutine_threadsafe(value(), _loop(os.getpid()))
    try:
        return future.result()
    finally:
        future.cancel()  # after Ctrl-C


@cache
def _loop(process: int) -> asyncio.AbstractEventLoop:
    """One loop for each process, on a thread of its own.

    A client's connections belong to the loop that opened them, so it must outlast a batch. The
    caller may be inside another loop, as in a notebook.
    """
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="piigate-async", daemon=True).start()
    return loop
