"""Phrases that messages share, and how they reach a stream that is not Unicode."""

import codecs

STAND_IN = "piigate-stand-in"  # an `errors` handler


def counted(number: int, noun: str) -> str:
    """`1 document`, `1,200 documents`."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    """cp932 lacks even the dash of an empty cell. Other characters are escaped."""
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end].replace("—", "-")
    return lacking.encode("ascii", "backslashreplace").decode(), error.end


codecs.register_error(STAND_IN, _stand_in)
