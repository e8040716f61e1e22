"""Invented IDs, secrets, telephone numbers and network addresses."""

import ipaddress
import math
import re
import string

from stdnum import luhn
from stdnum.jp import in_ as my_number

from piigate.masking.fakes.dice import Dice

_ALPHABETS = (string.digits, string.ascii_uppercase, string.ascii_lowercase)
_LONGEST = 64  # letters and digits in an ID
_ROUNDS = 10
_NOT_A_CODE = re.compile(r"[^\W_0-9A-Za-z第号番のー]")
_CARD_DIGITS = range(13, 20)
_SHORTEST_PHONE = 9  # digits; an extension or a local number has no range of its own
_TEST_NETWORKS = ("192.0.2", "198.51.100", "203.0.113")  # reserved by RFC 5737


def code(folded: str, dice: Dice) -> str | None:
    """Other digits and letters in the same places. Two IDs of one shape never get the same."""
    if address := _ip_address(folded, dice):
        return address
    places = [at for at, char in enumerate(folded) if char.isascii() and char.isalnum()]
    if not 0 < len(places) <= _LONGEST or _NOT_A_CODE.search(folded):
        return None
    symbols = _next_symbols("".join(folded[at] for at in places), dice.key)
    while _could_be_issued(symbols):
        symbols = _next_symbols(symbols, dice.key)
    replaced = dict(zip(places, symbols, strict=True))
    return "".join(replaced.get(at, char) for at, char in enumerate(folded))


def secret(folded: str, dice: Dice) -> str:
    """Not even its punctuation stays."""
    alphabet = string.digits if folded.isdigit() else "".join(_ALPHABETS)
    return "".join(dice.choice(alphabet) for _ in folded)


def phone(folded: str, dice: Dice) -> str | None:
    """Japan reserves no numbers for fiction, but gives out none that begins 090-0 or 03-0."""
    digits = re.sub("[^0-9]", "", folded)
    if len(digits) < _SHORTEST_PHONE or _NOT_A_CODE.search(folded):
        return code(folded, dice)
    if re.search("[A-Za-z]", folded):
        return None
    if not folded.lstrip("(").startswith("+"):
        start = "0900" if len(digits) == 11 else "030"
    elif digits.startswith("81"):
        trunk = "0" if digits[2] == "0" else ""  # as in +81 (0)3
        start = f"81{trunk}900" if len(digits) - len(trunk) == 12 else f"81{trunk}30"
    else:
        start = "0"  # which no country's code begins with
    fake = iter(start + dice.digits(len(digits) - len(start)))
    return re.sub("[0-9]", lambda _: next(fake), folded)


def url(folded: str, dice: Dice) -> str | None:
    if address := _ip_address(folded, dice):
        return address
    name = "".join(dice.choice(string.ascii_lowercase) for _ in range(8))
    if folded.startswith("@"):
        return f"@example_{name}"
    scheme = re.match("https?://", folded)
    return f"{scheme[0] if scheme else ''}example.com/{name}"


def _ip_address(folded: str, dice: Dice) -> str | None:
    try:
        version = ipaddress.ip_address(folded).version
    except ValueError:
        return None
    if version == 4:
        return f"{dice.choice(_TEST_NETWORKS)}.{1 + dice.below(254)}"
    return f"2001:db8::{dice.below(1 << 16):x}:{dice.below(1 << 16):x}"  # reserved by RFC 3849


def _could_be_issued(symbols: str) -> bool:
    """Whether it has the check digit of a payment card or a My Number."""
    is_card = len(symbols) in _CARD_DIGITS and luhn.is_valid(symbols)
    return symbols.isdigit() and bool(is_card or my_number.is_valid(symbols))


def _next_symbols(symbols: str, key: bytes) -> str:
    """The string that follows in a secret circular order of all strings of the same shape.

    A Feistel network gives each string its place in that order. Stepping one place on is one to
    one, so no two patients are merged, and it never gives the string itself.
    """
    alphabets = [next(one for one in _ALPHABETS if char in one) for char in symbols]
    shape = "".join(alphabet[0] for alphabet in alphabets)
    middle = len(symbols) // 2
    sizes = [math.prod(map(len, half)) for half in (alphabets[:middle], alphabets[middle:])]

    def shuffled(number: int, rounds: range, direction: int) -> int:
        halves = list(divmod(number, sizes[1]))
        for round_ in rounds:
            side = round_ % 2
            step = Dice(key, f"code:{shape}:{round_}:{halves[1 - side]}").below(sizes[side])
            halves[side] = (halves[side] + direction * step) % sizes[side]
        return halves[0] * sizes[1] + halves[1]

    number = 0
    for char, alphabet in zip(symbols, alphabets, strict=True):
        number = number * len(alphabet) + alphabet.index(char)
    place = shuffled(number, range(_ROUNDS), 1)
    number = shuffled((place + 1) % math.prod(sizes), range(_ROUNDS)[::-1], -1)
    following = []
    for alphabet in reversed(alphabets):
        number, index = divmod(number, len(alphabet))
        following.append(alphabet[index])
    return "".join(reversed(following))
