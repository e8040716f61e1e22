"""What a reviewed random sample says about the whole masked file. It keeps no text."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum

from piigate.errors import InputError
from piigate.gold.reviews.items import Answer, Review, Sample, words_of
from piigate.review.bounds import upper_bound
from piigate.spans import Span
from piigate.text.edits import Edit, edited

_PLACES_SHOWN = 10


class State(Enum):
    HIDDEN = "hidden"
    PARTLY = "partly readable"
    READABLE = "readable"


@dataclass(frozen=True)
class Faulty:
    """The number of items with some fault."""

    sample: int
    bound: int  # in the whole file


@dataclass(frozen=True)
class Audit:
    sample: Sample
    unchecked: int  # counted as leaks
    direct: Faulty  # some character of a direct identifier is still readable
    any: Faulty  # of any identifier
    overmasked: Faulty  # something that is not personal is hidden
    identifiers: Counter[tuple[str, State]]
    needless: Counter[str]  # by label, the hits that the reviewer set free, wholly or in part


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
        listed = ", ".join(places[:_PLACES_SHOWN]) + (", …" if len(places) > _PLACES_SHOWN else "")
        raise InputError(
            f"the review leaves {review.unchecked:,} of the sample's {sample.size:,} unchecked "
            f"({listed or 'not in the export'}). They may be the hard ones, so the rest give no "
            "bound. Finish the review, or pass --unchecked-as-leaks."
        )
    states = [list(_states(answer)) for answer in review.answers]

    needless = [_needless(answer) for answer in review.answers]

    def leaks(labels: Collection[str]) -> Faulty:
        count = review.unchecked + sum(
            any(label in labels and state != State.HIDDEN for label, state in item)
            for item in states
        )
        return Faulty(count, upper_bound(count, sample.size, sample.population))

    identifiers = Counter(pair for item in states for pair in item)
    exposed = {label for label, state in identifiers if state != State.HIDDEN}
    if not exposed <= set(sample.labels):
        raise InputError(f"a missed word has a label other than {', '.join(sample.labels)}")
    overmasked = sum(map(bool, needless))
    bound = upper_bound(overmasked + review.unchecked, sample.size, sample.population)
    return Audit(
        sample=sample,
        unchecked=review.unchecked,
        direct=leaks(sample.direct),
        any=leaks(sample.labels),
        overmasked=Faulty(overmasked, bound),
        identifiers=identifiers,
        needless=Counter(label for labels in needless for label in labels),
    )


def _needless(answer: Answer) -> list[str]:
    """The label of each hit that hides a character outside the reviewer's identifiers."""
    rest = _blanked(answer.item.text, answer.spans)
    return [label for start, end, label in answer.item.key.found if words_of(rest[start:end])]


def _blanked(text: str, spans: Iterable[Span]) -> str:
    return edited(text, [Edit(start, end, " " * (end - start)) for start, end, *_ in spans])


def _states(answer: Answer) -> Iterator[tuple[str, State]]:
    """A character counts as hidden under any label."""
    text = answer.item.text
    masked = _blanked(text, answer.item.found)
    for start, end, label, _ in answer.spans:
        left = words_of(masked[start:end])
        if not left:
            yield label, State.HIDDEN
        else:
            yield label, State.READABLE if left == words_of(text[start:end]) else State.PARTLY
