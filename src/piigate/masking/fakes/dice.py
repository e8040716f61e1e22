"""Choices that look random, and that a key and a value settle for good."""

import hmac
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Each throw is an HMAC of the subject and a count, so no Python version changes it."""

    def __init__(self, key: bytes, subject: str) -> None:
        self.key = key
        self._subject = subject.encode(errors="replace")
        self._throws = 0

    def below(self, limit: int) -> int:
        self._throws += 1
        message = b"fake:%d:%s" % (self._throws, self._subject)
        return int.from_bytes(hmac.digest(self.key, message, "sha512")) % limit

    def choice(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def sign(self) -> int:
        return self.choice((-1, 1))

    def digits(self, count: int) -> str:
        return "".join(str(self.below(10)) for _ in range(count))
