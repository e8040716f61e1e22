"""What the form of a field's values shows, whatever the model makes of them."""

import re
from collections.abc import Sequence

from piigate.tables.inputs import Sample, representatives
from piigate.tables.values import is_blank, plain

SEVERAL = 5  # values, from which their spread tells something
_YEAR = re.compile(r"(?:19|20)\d\d(?:\.0|年度?)?|(?:昭和|平成|令和)\d\d?年度?")
NUMBER = re.compile(r"\d+(?:\.\d+)?")
_MILLIMETRES = re.compile(r"(?i)(?<!y)[_ (]mm\)?$")
_SCORE = re.compile("([0-9]{1,3})/([0-9]{1,3})")
_WEEKDAY = re.compile("[月火水木金土日](?:曜日?)?|(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}")
_BIRTH = re.compile("生|birth|born|dob|yob|seinen", re.IGNORECASE)
_PHRASE = re.compile(r"[^\d!-~]{6,}")
_LETTERED = re.compile("([A-Za-z]{1,4}[-_]?)[0-9]{3,}")


def refer_to(values: Sequence[str], known_ids: set[str]) -> bool:
    """Whether most are IDs from another column, as a manager's or a referrer's number is."""
    filled = {value.rpartition("/")[2] for value in values if not is_blank(value)}
    return 2 * len(filled & known_ids) > len(filled) and not all(map(_YEAR.fullmatch, filled))


def are_quantities(values: Sequence[str]) -> bool:
    """Whole numbers that are small, or of several widths."""
    if len(values) < SEVERAL or not all(value.isdigit() for value in values):
        return False
    return len(set(map(len, values))) > 1 or are_small_numbers(values)


def are_millimetres(sample: Sample) -> bool:
    """Over decimals, a heading's `mm` is no month."""
    has_decimals = any("." in value and NUMBER.fullmatch(value) for value in sample.values)
    return has_decimals and bool(_MILLIMETRES.search(sample.heading))


def are_scores(values: Sequence[str]) -> bool:
    """Marks out of one total, most of them too high for a month: 18/20, 15/20, 9/20."""
    scores = [_SCORE.fullmatch(plain(value)) for value in values if not is_blank(value)]
    pairs = [(int(score[1]), int(score[2])) for score in scores if score]
    if len(pairs) < max(len(scores), 2) or len({total for _, total in pairs}) > 1:
        return False
    return 2 * sum(12 < mark <= total for mark, total in pairs) > len(pairs)


def are_small_numbers(values: Sequence[str]) -> bool:
    return bool(values) and all(value.isdigit() and len(value) < 3 for value in values)


def are_lettered_codes(values: Sequence[str]) -> bool:
    """Whether each row has a number of its own after the same letters, as in K-0113."""
    codes = [_LETTERED.fullmatch(plain(value)) for value in values if not is_blank(value)]
    if len(codes) < SEVERAL or len({code and code[1] for code in codes}) > 1:
        return False
    return len({code[0] for code in codes if code}) > 0.8 * len(codes)


def are_varied_digits(values: Sequence[str]) -> bool:
    """Several numbers of one width, which hardly repeat and are not rounded."""
    if len(values) < SEVERAL or not all(value.isdigit() for value in values):
        return False
    is_round = 2 * sum(value.endswith("0") for value in values) > len(values)
    is_varied = len(set(values)) > 0.8 * len(values)
    return is_varied and not is_round and len(set(map(len, values))) == 1


def are_no_dates(sample: Sample) -> bool:
    """A weekday is no date. Nor is a year alone, unless it is a year of birth."""
    texts = representatives(sample.values) or [""]
    is_birth = _BIRTH.search(sample.heading + sample.upper)
    return all(map(_WEEKDAY.fullmatch, texts)) or (
        not is_birth and all(map(_YEAR.fullmatch, texts))
    )


def cannot_be(label: str, values: Sequence[str]) -> bool:
    """Whether the values are phrases, or JSON, whatever their heading says."""
    if label in ("ID", "PHONE", "EMAIL", "URL") and all(map(_PHRASE.fullmatch, values)):
        return True
    if label == "URL" and all("、" in value or "。" in value for value in values):
        return True
    return all(value.lstrip().startswith(('{"', '["', "[{")) for value in values)
