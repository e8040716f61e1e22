"""Label Studio's tasks with pre-annotations, and its JSON export.

Its offsets count code points, as ours do, and it ends a span before `end`.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

import msgspec

from piigate.errors import InputError, located
from piigate.gold.jsonl import read_whole
from piigate.gold.reviews import items as stored
from piigate.gold.reviews.items import Answer, Field, Item, Key, Review, Sample
from piigate.label_guide import guide_to
from piigate.spans import Span, as_span, union

# A project shows only the version that it first imported, so this never varies.
MODEL_VERSION = "piigate"
# Regions of other kinds of text, whose offsets do not count the characters of one string.
_UNREADABLE = ("hypertextlabels", "paragraphlabels")
_MIN_FIELDS = {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"}
_HEADER = "隠すべき語すべてに印を付け、誤った印は消してください。終えたら Submit を押します。"


class TaskKey(msgspec.Struct, frozen=True):
    sample: Sample
    item: Key
    hash: str


class _Region(msgspec.Struct):
    type: str = ""
    value: dict[str, Any] = {}


class _Annotation(msgspec.Struct):
    result: list[_Region] | None = None
    was_cancelled: bool = False  # skipped
    bulk_created: bool | None = False  # accepted without being opened
    ground_truth: bool = False
    lead_time: float | None = None  # seconds
    parent_prediction: int | None = None

    @property
    def is_checked(self) -> bool:
        """ "Create Annotations From Predictions" leaves a parent, and no time spent."""
        is_copied = self.parent_prediction is not None and self.lead_time is None
        return not (self.was_cancelled or self.bulk_created or is_copied)


class _Task(msgspec.Struct):
    data: dict[str, Any]
    id: int | None = None
    annotations: list[_Annotation] = []


@dataclass
class Reviewed:
    """An item with each of its submitted annotations."""

    place: str
    sample: Sample | None  # None if piigate did not make the task
    answers: list[Answer] = field(default_factory=list)
    starred: list[Answer] = field(default_factory=list)  # as ground truth


def tasks(sample: Sample, items: Sequence[Item]) -> bytes:
    return msgspec.json.format(msgspec.json.encode([_task(sample, item) for item in items]))


def interface(sample: Sample, items: Sequence[Item]) -> str:
    """The labelling configuration that the tasks need."""
    found = sorted({label for item in items for *_, label in item.key.found})
    labels = "".join(
        f"    <Label value={quoteattr(label)} html={quoteattr(escape(guide_to(label).name))}/>\n"
        for label in dict.fromkeys([*sample.labels, *found])
    )
    return (
        f'<View>\n  <Header value="{_HEADER}"/>\n'
        f'  <Labels name="label" toName="text">\n{labels}  </Labels>\n'
        '  <Text name="text" value="$text"/>\n</View>\n'
    )


def _task(sample: Sample, item: Item) -> dict[str, Any]:
    text = item.shown
    key = stored.seal(TaskKey(sample, item.key, stored.words_hash(text)))
    regions = [
        {
            "id": f"p{number}",
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "value": {"start": start, "end": end, "text": text[start:end], "labels": [label]},
        }
        for number, (start, end, label) in enumerate(item.key.found)
    ]
    prediction = {"model_version": MODEL_VERSION, "result": regions}
    predictions = [prediction] if item.key.assisted else []
    return {"data": {"text": text, "piigate": key}, "predictions": predictions}


def read_tasks(path: Path, encoding: str | None = None) -> list[Reviewed]:
    exported = _decoded(path, encoding)
    with located(path):
        text_key = _text_key(exported)
    merged: dict[str, Reviewed] = {}  # tasks that were imported twice are one item
    for number, task in enumerate(exported, 1):
        name = number if task.id is None else task.id
        with located(f"{path}, task {name}"):
            sample, item = _item(task, str(name), text_key)
            reviewed = merged.setdefault(item.key.id, Reviewed(f"task {name}", sample))
            if reviewed.sample != sample:
                raise InputError(f"its text is also in {reviewed.place}, of another sample")
            for annotation in task.annotations:
                if annotation.is_checked:
                    spans = union(list(_spans(annotation.result or [], item.shown)))
                    reviewed.answers.append(Answer(item, spans, annotation.lead_time))
                    if annotation.ground_truth:
                        reviewed.starred.append(reviewed.answers[-1])
    return list(merged.values())


def read_export(path: Path, encoding: str | None = None) -> Review:
    found = read_tasks(path, encoding)
    answers = []
    for reviewed in found:
        final = reviewed.starred or reviewed.answers
        if any(answer.spans != final[0].spans for answer in final):
            raise InputError(
                f"{path}, {reviewed.place}: its annotations disagree. Delete all but the right "
                "one, or mark that one as ground truth."
            )
        answers += final[:1]
    samples = {reviewed.sample for reviewed in found}
    sample = next(iter(samples)) if len(samples) == 1 else None
    # By default an export leaves out the tasks that nobody has submitted.
    total = sum(s.size for s in samples if s) + sum(not reviewed.sample for reviewed in found)
    places = [reviewed.place for reviewed in found if not reviewed.answers]
    return Review(sample, answers, total - len(answers), places)


def _decoded(path: Path, encoding: str | None) -> list[_Task]:
    try:
        records = msgspec.json.decode(read_whole(path, encoding), type=list[dict[str, Any]])
        full = [_from_json_min(r) if "annotation_id" in r else r for r in records]
        return msgspec.convert(full, list[_Task])
    except msgspec.ValidationError as error:
        raise InputError(
            f"{path} is JSON, but not an array of Label Studio tasks ({error})"
        ) from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path}: broken JSON ({error}); it may be cut short") from None


def _from_json_min(record: dict[str, Any]) -> dict[str, Any]:
    """JSON-MIN has a record for each annotation, with the task's data and each control's values."""
    regions = [
        {"type": kind, "value": value}
        for values in record.values()
        if isinstance(values, list)
        for value in values
        if isinstance(value, dict)
        for kind in ("labels", *_UNREADABLE)
        if kind in value
    ]
    data = {key: value for key, value in record.items() if key not in _MIN_FIELDS}
    lead_time = record.get("lead_time") or None
    if "piigate" in data and lead_time is None:  # the form does not show whether it was opened
        return {"id": record.get("id"), "data": data}
    annotation = {"result": regions, "lead_time": lead_time}
    return {"id": record.get("id"), "data": data, "annotations": [annotation]}


def _text_key(exported: Sequence[_Task]) -> str:
    """The field that was annotated, which each project names for itself and no export states.

    It is the one in which the marked words stand at their offsets.
    """
    votes: Counter[str] = Counter()
    for task in exported:
        if "piigate" in task.data:
            return "text"
        values = [region.value for a in task.annotations for region in a.result or ()]
        for key, text in task.data.items():
            if isinstance(text, str):
                votes[key] += sum(_stands_in(value, text) for value in values)
    most = max(votes.values(), default=0)
    best = [key for key in votes if votes[key] == most] or ["text"]
    if "text" in best:
        return "text"
    if len(best) > 1:
        raise InputError(f'any of {", ".join(best)} may hold the text; rename that field "text"')
    return best[0]


def _stands_in(value: dict[str, Any], text: str) -> bool:
    match value:
        case {"start": int(start), "end": int(end), "text": str(marked)}:
            return _words(text[start:end]) == _words(marked)
    return False


def _item(task: _Task, name: str, text_key: str) -> tuple[Sample | None, Item]:
    text = task.data.get(text_key)
    if not isinstance(text, str):
        raise InputError(f'its data has no "{text_key}"')
    if "piigate" not in task.data:
        return None, Item(Key(id=name, fields=(Field(0, 0, len(text)),)), text)
    key = stored.unseal(str(task.data["piigate"]), TaskKey)
    item = stored.restored(key.item, text)
    if stored.words_hash(text) != key.hash or item.shown != text:
        raise InputError("its text was edited; import the task again")
    return key.sample, item


def _spans(regions: Sequence[_Region], text: str) -> Iterator[Span]:
    for region in regions:
        if region.type in _UNREADABLE:
            raise InputError(f"it has {region.type}; only labels on a <Text> can be read")
        if region.type != "labels":
            continue
        value, labels = region.value, region.value.get("labels")
        if not isinstance(labels, list) or len(labels) != 1:
            raise InputError("a marked word needs exactly one label")
        start, end, label, _ = as_span((value.get("start"), value.get("end"), *labels), len(text))
        marked = text[start:end]
        if _words(str(value.get("text", marked))) != _words(marked):
            raise InputError(
                f"the word marked at {start}-{end} is not what stands there; mark it again"
            )
        if marked.strip():  # a drag often takes in a space
            start += len(marked) - len(marked.lstrip())
            yield Span(start, start + len(marked.strip()), label)


def _words(marked: str) -> str:
    """The editor writes a line break inside a marked word as a backslash and n."""
    return stored.words_of(marked.replace("\\n", ""))
