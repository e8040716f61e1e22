"""How well marked tables are masked: python -m training.tables.scores FOLDER [--only PATTERN]"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from piigate import load_detector
from piigate.gold import tables
from piigate.gold.view import View
from piigate.labels import KNOWN_DIRECT, KNOWN_LABELS
from piigate.spans import Document, Span

# Cells are cut here by a plain rule, and not by the code under test.
_CELLS = {
    "csv": re.compile(r'"(?:[^"]|"")*"|[^,\r\n]+'),
    "tsv": re.compile(r"[^\t\r\n]+"),
    "text": re.compile(r'"(?:[^"\\\n]|\\.)*"|[^\s|,:{}"]+(?: [^\s|,:{}"]+)*'),
}
# A timestamp is marked whole, but by the labels' rules its time of day may stay readable.
_TIME_OF_DAY = re.compile(
    r"[\sT]+(?:午[前後] ?)?\d\d?[:：時][\d:：.分秒]*(?: ?(?:[-+]\d\d:?\d\d|Z|[AP]M|UTC|JST))?$"
)


def _offsets(spans: Sequence[Span]) -> set[int]:
    return {at for span in spans for at in range(span.start, span.end)}


def outcomes(document: Document, predicted: list[Span]) -> Iterator[tuple[str, bool, str]]:
    """For each marked value and unmarked cell: its label or `other`, if it is right, its text."""
    text, hidden = document.text, _offsets(predicted)
    for start, end, label, _ in document.spans:
        if label == "DATE" and (time := _TIME_OF_DAY.search(text, start, end)):
            end = time.start()
        is_hidden = all(at in hidden or not text[at].isalnum() for at in range(start, end))
        yield label, is_hidden, text[start:end]
    marked = _offsets([*document.spans, *document.unscored])
    for cell in _CELLS[document.meta[tables.FORMAT_FIELD]].finditer(text):
        if cell[0].strip('" ') and marked.isdisjoint(range(*cell.span())):
            yield "other", hidden.isdisjoint(range(*cell.span())), cell[0]


def _kind(label: str) -> str:
    if label == "other":
        return label
    return "direct" if label in KNOWN_DIRECT else "quasi"


def score(paths: Sequence[Path], *, shows_errors: bool = False) -> Counter[tuple[str, bool]]:
    documents = [d for path in paths for _, d in tables.read(path, View())]
    counts: Counter[tuple[str, bool]] = Counter()
    predictions = tables.predict(load_detector(), documents)
    for document, predicted in zip(documents, predictions, strict=True):
        found = list(outcomes(document, predicted))
        counts.update((label, is_right) for label, is_right, _ in found if label != "other")
        found = [(_kind(label), is_right, text) for label, is_right, text in found]
        counts.update((kind, is_right) for kind, is_right, _ in found)
        if direct := [is_right for kind, is_right, _ in found if kind == "direct"]:
            counts["tables", all(direct)] += 1
        for kind in ("direct", "quasi", "other") if shows_errors else ():
            if wrong := [text for k, is_right, text in found if k == kind and not is_right]:
                print(document.id, kind, " ; ".join(wrong))
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="*", metavar="PATTERN", help="for the files' names")
    parser.add_argument("--errors", action="store_true", help="list them; not for a regression set")
    args = parser.parse_args()
    counts = score(sorted(args.folder.glob(args.only)), shows_errors=args.errors)
    wordings = {
        "direct": "direct values hidden",
        "quasi": "quasi values hidden",
        "other": "other cells unchanged",
        "tables": "tables with no direct value left",
    }
    for kind, wording in (wordings | {label: f"  {label}" for label in KNOWN_LABELS}).items():
        right, total = counts[kind, True], counts[kind, True] + counts[kind, False]
        print(f"{wording}: {right:,} of {total:,} ({right / max(total, 1):.1%})")
