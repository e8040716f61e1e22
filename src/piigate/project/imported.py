"""A predictions file that stands in for a detector."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from piigate.errors import InputError, located
from piigate.files import atomic_write
from piigate.gold import View, jsonl, read_predictions
from piigate.gold.labelmap import for_predictions, map_labels
from piigate.hashing import hash_file
from piigate.progress import Progress, silent
from piigate.project.cache import NotPredictedError
from piigate.project.project import Project
from piigate.project.schema import check_name
from piigate.project.sets import GoldSet
from piigate.spans import Span


class PredictionsFile:
    """`detectors/NAME.jsonl`, made by another program. A record may name its `set`."""

    def __init__(self, project: Project, name: str) -> None:
        check_name(name)
        self.project = project
        self.name = self.version = name
        self.path = project.detectors / f"{name}.jsonl"

    @cached_property
    def fingerprint(self) -> str:
        return hash_file(self.path)[:16]

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Those that it uses."""
        known, used = self.project.scheme.all, set()
        foreign = for_predictions(known)
        for line, record in self._records:
            with located(f"{self.path}, line {line}"):
                spans = map_labels(jsonl.spans_field(record, None) or (), foreign, known)[0]
            used |= {span.label for span in spans}
        return tuple(label for label in known if label in used)

    def predictions(self, gold: GoldSet, rows: Sequence[int]) -> list[Sequence[Span]]:
        documents = [gold.documents[row] for row in rows]
        records = [(n, r) for n, r in self._records if r.get("set", gold.name) == gold.name]
        try:
            self._refuse_private_text(gold, records)
            self._refuse_ambiguous_ids(records)
            self._check_keys(gold, records)
            labels = self.project.scheme.all
            return list(read_predictions(self.path, documents, labels=labels, records=records))
        except InputError as error:
            raise (NotPredictedError if len(records) < len(documents) else InputError)(
                f"{error}. Run: piigate predict {self.name} --set {gold.name} --from FILE"
            ) from None

    def fill(self, gold: GoldSet, progress: Progress = silent) -> int:
        self.predictions(gold, range(len(gold.documents)))
        return 0

    def take(self, gold: GoldSet, file: Path, view: View) -> None:
        """Replace a set's records with those of `file`, leaving their text behind."""
        if (self.project.detectors / f"{self.name}.py").exists():
            raise InputError(f"detectors/{self.name}.py exists; choose another name for the file")
        found = read_predictions(file, gold.documents, labels=self.project.scheme.all, view=view)
        with self.project.lock(f"predict-{self.name}"), atomic_write(self.path) as output:
            for _, record in self._records if self.path.exists() else ():
                if record.get("set") != gold.name:
                    output.write(jsonl.dump_line(record))
            for document, key, spans in zip(gold.documents, gold.keys, found, strict=True):
                record = {
                    "set": gold.name,
                    "id": document.id,
                    "keyed" if gold.secret else "key": key,
                }
                output.write(jsonl.dump_line(record | {"spans": [*map(jsonl.span_record, spans)]}))

    @cached_property
    def _records(self) -> list[tuple[int, jsonl.Record]]:
        return list(jsonl.read_records(self.path))

    def _refuse_private_text(self, gold: GoldSet, records: list[tuple[int, jsonl.Record]]) -> None:
        texts = {document.id: document.text for document in gold.documents}
        private = set(texts.values()) - {""}
        for line, record in () if gold.entry.shareable else records:
            with located(f"{self.path}, line {line}"):
                name, whole = jsonl.name_field(record, "id"), record.get("text")
                text = texts.get(str(line if name is None else name), "")
                spans = jsonl.spans_field(record, None) if text else None
                marked = {text[s.start : s.end].strip() for s in spans or ()} - {""}
                quoted = jsonl.quotations(record) - {span.label for span in spans or ()}
                if (isinstance(whole, str) and whole in private) or marked & quoted:
                    raise InputError(
                        "it holds private text, which git would take. Move the file out of the "
                        "project, to import it without the text"
                    )

    def _check_keys(self, gold: GoldSet, records: list[tuple[int, jsonl.Record]]) -> None:
        keys = dict(zip((document.id for document in gold.documents), gold.keys, strict=True))
        for line, record in records:
            name = str(record.get("id"))
            if name in keys and gold.secret and "key" in record:
                raise InputError(f"{self.path}, line {line}: it holds a plain hash of private text")
            if name in keys and record.get("keyed", keys[name]) != keys[name]:
                problem = f"these predictions are for another text than {name!r}"
                raise InputError(f"{self.path}, line {line}: {problem}")

    def _refuse_ambiguous_ids(self, records: list[tuple[int, jsonl.Record]]) -> None:
        if bare := [(n, r) for n, r in records if not r.keys() & {"set", "text"}]:
            sets = [gold for gold in self.project.judging() if not gold.absent]
            uses = Counter(document.id for gold in sets for document in gold.documents)
            for line, record in bare:
                if uses[str(record.get("id", line))] > 1:
                    raise InputError(f'{self.path}, line {line}: two sets have this id; add "set"')
