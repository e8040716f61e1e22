"""Unusual text for the contract, and the search for the smallest that a detector fails on."""

import random
import string
from collections.abc import Callable, Sequence
from itertools import compress
from typing import TYPE_CHECKING

from piigate.errors import InputError

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

SEED = 0
MOST_TEXTS = 200  # that one search sends to the detector, shrinking included
# Always tried, together and then the first alone.
UNUSUAL = {
    "empty": ["", " ", "\n\u3000\t\r\n"],
    "unicode": [
        "𠮷田さん👨\u200d👩\u200d👧と葛\U000e0100城さん、か\u3099き\u3099、ｶﾞｷﾞ",
        "㍿㈱㍻①ﬃİß\ufdfa",  # these change length when normalised or folded
        "\ufeff\u200b\u202e\x00\x1b\x85\u2028\ufffd\U0010ffff",
        "<|endoftext|>[CLS]<s>{PERSON:}\\",
    ],
}
# Drawn among the unusual characters, so that the detector has spans to misplace. All invented.
IDENTIFIERS = ["田中さん", "090-1234-5678", "a@example.jp", "4月1日", "東京都港区1-2-3"]

Run = Callable[[Sequence[str]], object]  # raises InputError if the detector fails


def failure(probe: str, run: Run, draws: int) -> str | None:
    """What went wrong and on which shrunk input, or None if the detector survives."""
    errors: dict[str, str | None] = {}

    def error_on(text: str) -> str | None:
        """Remembered, so that a noisy detector answers the search consistently."""
        if text not in errors and len(errors) < MOST_TEXTS:
            errors[text] = _error(run, [text])
        return errors.get(text)

    fixed = UNUSUAL[probe]
    if error := _error(run, fixed) or error_on(fixed[0]):
        culprit = next(filter(error_on, fixed), None)
        if culprit is None:
            return f"the {probe} probe fails on the batch {fixed!r}: {error}"
        found: str | None = _shrunk(culprit, error_on)
    else:
        found = _drawn(error_on, draws) if probe == "unicode" else None
    if found is None:
        return None
    return f"the {probe} probe fails on the text {found!r}: {errors[found]}"


def _error(run: Run, texts: Sequence[str]) -> str | None:
    try:
        run(texts)
    except InputError as error:
        return str(error)
    return None


def _drawn(fails: Callable[[str], object], draws: int) -> str | None:
    from hypothesis import strategies as st

    known = sorted(set("".join([*UNUSUAL["unicode"], *UNUSUAL["empty"], string.punctuation])))
    piece = st.sampled_from(IDENTIFIERS) | st.sampled_from(known) | st.characters(codec="utf-8")
    return _smallest(st.lists(piece, min_size=1, max_size=40).map("".join), fails, draws)


def _shrunk(text: str, fails: Callable[[str], object]) -> str:
    """The least that fails of a text that does, by leaving out characters."""
    from hypothesis import strategies as st

    def part(kept: Sequence[bool]) -> str:
        return "".join(compress(text, kept))

    flags = st.lists(st.booleans(), min_size=len(text), max_size=len(text))
    found = _smallest(flags.map(part), fails, MOST_TEXTS // 4)
    return text if found is None else found


def _smallest(
    texts: "SearchStrategy[str]", fails: Callable[[str], object], draws: int
) -> str | None:
    from hypothesis import HealthCheck, Phase, Verbosity, find, settings
    from hypothesis.errors import NoSuchExample

    # Every setting is given, so that no profile of the team's own changes the verdict.
    fixed = settings(
        max_examples=draws,
        phases=(Phase.generate, Phase.shrink),
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    try:
        return find(texts, lambda t: bool(fails(t)), settings=fixed, random=random.Random(SEED))
    except NoSuchExample:
        return None
