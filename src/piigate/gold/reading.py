"""Gold sets: a JSON Lines file, a markup file, a folder of them, or a finished review."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from piigate.errors import InputError
from piigate.files import TextFile, read_text
from piigate.gold import jsonl, pii300k
from piigate.gold.labelmap import map_labels
from piigate.gold.markup import parse_markup
from piigate.labels import LABELS
from piigate.spans import Document, Span

SUFFIXES = (".jsonl", ".txt")
OWN_FIELDS = {"id", "text", "domain", "caption", "unscored", "piigate_version", *jsonl.SPAN_FIELDS}


@dataclass(frozen=True, kw_only=True)
class View:
    """How to read a file as it is: which records to take, and what its labels mean."""

    label_map: Mapping[str, str] = field(default_factory=dict)
    where: Mapping[str, str] = field(default_factory=dict)  # {"info.split": "test"}
    lines: tuple[int, int] | None = None  # first and last, counted from 1
    skip: Collection[str] = ()  # ids to leave out
    encoding: str | None = None
    unlabelled: bool = False  # a record needs no field for spans

    def takes(self, line: int, record: jsonl.Record) -> bool:
        if self.lines and not self.lines[0] <= line <= self.lines[1]:
            return False
        if self.skip and str(record.get("id")) in self.skip:
            return False
        return not self.where or all(
            str(jsonl.lookup(record, key)) == value for key, value in self.where.items()
        )


WHOLE_FILE = View()


def read_gold(
    path: Path | str, *, labels: Collection[str] | None = LABELS, view: View = WHOLE_FILE
) -> Iterator[Document]:
    """Stream checked documents. With `labels` as None, every label is accepted.

    A `.txt` file is inline markup, a review sheet or Label Studio export gives its checked rows,
    and any other file is JSON Lines. A document without an id is named after its line.
    Fields that piigate does not know are kept in `Document.meta`.
    """
    path = Path(path)
    seen: dict[str, tuple[Path, int]] = {}
    for file in _files(path):
        prefix = "" if file == path else f"{file.relative_to(path).as_posix()}:"
        reader = _markup if file.suffix.lower() == ".txt" else _records
        for line, document in (_reviewed if is_review(file, view.encoding) else reader)(file, view):
            try:
                document = _checked(document, document.id or f"{prefix}{line}", view, labels)
                first = seen.setdefault(document.id, (file, line))
                if first != (file, line):
                    raise ValueError(
                        f"duplicate id {document.id!r}, first used in {first[0].name}, "
                        f"line {first[1]}"
                    )
            except ValueError as error:
                raise InputError(f"{file}, line {line}: {error}") from None
            yield document


def gold_record(document: Document) -> jsonl.Record:
    """The record that `read_gold` reads back as this document."""
    optional = {
        "domain": document.domain,
        "caption": document.caption,
        "unscored": [jsonl.span_record(span) for span in document.unscored],
    }
    return {
        "id": document.id,
        "text": document.text,
        "spans": [jsonl.span_record(span) for span in document.spans],
        **{key: value for key, value in optional.items() if value},
        **document.meta,
    }


def is_review(file: Path, encoding: str | None = None) -> bool:
    """A review sheet, or a Label Studio export: one JSON array, where JSON Lines has objects."""
    if file.suffix.lower() != ".json" or not file.is_file():
        return file.suffix.lower() == ".xlsx" and not file.is_dir()
    pieces = (text.lstrip() for _, text in TextFile(file, encoding))
    return next(filter(None, pieces), "").startswith("[")


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    names = sorted(file.relative_to(path).parts for file in path.rglob("*") if file.is_file())
    files = [path.joinpath(*name) for name in names if not any(p[0] == "." for p in name)]
    return [file for file in files if file.suffix.lower() in SUFFIXES]


def _markup(file: Path, view: View) -> Iterator[tuple[int, Document]]:
    for line, document in parse_markup(read_text(file, view.encoding), str(file)):
        if view.takes(line, {"id": document.id, "domain": document.domain}):
            yield line, document


def _reviewed(file: Path, view: View) -> Iterator[tuple[int, Document]]:
    from piigate.gold.reviews.reading import gold_documents, read_review

    review = read_review(file, view.encoding)
    if not review.answers:
        raise InputError(f"{file}: nothing in it is checked yet, and unchecked rows are not gold")
    for number, document in enumerate(gold_documents(review), 1):
        if view.takes(number, {"id": document.id, "caption": document.caption, **document.meta}):
            yield number, document


def _records(file: Path, view: View) -> Iterator[tuple[int, Document]]:
    for line, record in jsonl.read_records(file, view.encoding):
        if view.takes(line, record):
            try:
                document = _document(record, view)
            except ValueError as error:
                raise InputError(f"{file}, line {line}: {error}") from None
            yield line, document


def _document(record: jsonl.Record, view: View) -> Document:
    if pii300k.is_record(record):
        record = pii300k.convert(record, kept=view.label_map)
    text, caption = jsonl.text_fields(record)
    if "predicted_spans" in record:
        raise ValueError("this is a predictions file, not gold")
    spans = jsonl.spans_field(record, text)
    if spans is None and not view.unlabelled:
        raise ValueError('no "spans" field; a document with no entity has "spans": []')
    name, domain = jsonl.name_field(record, "id"), jsonl.name_field(record, "domain")
    unscored: list[Span] | None = None
    if "unscored" in record:
        unscored = jsonl.spans_field({"spans": record["unscored"]}, text)
    return Document(
        "" if name is None else str(name),
        text,
        tuple(spans or ()),
        None if domain is None else str(domain),
        caption,
        {key: value for key, value in record.items() if key not in OWN_FIELDS},
        tuple(unscored or ()),
    )


def _checked(document: Document, name: str, view: View, labels: Collection[str] | None) -> Document:
    spans, unscored = map_labels(document.spans, view.label_map, labels, document.text)
    for first, second in pairwise(spans):
        if second.start < first.end:
            raise ValueError(
                f"gold spans overlap: {first.label} {first.start}-{first.end} and "
                f"{second.label} {second.start}-{second.end}"
            )
    if (name, spans, unscored) == (document.id, document.spans, ()):
        return document
    return replace(document, id=name, spans=spans, unscored=document.unscored + unscored)
