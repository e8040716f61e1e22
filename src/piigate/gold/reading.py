"""Reading a gold set, in any format, as checked documents."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from piigate.errors import InputError
from piigate.gold import jsonl
from piigate.gold.formats import REVIEWS, format_of, gold_files
from piigate.gold.labelmap import map_labels
from piigate.gold.view import View
from piigate.labels import LABELS
from piigate.spans import Document


def read_gold(
    path: Path | str,
    *,
    labels: Collection[str] | None = LABELS,
    label_map: Mapping[str, str] | None = None,
    where: Mapping[str, object] | None = None,
    encoding: str | None = None,
    view: View | None = None,
) -> Iterator[Document]:
    """Stream the checked documents of a file or folder, in any format of docs/gold.md.

    A document without an id is named after its line. Fields that piigate does not know are kept
    in `Document.meta`.

    Args:
        path: The file or folder.
        labels: The labels that the gold may hold, or None for any.
        label_map: From its labels to yours, "drop" or "unscored". The key "*" stands for every
            label that is neither mapped nor known.
        where: Take only the records with these values, as in `{"info.split": "test"}`.
        encoding: Of text without a BOM (default: UTF-8 or Shift_JIS, detected).
        view: The three options above and more, as a project stores them. Give it or them.

    Raises:
        InputError: While iterating. It names the file, the line and the cause, and quotes no text.
    """
    if isinstance(labels, str):
        raise InputError(f"labels must be a list, such as [{labels!r}]")
    if view is None:
        wanted = {key: str(value) for key, value in (where or {}).items()}
        view = View(label_map=label_map or {}, where=wanted, encoding=encoding)
        return _in_python_terms(_documents(Path(path), labels, view))
    if label_map or where or encoding:
        raise InputError("give either view, or label_map, where and encoding")
    return _documents(Path(path), labels, view)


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


def written_labels(path: Path, view: View) -> Counter[str]:
    """The spans of each label before any is mapped, but for a label that is part of the text."""
    counts: Counter[str] = Counter()
    for file in gold_files(path) if path.is_dir() else [path]:
        for _, document in format_of(file, view.encoding).read(file, view):
            counts.update(s.label for s in document.spans if s.label not in document.text)
    return counts


def is_review(file: Path, encoding: str | None = None) -> bool:
    """Whether it is a review sheet or a Label Studio export, which may hold unchecked rows."""
    return file.is_file() and format_of(file, encoding) in REVIEWS


def _in_python_terms(documents: Iterator[Document]) -> Iterator[Document]:
    """The readers' advice names a command's flags. A caller in Python has arguments instead."""
    try:
        yield from documents
    except InputError as error:
        message = re.sub(r"--encoding '?([\w-]+)'?", r'encoding="\1"', str(error))
        message = re.sub(r"--map (\w+)=([\w-]+)", r'label_map={"\1": "\2"}', message)
        raise InputError(message.replace("} label_map={", ", ")) from None


def _documents(path: Path, labels: Collection[str] | None, view: View) -> Iterator[Document]:
    seen: dict[str, tuple[Path, str, int]] = {}
    for file in gold_files(path) if path.is_dir() else [path]:
        prefix = "" if file == path else f"{file.relative_to(path).as_posix()}:"
        form = format_of(file, view.encoding)
        for number, document in form.read(file, view):
            if not (form.selects or view.takes(number, _fields(document))):
                continue
            name = document.id or str(number)
            if prefix and name == file.stem and form.has_local_ids:  # the file is the document
                name = file.relative_to(path).with_suffix("").as_posix()
            elif form.has_local_ids or not document.id:
                name = prefix + name
            try:
                document = _checked(document, name, view, labels)
                first = seen.setdefault(name, (file, form.unit, number))
                if first != (file, form.unit, number):
                    place = f"{first[0].name}, {first[1]} {first[2]}"
                    raise ValueError(f"duplicate id {name!r}, first used in {place}")
            except ValueError as error:
                raise InputError(f"{file}, {form.unit} {number}: {error}") from None
            yield document


def _fields(document: Document) -> jsonl.Record:
    own = {"id": document.id, "domain": document.domain, "caption": document.caption}
    return {**own, **document.meta}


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
