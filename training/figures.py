"""What masking hides in a gold set, by kind of text: python -m training.figures SET [DETECTOR]"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import piigate
from piigate.labels import KNOWN_DIRECT
from piigate.masking import Cell, Finder, Row
from piigate.project import Project
from piigate.spans import Document, Span


def _letters(document: Document, spans: list[Span] | tuple[Span, ...]) -> set[int]:
    return {at for s in spans for at in range(s.start, s.end) if document.text[at].isalnum()}


def counts(document: Document, hidden: list[Span]) -> Counter[str]:
    masked = _letters(document, hidden)
    direct = [span for span in document.spans if span.label in KNOWN_DIRECT]
    whole = sum(_letters(document, [span]) <= masked for span in direct)
    marked = _letters(document, [*document.spans, *document.unscored])
    return Counter(
        identifiers=len(direct),
        whole=whole,
        documents=bool(direct),
        exposed=whole < len(direct),
        masked=len(masked),
        needless=len(masked - marked),
    )


def main(name: str, detector: str = "compact") -> None:
    gold = Project(Path(__file__).parents[1]).set(name)
    rows = [Row([Cell(document.text, document.caption)]) for document in gold.documents]
    finder = Finder(detector=piigate.load_detector(detector))
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for document, row in zip(gold.documents, finder(rows), strict=True):
        hidden = [span for span in row.cells[0].spans if span.label in gold.labels]
        for kind in "all", document.domain or "other":
            totals[kind].update(counts(document, hidden))
    for kind, total in totals.items():
        print(
            f"{kind}: {total['whole']} of {total['identifiers']} direct identifiers wholly hidden; "
            f"{total['exposed']} of {total['documents']} documents exposed; "
            f"over-masking {total['needless'] / max(total['masked'], 1):.3f}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
