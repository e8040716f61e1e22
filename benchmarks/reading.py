"""What the reading and the rules cost, as shares of the built-in detector's processor time.

The second table repeats awkward input. Its last column is the time for four times the text,
divided by four: near 1 is linear.

    python -m benchmarks.reading
"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from tabulate import tabulate

import piigate
from piigate.compact.patterns import with_patterns
from piigate.compact.tagger import Tagged
from piigate.gold import read_gold
from piigate.labels import KNOWN_LABELS
from piigate.text.folding import fold
from piigate.text.reading import read

CORPUS = Path(__file__).parents[1] / "training" / "corpus" / "dev"
SIZE = 20_000  # characters
AWKWARD = [
    *["%E5", "%25", "&amp;", "=?a?b?", "=E5", "\\u5c71", "<a b=c ", "<a>", "<a b='", "[ID_1]"],
    *[
        "山 ",
        "山田 の ",
        "1 ",
        "O1",
        "1-",
        "\n>",
        "担当の者は桐\n",
        "a@\n",
        "ゼロ",
        "いち、",
        "〇一",
    ],
    *["090、", "番号12、はい、", "12\nOP: ", "a://", "a://a:", "http://a/(", "a.", "a.jp.", "a@"],
    *["a@a.", "1.", "2001:", "@ab", "pw:", "パスワード", "password=a&", "eyJ", "a", "〒1", " "],
]


def seconds(work: Callable[[], object]) -> float:
    """The least of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def read_and_match(text: str) -> None:
    reading = read(text)
    nothing = np.zeros(len(reading.text), bool)
    spans = with_patterns(Tagged(reading.text, [], nothing, nothing), KNOWN_LABELS)
    reading.as_written(spans)


def main() -> None:
    texts = [document.text for document in read_gold(CORPUS)]
    whole = seconds(lambda: piigate.detect(texts))
    parts = {"folding": fold, "reading, with folding": read, "and patterns": read_and_match}
    shares = [
        (name, seconds(lambda part=part: list(map(part, texts))) / whole)
        for name, part in parts.items()
    ]
    print(tabulate(shares, ["Step", "Share"], floatfmt=".1%"), end="\n\n")
    rows = []
    for unit in AWKWARD:
        text = unit * (SIZE // len(unit))
        short, long = (seconds(partial(read_and_match, text * times)) for times in (1, 4))
        rows.append((repr(unit), 1e6 * short / len(text), long / short / 4))
    print(tabulate(rows, ["Repeated", "µs a character", "Growth"], floatfmt=".1f"))


if __name__ == "__main__":
    main()
