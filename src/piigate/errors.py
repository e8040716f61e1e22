"""Errors that reach the user as one message instead of a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """Unusable input or usage (exit status 2). The message never quotes document text."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import of an optional dependency into its install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"{error.name} is not installed. In a clone of piigate, run: pip install '.[{extra}]'"
        ) from None
