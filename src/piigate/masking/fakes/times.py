"""Invented dates and ages. They lie near the true ones, to stay plausible."""

import re
from datetime import timedelta

from piigate.masking.fakes.dice import Dice
from piigate.text import dates

# Whole weeks, so that a weekday beside the date fits. None ends in the month that it began in.
_WEEKS = range(5, 48)
_MOST_YEARS, _MOST_YEARS_OF_A_CHILD = 5, 2
_ADULT = 20
_AFTER_DATE = re.compile(r"(?: ?\([月火水木金土日]\)| ?[月火水木金土日]曜日?|生まれ|生)$")
_TIME = re.compile(r"([ T])[0-9]{1,2}:[0-9]{2}(:[0-9]{2})?$")
_YEAR = re.compile("((?:19|20)[0-9]{2})(年度?)")
_AGE = re.compile("(満? ?)([0-9]{1,3})( ?[歳才]?代?)(?:半| ?[0-9]{1,2}[かヶケヵカ]月)?")


def date(folded: str, dice: Dice) -> str | None:
    if year := _YEAR.fullmatch(folded):
        return f"{int(year[1]) + dice.sign() * (1 + dice.below(_MOST_YEARS))}{year[2]}"
    ending = ""
    if time := _TIME.search(folded):
        ending = f"{time[1]}{dice.below(24):02}:{dice.below(60):02}{':00' if time[2] else ''}"
        folded = folded[: time.start()]
    if after := _AFTER_DATE.search(folded):
        folded, ending = folded[: after.start()], after[0] + ending
    lacks_day = folded.endswith("月")
    parsed = dates.parse(f"{folded}1日" if lacks_day else folded)
    if not parsed or not parsed[0]["day"]:
        return None
    match, day = parsed
    of_day = Dice(dice.key, f"date:{day}")  # one day moves alike, however it is written
    weeks = of_day.sign() * of_day.choice(_WEEKS)
    fake = dates.rewritten(match, day + timedelta(weeks=weeks))
    return (fake[: fake.index("月") + 1] if lacks_day else fake) + ending


def age(folded: str, dice: Dice) -> str | None:
    if not (match := _AGE.fullmatch(folded)):
        return None
    years = int(match[2])
    most = _MOST_YEARS if years >= _ADULT else _MOST_YEARS_OF_A_CHILD
    step = 10 if folded.endswith("代") else 1 + dice.below(most)
    fake = years + dice.sign() * step
    return f"{match[1]}{fake if fake > 0 else years + step}{match[3]}"
