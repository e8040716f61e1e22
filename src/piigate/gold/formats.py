"""The table of gold formats. To add one, write its reader and give it a line in `FORMATS`."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from piigate.errors import InputError
from piigate.files import TextFile
from piigate.gold import brat, conll, docbin, inline_xml, markup, records, tables
from piigate.gold.view import View
from piigate.spans import Document

BINARY = (".xlsx", ".spacy")
# In a folder that holds JSON Lines or text files, these are more likely notes or settings.
DOUBTFUL = (".json", ".xml", ".tsv", ".csv", ".md", ".xlsx")


@dataclass(frozen=True)
class GoldFormat:
    name: str
    suffixes: tuple[str, ...]
    # Yields each document with its number. The label map and the checks are applied afterwards.
    read: Callable[[Path, View], Iterator[tuple[int, Document]]]
    # Given the file's opening text. Without this test, a suffix is enough.
    recognises: Callable[[Path, str], bool] | None = None
    unit: str = "line"  # what a document's number counts
    selects: bool = False  # the reader itself applies `View.takes`, to its records as written
    has_local_ids: bool = False  # its ids are unique only within a file


def _read_review(file: Path, view: View) -> Iterator[tuple[int, Document]]:
    from piigate.gold.reviews.reading import read  # slow to import

    return read(file, view)


def _is_label_studio(path: Path, opening: str) -> bool:
    if path.suffix.lower() != ".json" or not (start := re.match(r"\s*\[\s*(?=\{)", opening)):
        return False
    with suppress(ValueError, RecursionError):
        task = json.JSONDecoder().raw_decode(opening, start.end())[0]
        is_json_min = {"annotation_id", "annotator"} <= task.keys()
        return is_json_min or (isinstance(task.get("data"), dict) and "text" not in task)
    return bool(re.search(r'"(?:from_name|annotation_id)"|"data"\s*:\s*\{', opening))  # a long task


def _is_whole_json(path: Path, opening: str) -> bool:
    """An array, or one object over several lines."""
    return bool(re.match(r'\s*(?:\[\s*[]\[{"\d]|\{[ \t\r]*\n)', opening))


def _is_json_lines(path: Path, opening: str) -> bool:
    return bool(re.match(r'\s*\{\s*["}]', opening))


JSON_LINES = GoldFormat(
    "JSON Lines", (".jsonl", ".ndjson", ".json"), records.read_lines, _is_json_lines, selects=True
)
REVIEWS = (
    GoldFormat("Label Studio", (".json",), _read_review, _is_label_studio, unit="document"),
    GoldFormat("review sheets", (".xlsx",), _read_review, unit="document"),
)
# The first that fits is taken: of those with the file's suffix, and then of all.
FORMATS = (
    GoldFormat(
        "brat", (".ann", ".txt"), brat.read, brat.recognises, unit="document", has_local_ids=True
    ),
    GoldFormat("inline markup", (".txt",), markup.read, markup.recognises),
    GoldFormat("marked tables", tables.SUFFIXES, tables.read, tables.recognises, unit="table"),
    *REVIEWS,
    GoldFormat(
        "a JSON array", (".json",), records.read_array, _is_whole_json, unit="record", selects=True
    ),
    JSON_LINES,
    GoldFormat("CoNLL-U", (".conllu",), conll.read_conllu, conll.is_conllu, has_local_ids=True),
    GoldFormat("CoNLL", (".conll", ".iob", ".iob2", ".bio", ".tsv"), conll.read, conll.recognises),
    GoldFormat(
        "inline XML",
        (".xml",),
        inline_xml.read,
        inline_xml.recognises,
        unit="document",
        has_local_ids=True,
    ),
    GoldFormat("spaCy DocBin", (".spacy",), docbin.read, unit="document"),
)


def format_of(file: Path, encoding: str | None = None) -> GoldFormat:
    """By its suffix and contents or, failing that, by its contents alone."""
    if not file.is_file():  # a pipe can be read only once, and the reader reports a missing file
        return JSON_LINES
    suffix = file.suffix.lower()
    opening = "" if suffix in BINARY else _opening(file, encoding)
    named = [form for form in FORMATS if suffix in form.suffixes]
    if suffix == ".jsonl" and not opening.lstrip().startswith("["):
        return JSON_LINES
    for form in named:
        if form.recognises is None or form.recognises(file, opening):
            return form
    for form in FORMATS:
        if form.recognises and form.recognises(file, opening):
            return form
    if len(named) == 1 and suffix not in DOUBTFUL:  # its reader will say what is wrong
        return named[0]
    known = ", ".join(f"{form.name} ({form.suffixes[0]})" for form in FORMATS)
    raise InputError(f"{file} is in none of the gold formats: {known}. See docs/gold.md")


def gold_files(folder: Path) -> list[Path]:
    """The gold files below a folder, in order. Of brat's pairs, the `.ann` file."""
    names = sorted(file.relative_to(folder).parts for file in folder.rglob("*") if file.is_file())
    files = [folder.joinpath(*name) for name in names if not any(p[0] == "." for p in name)]
    suffixes = {suffix for form in FORMATS for suffix in form.suffixes}
    files = [file for file in files if file.suffix.lower() in suffixes]
    sure = [file for file in files if file.suffix.lower() not in DOUBTFUL]
    return [file for file in sure or files if not brat.is_annotated_text(file)]


def _opening(file: Path, encoding: str | None) -> str:
    pieces = (text.lstrip("\ufeff") for _, text in TextFile(file, encoding))
    return next((text for text in pieces if text.strip()), "")
