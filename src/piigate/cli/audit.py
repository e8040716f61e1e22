"""Turn a reviewed random sample into one printable page for an ethics board.

The page gives an exact upper bound for the whole masked file, and holds none of its text.
"""

import argparse
import hashlib
from pathlib import Path

from piigate.cli import options, speech
from piigate.errors import InputError, located
from piigate.gating.separation import SHORTEST_CELL, wordings
from piigate.gold.reviews.items import Item, Review
from piigate.gold.reviews.reading import read_review
from piigate.project import Project
from piigate.review.audit import audit
from piigate.review.page import conclusion, overmasking, page
from piigate.translation import LANGUAGES


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("reviewed", type=Path, help="a filled-in sheet (.xlsx) or a Label Studio export (.json)")
    add("-o", "--output", type=Path, help="default: REVIEWED.audit.html")
    add("--language", choices=LANGUAGES, help="of the page alone (default: --lang, or ja)")
    add(
        "--unchecked-as-leaks",
        action="store_true",
        help="count each unchecked row as a leak, instead of refusing",
    )


def run(args: argparse.Namespace) -> None:
    review = read_review(args.reviewed)
    output = args.output or args.reviewed.with_suffix(".audit.html")
    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError("name the page .html; a browser prints it, to paper or PDF")
    with located(args.reviewed):
        result = audit(review, unchecked_as_leaks=args.unchecked_as_leaks)
        project = Project.nearest()
        training_sets = _check_untrained(review, project) if project else None
    with args.reviewed.open("rb") as reviewed:
        sha256 = hashlib.file_digest(reviewed, "sha256").hexdigest()
    html = page(
        result,
        args.language or args.lang or "ja",
        review_sha256=sha256,
        training_sets=training_sets,
    )
    with options.open_output(output, args.reviewed) as file:
        file.write(html.encode())
    print(conclusion(result, speech.language()))
    print(overmasking(result, speech.language()))
    speech.show([f"Wrote {output}"])
    if not project:
        speech.show(
            ["There is no project here, so the sample was not compared with training text."]
        )


def _check_untrained(review: Review, project: Project) -> int:
    """Returns the number of training sets. One that is not on this machine is an error."""
    training = [gold for gold in project.sets.values() if gold.entry.partition == "train"]
    for gold in training:
        texts = {text for document in gold.documents for text in wordings(document)}
        if shared := sum(_is_among(answer.item, texts) for answer in review.answers):
            raise InputError(
                f"the training set {gold.name} shares text with {shared:,} of the sampled rows. "
                "A detector does better on what it was trained on, so they give no bound. "
                "Audit a sample of text that was not trained on."
            )
    return len(training)


def _is_among(item: Item, texts: set[str]) -> bool:
    """A long text or sentence is there, or every cell of a row that holds a hit."""
    keys = [key for cell in item.cells() for key in wordings(cell) if key]
    shared = [key for key in keys if key in texts]
    is_whole = bool(item.key.found) and 0 < len(shared) == len(keys)
    return is_whole or any(len(key) >= SHORTEST_CELL for key in shared)
