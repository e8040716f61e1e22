"""A finished review, from either kind of file, as gold documents."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from piigate.errors import InputError
from piigate.gold.reviews.items import Review
from piigate.gold.reviews.labelstudio import read_export
from piigate.gold.reviews.sheet import read_sheet
from piigate.gold.view import View
from piigate.spans import Document


def read_review(path: Path, encoding: str | None = None) -> Review:
    if path.suffix.lower() not in (".xlsx", ".json"):
        raise InputError(
            f"{path} is not a review. Give the filled-in sheet from `piigate review`, saved as "
            ".xlsx, or Label Studio's export as .json."
        )
    return read_sheet(path) if path.suffix.lower() == ".xlsx" else read_export(path, encoding)


def read(file: Path, view: View) -> Iterator[tuple[int, Document]]:
    review = read_review(file, view.encoding)
    if not review.answers:
        raise InputError(f"{file}: nothing in it is checked yet, and unchecked rows are not gold")
    return enumerate(gold_documents(review), 1)


def gold_documents(review: Review) -> Iterator[Document]:
    """Each cell of the checked items. A hit of a kind that nobody was asked about is unscored."""
    asked = review.sample.labels if review.sample else None
    for answer in review.answers:
        key = answer.item.key
        place = {name: value for name, value in (("sheet", key.sheet), ("row", key.row)) if value}
        for cell in answer.item.cells(answer.spans):
            spans = tuple(span for span in cell.spans if asked is None or span.label in asked)
            unscored = tuple(span for span in cell.spans if asked and span.label not in asked)
            yield replace(cell, spans=spans, unscored=unscored, meta=place)
