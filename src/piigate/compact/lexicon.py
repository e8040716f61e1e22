"""What the tagger knows of words: vectors and word lists, both keyed by spelling."""

import enum
import hashlib
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

LONGEST_ENTRY = 10
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SIEVE_SHIFT = 9


class WordKind(enum.IntFlag):
    COMMON_SURNAME = enum.auto()
    SURNAME = enum.auto()
    GIVEN_NAME = enum.auto()
    OTHER_NAME = enum.auto()
    PLACE = enum.auto()
    OCCUPATION = enum.auto()
    PROPER_NOUN = enum.auto()
    ALSO_PLAIN = enum.auto()  # an ordinary word is spelled the same


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def word_keys(words: Iterable[str]) -> NDArray[np.uint32]:
    return np.fromiter(map(zlib.crc32, map(str.encode, words)), np.uint32)


def gram_keys(codes: NDArray[np.uint32]) -> Iterator[tuple[int, NDArray[np.uint32]]]:
    """For each length, the key of the substring at each position. ASCII case is ignored."""
    lower = np.where((codes >= 65) & (codes <= 90), codes + 32, codes).astype(np.uint64)
    state = lower * _MULTIPLIER
    for length in range(2, LONGEST_ENTRY + 1):
        state = (state[:-1] ^ lower[length - 1 :]) * _MULTIPLIER
        yield length, (state >> np.uint64(32)).astype(np.uint32)


@dataclass(frozen=True)
class Lookup:
    """Sorted 32-bit keys with a value each. A missing key has the value 0."""

    keys: NDArray[np.uint32]
    values: NDArray[Any]

    @classmethod
    def of(cls, keys: NDArray[np.uint32], values: NDArray[Any]) -> "Lookup":
        unique, first = np.unique(keys, return_index=True)
        return cls(unique, values[first])

    @cached_property
    def _sieve(self) -> NDArray[np.bool_]:
        sieve = np.zeros(1 << (32 - _SIEVE_SHIFT), np.bool_)
        sieve[self.keys >> _SIEVE_SHIFT] = True
        return sieve

    def __getitem__(self, keys: NDArray[np.uint32]) -> NDArray[Any]:
        values = np.zeros(len(keys), self.values.dtype)
        likely = np.flatnonzero(self._sieve[keys >> _SIEVE_SHIFT])
        likely = likely[np.argsort(keys[likely])]  # searching in order stays in the cache
        slots = np.searchsorted(self.keys[:-1], keys[likely])
        values[likely] = self.values[slots] * (self.keys[slots] == keys[likely])
        return values


def kind_table(kinds: Mapping[str, WordKind]) -> Lookup:
    words = [word for word in kinds if 2 <= len(word) <= LONGEST_ENTRY]
    lengths = np.array([len(word) for word in words])
    starts = np.cumsum(lengths) - lengths
    keys = np.zeros(len(words), np.uint32)
    for length, grams in gram_keys(code_points("".join(words))):
        keys[lengths == length] = grams[starts[lengths == length]]
    return Lookup.of(keys, np.array([kinds[word] for word in words], np.uint8))


@dataclass(frozen=True)
class Lexicon:
    characters: str  # those with an embedding of their own, numbered from 1
    parts_of_speech: tuple[str, ...]  # by name, numbered from 1; never by Sudachi's ids
    vectors: NDArray[np.int8]  # row 0 stands for an unknown word
    rows: Lookup  # normalised form -> row of `vectors`
    kinds: Lookup  # substring -> WordKind

    @property
    def digest(self) -> str:
        """Of what it says about words. An adapter is valid only with the same."""
        digest = hashlib.sha256(" ".join(self.parts_of_speech).encode())
        for table in self.rows, self.kinds:
            digest.update(table.keys.tobytes() + table.values.tobytes())
        digest.update(self.vectors.tobytes())
        return digest.hexdigest()[:16]
