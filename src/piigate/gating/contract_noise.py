"""How far two runs of a detector differ, and how much of that chance explains."""

import math
from collections import Counter
from collections.abc import Sequence

from piigate.spans import Span

FALSE_ALARMS = 1e-4  # the chance that a detector just within its tolerance fails one comparison

Found = Sequence[Sequence[Span]]  # a run's spans, by document


def differences(one: Found, other: Found) -> tuple[int, int]:
    """How many spans differ, and of how many. One that moved or changed its label counts once."""
    differing = total = 0
    for first, second in zip(one, other, strict=False):
        larger = max(len(first), len(second))
        total += larger
        if first != second:
            differing += larger - (Counter(first) & Counter(second)).total()
    return differing, total


def usual(runs: Sequence[Found]) -> Found:
    """The spans that most of the runs found."""
    agreed = []
    for answers in zip(*runs, strict=True):
        votes = Counter(span for spans in answers for span in spans)
        agreed.append(sorted(span for span, count in votes.items() if 2 * count > len(runs)))
    return agreed


def by_chance(spans: int, share: float) -> int:
    """The most that may differ of so many spans, if each does with the probability `share`.

    It is the binomial distribution's upper quantile. Logarithms keep long runs from underflowing.
    """
    if share >= 1:
        return spans
    log_probability = spans * math.log1p(-share)
    covered = 0.0
    for count in range(spans):
        covered += math.exp(log_probability)
        if covered >= 1 - FALSE_ALARMS:
            return count
        log_probability += math.log((spans - count) / (count + 1) * share / (1 - share))
    return spans
