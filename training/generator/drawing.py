"""Drawing words, values and frames that belong to one partition alone."""

import hashlib
import random
import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from piigate.gold.markup import parse_inline

SEED = 1
SLOT = re.compile(r"\{([a-z_]+)\}")

T = TypeVar("T")
Record = dict[str, Any]


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


class Draw:
    """One partition's random choices. Every list is dealt out to the partitions in `deal` order.

    Only `random()` is used: it is the one method whose sequence Python promises to keep.
    """

    def __init__(
        self, partition: str, deal: Sequence[str], words: Mapping[str, str], seed: int = SEED
    ) -> None:
        self.partition = partition
        self._deal = deal
        self._random = random.Random(f"{seed} {partition} {' '.join(deal)}").random
        self._words = {name: self._share(entries.split()) for name, entries in words.items()}
        self._frames: list[str] = []
        self._parts: list[str] = []

    def _share(self, items: Sequence[T]) -> list[T]:
        turn = len(self._deal)
        return [item for at, item in enumerate(items) if self._deal[at % turn] == self.partition]

    def number(self, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        return low + int(self._random() * (high - low + 1))

    def chance(self, probability: float) -> bool:
        return self._random() < probability

    def choice(self, items: Sequence[T]) -> T:
        return items[self.number(0, len(items) - 1)]

    def sample(self, items: Sequence[T], count: int) -> list[T]:
        left = list(items)
        return [left.pop(self.number(0, len(left) - 1)) for _ in range(count)]

    def string(self, length: int, alphabet: str = "0123456789") -> str:
        return "".join(self.choice(alphabet) for _ in range(length))

    def shaped(self, shape: str) -> str:
        """`shape` with a digit for each 9 and a capital letter for each ?."""
        alphabets = {"9": "0123456789", "?": "ABCDEFGHJKLMNPRSTUVWXYZ"}
        return "".join(self.choice(alphabets.get(char, char)) for char in shape)

    def word(self, pool: str, form: int = 0) -> str:
        """One of this partition's words. An entry may list several forms, separated by /."""
        word = self.choice(self._words[pool]).split("/")[form].replace("_", " ")
        self._parts.append(word)
        return word

    def own(self, make: Callable[["Draw"], str]) -> str:
        """A made-up value, drawn again until its hash assigns it to this partition."""
        partitions = sorted(set(self._deal))
        while True:
            kept = len(self._parts)
            value = make(self)
            folded = "".join(unicodedata.normalize("NFKC", value).split())
            digest = hashlib.sha256(folded.encode()).digest()
            if partitions[digest[0] % len(partitions)] == self.partition:
                return value
            del self._parts[kept:]

    def frames(self, group: str, lines: str, count: int = 1) -> list[str]:
        """Different frames of this partition, from a list with one on each line."""
        drawn = self.sample(self._share(list(enumerate(lines.splitlines(), 1))), count)
        self._frames += [f"{group}.{number}" for number, _ in drawn]
        return [frame.replace("\\n", "\n") for _, frame in drawn]

    def fill(self, frame: str, slots: Mapping[str, Callable[["Draw"], str]]) -> str:
        return SLOT.sub(lambda slot: slots[slot[1]](self), frame)

    def records(
        self, count: int, domains: Sequence[str], write: Callable[["Draw", str], str]
    ) -> Iterator[Record]:
        """Different documents, the domains in turn. `write` returns inline markup."""
        seen: set[str] = set()
        while len(seen) < count:
            self._frames, self._parts = [], []
            domain = domains[len(seen) % len(domains)]
            text, spans = parse_inline(write(self, domain))
            if text not in seen:
                seen.add(text)
                yield {
                    "text": text,
                    "spans": [{"start": s.start, "end": s.end, "label": s.label} for s in spans],
                    "domain": domain,
                    "frames": self._frames,
                    "parts": sorted(set(self._parts)),
                }
