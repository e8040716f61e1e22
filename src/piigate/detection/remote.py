"""Detectors that ask a service about one text at a time: a few at once, with retries."""

import http.client
import inspect
import json
import urllib.request
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import tenacity

from piigate.detection.awaiting import resolved
from piigate.errors import InputError

PASSING_STATUSES = {408, 425, 429, 500, 502, 503, 504, 529}
LONGEST_WAIT = 60.0  # seconds
BACKOFF = tenacity.wait_random_exponential(multiplier=0.5, max=LONGEST_WAIT)

Detect = Callable[[Sequence[str]], list[Any]]


def per_text(find: Callable[[str], Any], *, concurrency: int = 4, attempts: int = 10) -> Detect:
    """The `detect` function of a detector file, from a function of one text.

    Args:
        find: Returns one text's spans, in any form that `detect` may. It may be `async def`,
            and may use any HTTP client that raises on an error status. Blank text is not sent.
        concurrency: How many calls may be under way at once.
        attempts: How often a text is tried. Timeouts, lost connections and statuses such as 429
            and 503 are retried, after the server's `Retry-After` and a growing pause.
    """
    if concurrency < 1 or attempts < 1:
        raise InputError("concurrency and attempts must be at least 1")

    def ask(text: str) -> Any:
        answer = find(text)
        return resolved(answer) if inspect.isawaitable(answer) else answer

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(_may_pass),
        wait=_pause,
        stop=tenacity.stop_after_attempt(attempts),
        reraise=True,
    )

    def answer_to(text: str) -> Any:
        try:
            return retrying(ask, text) if text.strip() else []
        except Exception as error:
            if status := _status(error):  # its message may quote the text; the status cannot
                tries = f", {attempts} times" if _may_pass(error) else ""
                raise InputError(f"the detector's service answered HTTP {status}{tries}") from None
            if _may_pass(error):
                raise InputError(
                    f"the detector's service did not answer ({type(error).__name__}, "
                    f"{attempts} times)"
                ) from None
            raise

    def detect(texts: Sequence[str]) -> list[Any]:
        with ThreadPoolExecutor(concurrency) as pool:  # `map` cancels the rest after a failure
            return list(pool.map(answer_to, texts))

    return detect


def endpoint(
    url: str,
    *,
    request: Callable[[str], Any] = lambda text: {"text": text},
    response: Callable[[Any], Any] = lambda body: body,
    headers: Mapping[str, str] | None = None,
    timeout: float = 60,
    concurrency: int = 4,
    attempts: int = 10,
) -> Detect:
    """The `detect` function of a detector file, for a service that takes and returns JSON.

    Args:
        url: Where each text is posted.
        request: Makes the request's body from a text.
        response: Takes the spans out of the answer's body.
        headers: Such as `Authorization`.
        timeout: Seconds to wait for an answer.
        concurrency: As for `per_text`.
        attempts: As for `per_text`.
    """
    if not url.startswith(("http://", "https://")):
        raise InputError("an endpoint's url must start with http:// or https://")

    def find(text: str) -> Any:
        body = json.dumps(request(text)).encode()
        post = urllib.request.Request(url, body, {"Content-Type": "application/json"})
        for name, value in (headers or {}).items():
            post.add_unredirected_header(name, value)  # a key must not follow a redirect
        with urllib.request.urlopen(post, timeout=timeout) as answer:
            if answer.url != url:  # urllib has repeated the request without its body
                raise InputError("the detector's service redirects; give its final url")
            return response(json.load(answer))

    return per_text(find, concurrency=concurrency, attempts=attempts)


def _status(error: BaseException) -> int | None:
    """The HTTP status in an error of urllib, requests, httpx, aiohttp or a client built on one."""
    for holder in (error, getattr(error, "response", None)):
        for name in ("status_code", "status"):
            if isinstance(status := getattr(holder, name, None), int):
                return status
    return None


def _may_pass(error: BaseException | None) -> bool:
    """Clients wrap the network's errors in classes of their own, so the causes count too."""
    while error is not None:
        if status := _status(error):
            return status in PASSING_STATUSES
        if isinstance(error, ConnectionError | TimeoutError | http.client.HTTPException):
            return True
        error = error.__cause__ or error.__context__
    return False


def _pause(state: tenacity.RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    holder = error if hasattr(error, "headers") else getattr(error, "response", None)
    asked = (getattr(holder, "headers", None) or {}).get("Retry-After", "")
    seconds = float(asked) if str(asked).isdecimal() else 0.0
    return min(seconds, LONGEST_WAIT) + BACKOFF(state)
