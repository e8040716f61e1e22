"""A recipe's sources as documents, with everything that judges a detector kept out."""

import re
from bisect import bisect_right
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from random import Random

from piigate.errors import InputError
from piigate.gating.separation import Features, texts_of
from piigate.gold import View, read_gold
from piigate.labels import LABELS
from piigate.project import Project
from piigate.project.sets import EXTERNAL
from piigate.spans import Document, Span
from piigate.starter.vendoring import shipped_path
from piigate.text.folding import fold
from piigate.training.examples import OUTSIDE, Corpus, meets
from piigate.training.marks import marked_sentences, without_marked
from piigate.training.published import read_published
from piigate.training.recipe import SourceEntry

_SAMPLE = 8000  # characters
_PASSAGE = re.compile(r"(?s).{1,400}\Z|.{100,400}[。\n]|.{400}")
# Text that marks none of these labels hardly holds any, except where it looks like one.
_LOOKS_LIKE = {
    "URL": re.compile(r"(?:https?://|www\.)[!-~]+|[0-9]{1,3}(?:\.[0-9]{1,3}){3}"),
    "SECRET": re.compile(
        r"(?:パスワード|暗証番号|認証コード|password|token|secret|api.?key).{1,4}?(?P<value>[!-~]{4,})",
        re.IGNORECASE,
    ),
}


class HeldOut:
    """The text of every set outside the train partition, and dev's and validation's identifiers."""

    def __init__(self, project: Project) -> None:
        sets = [s for s in project.sets.values() if s.entry.partition != "train" and not s.absent]
        self._texts = {text for gold in sets for text in Features(gold).texts}
        self.values = {
            fold(document.text[span.start : span.end]).text
            for gold in sets
            if gold.entry.partition in ("dev", "validation")
            for document in gold.documents
            for span in document.spans
            if span.label in project.scheme.direct
        }

    def removed_from(self, source: Corpus) -> Corpus:
        kept = [d for d in source.documents if self._texts.isdisjoint(texts_of(d))]
        return replace(source, documents=kept)


def read_source(project: Project, entry: SourceEntry, labels: Collection[str]) -> Corpus:
    unannotated = entry.unannotated
    if entry.set:
        gold = project.set(entry.set)
        if gold.entry.partition != "train":
            raise InputError(
                f"set {gold.name} is in the {gold.entry.partition} partition, and only train may "
                "be trained on. Register other documents with: piigate add FILE --partition train"
            )
        documents = list(gold.documents)
        unannotated += tuple(label for label in labels if label not in gold.labels)
    else:
        documents = _published(project, entry)
        if entry.marks:
            documents = marked_sentences(documents, project.root / entry.marks)
    documents = [d for d in documents if d.id not in entry.skip]
    if entry.without:
        documents = without_marked(documents, project.root / entry.without)
    if entry.taught:
        passages = _passages(documents, entry.taught)
        return Corpus(passages, entry.share, swap=entry.swap, mine=entry.mine)
    found = {span.label for document in documents for span in document.spans}
    for label in _LOOKS_LIKE.keys() & set(labels) - found:
        documents = [_left_open(document, label) for document in documents]
        unannotated = tuple(other for other in unannotated if other != label)
    default = entry.label_map.get("*")
    label_map = {label: entry.label_map.get(label, default or (label,)) for label in found}
    named = {*unannotated, *(label for choices in label_map.values() for label in choices)}
    if unknown := named - {OUTSIDE, *labels}:
        raise InputError(
            f"source {entry.name} has the label {min(unknown)!r}, which the model does not. "
            "Add it to `labels` under [settings], or to the source's `label_map`."
        )
    return Corpus(documents, entry.share, unannotated, label_map, entry.swap, entry.mine)


def _passages(documents: Sequence[Document], characters: int) -> list[Document]:
    """A fixed random sample of the text, cut between sentences."""
    passages = [Document(d.id, text) for d in documents for text in _PASSAGE.findall(d.text)]
    Random(0).shuffle(passages)
    sizes = list(accumulate(len(passage.text) for passage in passages))
    return passages[: bisect_right(sizes, characters)]


def _left_open(document: Document, label: str) -> Document:
    matches = _LOOKS_LIKE[label].finditer(document.text)
    likely = (Span(*match.span(match.lastgroup or 0), label) for match in matches)
    marked = (*document.spans, *document.unscored)
    added = [span for span in likely if not meets(span, marked)]
    return replace(document, unscored=(*document.unscored, *added)) if added else document


def rehearsal(share: float, labels: Collection[str]) -> Corpus:
    """The built-in detector's own corpus, so that a model trained further does not forget."""
    new = tuple(label for label in labels if label not in LABELS)
    dropped = {label: (OUTSIDE, *new) for label in LABELS if label not in labels}
    return Corpus(list(read_gold(shipped_path("training/corpus/train"))), share, new, dropped)


def dev_sample(project: Project, name: str) -> list[Document]:
    """Evenly spread documents, few enough to score during training."""
    gold = project.set(name)
    if gold.entry.partition != "dev":
        raise InputError(f"`validate` must name a set in the dev partition, and {name} is not one")
    return list(gold.documents)[:: max(1, gold.entry.characters // _SAMPLE)]


def _published(project: Project, entry: SourceEntry) -> list[Document]:
    paths = (folder / entry.name for folder in project.external_folders)
    path = next(filter(Path.exists, paths), None)
    if path is None:
        raise InputError(f"{entry.name} is not here: set {EXTERNAL} to the folder that holds it")
    if entry.format == "piigate":
        view = View(lines=entry.lines, unlabelled=True)
        return list(read_gold(path, labels=None, view=view))
    return read_published(path, entry.format)
