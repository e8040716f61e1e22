"""What a reviewed random sample says about the whole masked file. It keeps no text."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import Enum

from piigate.errors import InputError
from piigate.gold.reviews.items import Answer, Review, Sample, words_of
from piigate.review.bounds import upper_bound

_PLACES_SHOWN = 10


class State(Enum):
    HIDDEN = "hidden"
    PARTLY = "partly readable"
    READABLE = "readable"


@dataclass(frozen=True)
class Leaks:
    """Items in which some character of an identifier is still readable."""

    sample: int
    bound: int  # in the whole file


@dataclass(frozen=True)
class Audit:
    sample: Sample
    unchecked: int  # counted as leaks
    direct: Leaks
    any: Leaks
    identifiers: Counter[tuple[str, State]]


def audit(review: Review, *, unchecked_as_leaks: bool = False) -> Audit:
    """Refuses a sample that cannot speak for the file. The caller checks for training text."""
    sample = review.sample
    if sample is None:
        raise InputError(
            "these tasks are not one sample drawn by `piigate review`, so they give no bound"
        )
    if sample.method != "random":
        raise InputError(
            "this sample holds the least confident rows, not random ones, so it says nothing "
            "about the rest of the file. Draw one without --least-confident."
        )
    if review.unchecked and not unchecked_as_leaks:
        places = review.unchecked_places
        listed = ", ".join(places[:_PLACES_SHOWN] + ["…"] * (len(places) > _PLACES_SHOWN))
        raise InputError(
            f"{review.unchecked:,} of the {sample.size:,} sampled {sample.unit}s "
            f"{'is' if review.unchecked == 1 else 'are'} unchecked "
            f"({listed or 'not in the export'}). They may be the hard ones, so the rest give no "
            "bound. Finish the review, or pass --unchecked-as-leaks."
        )
    states = [list(_states(answer)) for answer in review.answers]

    def leaks(labels: Collection[str]) -> Leaks:
        count = review.unchecked + sum(
            any(label in labels and state != State.HIDDEN for label, state in item)
            for item in states
        )
        return Leaks(count, upper_bound(count, sample.size, sample.population))

    identifiers = Counter(pair for item in states for pair in item)
    exposed = {label for label, state in identifiers if state != State.HIDDEN}
    if not exposed <= set(sample.labels):
        raise InputError(f"a missed word has a label other than {', '.join(sample.labels)}")
    return Audit(sample, review.unchecked, leaks(sample.direct), leaks(sample.labels), identifiers)


def _states(answer: Answer) -> Iterator[tuple[str, State]]:
    """A character counts as hidden under any label."""
    text = answer.item.text
    masked = list(text)
    for start, end, _ in answer.item.key.found:
        masked[start:end] = " " * (end - start)
    for start, end, label, _ in answer.spans:
        left = words_of("".join(masked[start:end]))
        is_whole = left == words_of(text[start:end])
        yield label, State.HIDDEN if not left else State.READABLE if is_whole else State.PARTLY
