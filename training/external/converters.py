"""From a corpus as its authors publish it, checked out, to JSON Lines records."""

import csv
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from piigate.hashing import short_hash

Record = dict[str, Any]

_NAMED_ENTITY = re.compile(r"<NE:([A-Z]+):([^>]+)>")
_NO_WORD = re.compile(r"# S-ID|\* -?\d+[DPIA]|EOS$")
_NOT_PROSE = re.compile(r"<!--.*?-->|```.*?```", re.DOTALL)


def gsd(docbin: Path) -> Iterator[Record]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    documents = DocBin().from_disk(docbin).get_docs(Vocab())
    for number, sentence in enumerate((s for d in documents for s in d.sents), 1):
        at = sentence.start_char
        spans = [
            {"start": entity.start_char - at, "end": entity.end_char - at, "label": entity.label_}
            for entity in sentence.ents
        ]
        yield {"id": f"train-{number}", "text": sentence.text, "spans": spans}


def wac(ids: Path, folder: Path) -> Iterator[Record]:
    for name in sorted((ids / "train.id").read_text("utf-8").split()):
        text, spans = "", []
        content = (folder / name[:8] / f"{name}.knp").read_text("utf-8")
        # A phrase's line names the entity that ends in it, and its words follow, one a line.
        for phrase in re.split(r"^(?=\+ -?\d+[DPIA])", content, flags=re.MULTILINE)[1:]:
            first, *lines = phrase.splitlines()
            text += "".join(line.split(" ")[0] for line in lines if not _NO_WORD.match(line))
            for label, surface in _NAMED_ENTITY.findall(first):
                if (start := text.rfind(surface)) >= 0:
                    spans.append({"start": start, "end": start + len(surface), "label": label})
        yield {"id": name, "text": text, "spans": spans}


def case_reports(table: Path) -> Iterator[Record]:
    """Every second one of the distinct reports that the questions quote."""
    with table.open(encoding="utf-8", newline="") as file:
        questions = [row["question"] for row in csv.DictReader(file)]
    reports = {text[text.index("\n「") + 2 : text.rindex("」")] for text in questions}
    for number, text in enumerate(sorted(reports)[::2]):
        yield {"id": f"case-reports-{number}", "text": text}


def dialogues(folder: Path) -> Iterator[Record]:
    for number, file in enumerate(sorted(folder.glob("*.json"))[:120]):
        turns = json.loads(file.read_bytes())["utterances"]
        yield {"id": f"dialogues-{number}", "text": "\n".join(turn["text"] for turn in turns)}


def technical_prose(*books: Path) -> Iterator[Record]:
    """The paragraphs whose hashes `technical-prose.txt` lists."""
    pages = (file.read_text("utf-8") for book in books for file in book.rglob("*.md"))
    paragraphs = (part.strip() for page in pages for part in _NOT_PROSE.sub("", page).split("\n\n"))
    texts = {short_hash(paragraph): paragraph for paragraph in paragraphs}
    keys = Path(__file__).with_name("technical-prose.txt").read_text("utf-8").split()
    for number, key in enumerate(keys):
        yield {"id": f"technical-prose-{number}", "text": texts[key]}


CONVERTERS: dict[str, Callable[..., Iterator[Record]]] = {
    "gsd-train.jsonl": gsd,
    "wac-train.jsonl": wac,
    "case-reports.jsonl": case_reports,
    "dialogues.jsonl": dialogues,
    "technical-prose.jsonl": technical_prose,
}
