"""brat's standoff format: `NAME.ann` gives offsets into `NAME.txt`."""

import re
from collections.abc import Iterator
from pathlib import Path

from piigate.errors import InputError
from piigate.files import read_lines
from piigate.gold.jsonl import read_whole
from piigate.gold.view import View
from piigate.spans import Document, Span

# T1, a tab, the label and one or more ranges, a tab, and the ranges' words with spaces between.
TEXT_BOUND = re.compile(r"T\S*\t(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)\t(.*)")
OTHER_LINE = re.compile(r"[REAMN*#]\S*\t|\s*$")  # relations, events, attributes and notes

_Annotation = tuple[int, list[Span], str]  # its line, its parts and their words


def is_annotated_text(path: Path) -> bool:
    return path.suffix.lower() == ".txt" and path.with_suffix(".ann").is_file()


def recognises(path: Path, opening: str) -> bool:
    return path.suffix.lower() == ".ann" or is_annotated_text(path)


def read(file: Path, view: View) -> Iterator[tuple[int, Document]]:
    """Each part of a discontinuous annotation is a span of its own."""
    standoff = file if file.suffix.lower() == ".ann" else file.with_suffix(".ann")
    written = read_whole(file.with_suffix(".txt"), view.encoding)
    annotations = list(_annotations(standoff, view.encoding))
    # Offsets count a CR and a BOM if the file had them then, but git or an editor may differ.
    plain = written.replace("\r\n", "\n").replace("\r", "\n")
    forms = [plain, written, plain.replace("\n", "\r\n"), f"\ufeff{plain}", f"\ufeff{written}"]
    text = next((form for form in forms if not _misplaced(annotations, form)), None)
    if text is None:
        raise InputError(
            f"{standoff}, line {_misplaced(annotations, written)}: its words are not what stands "
            "at its offsets in the .txt file (offsets count code points)"
        )
    spans = {span for _, parts, _ in annotations for span in parts}
    yield 1, Document(file.stem, text, tuple(spans))


def _annotations(file: Path, encoding: str | None) -> Iterator[_Annotation]:
    for number, line in enumerate(read_lines(file, encoding), 1):
        if match := TEXT_BOUND.match(line):
            ranges = (part.split(" ") for part in match[2].split(";"))
            yield number, [Span(int(start), int(end), match[1]) for start, end in ranges], match[3]
        elif not OTHER_LINE.match(line):
            raise InputError(
                f"{file}, line {number}: expected an id, a tab, 'LABEL START END', a tab and "
                "the words"
            )


def _misplaced(annotations: list[_Annotation], text: str) -> int | None:
    """The line of the first annotation that does not fit this text."""
    for number, parts, words in annotations:
        marked = " ".join(text[part.start : part.end] for part in parts)
        in_range = all(part.start < part.end <= len(text) for part in parts)
        if (
            not in_range
            or re.sub(r"\s", " ", marked).rstrip() != re.sub(r"\s", " ", words).rstrip()
        ):
            return number
    return None
