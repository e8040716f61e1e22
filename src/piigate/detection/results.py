"""What detectors return for one text, in the forms of the usual libraries, as spans."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from piigate.huggingface.tags import decode, read_tags
from piigate.spans import Span, as_span
from piigate.text.folding import fold

LABEL_KEYS = ("label", "entity_group", "entity_type", "type", "category", "entity")
VALUE_KEYS = ("text", "value", "word")
LIST_KEYS = ("entities", "spans", "ents")
WORD_PIECE = re.compile("##|▁|<unk>|\\[UNK]")  # tokenizers' own marks
WITHIN_WORD = re.compile("[A-Za-z]{2}|[0-9]{2}")


def spans_in(result: Any, text: str) -> list[Span]:
    """A `ValueError` gives the cause of a refusal, and quotes no text."""
    items = result if type(result) is list else list(_items(result))
    if all(isinstance(item, tuple) and len(item) > 2 for item in items):  # the usual case
        return [as_span(item, len(text)) for item in items]
    if all(isinstance(item, Mapping) and {"entity", "index"} <= item.keys() for item in items):
        return _joined_tokens(items, text)
    placed: list[Span] = []
    quoted: list[tuple[str, str, Any]] = []
    for item in items:
        start, end, label, confidence, value = _fields(item)
        if start is None and end is None and isinstance(value, str) and isinstance(label, str):
            quoted.append((value, label, confidence))
        else:
            placed.append(as_span((start, end, label, confidence), len(text)))
    return placed + _occurrences(quoted, text) if quoted else placed


def _items(result: Any) -> Iterable[Any]:
    if hasattr(result, "ents"):  # spaCy's Doc
        return result.ents  # type: ignore[no-any-return]
    if isinstance(result, Mapping):
        for key in LIST_KEYS:
            if key in result:
                return _items(result[key])
        if not all(isinstance(values, list | tuple | set) for values in result.values()):
            raise ValueError("a dict for a text must give a list of the words found for each label")
        return [(value, label) for label, values in result.items() for value in values]
    if isinstance(result, str) or not isinstance(result, Iterable):
        raise ValueError("detect(texts) must return one list of spans for each text")
    return result


def _fields(item: Any) -> tuple[Any, Any, Any, Any, Any]:
    """Start, end, label, confidence and the words found. Any of them may be None."""
    match item:
        case (str(value), str(label)):
            return None, None, label, None, value
        case (start, end, label):
            return start, end, label, None, None
        case (start, end, label, confidence):
            return start, end, label, confidence, None
    if hasattr(item, "start_char"):  # spaCy's Span, whose `start` counts tokens
        return item.start_char, item.end_char, getattr(item, "label_", None), None, None

    def first(*keys: str) -> Any:
        found = (item.get(k) if hasattr(item, "get") else getattr(item, k, None) for k in keys)
        return next((value for value in found if value is not None), None)

    value = first(*VALUE_KEYS)
    if isinstance(value, str) and first("entity_group"):
        value = WORD_PIECE.sub("", value)
    return first("start"), first("end"), first(*LABEL_KEYS), first("confidence", "score"), value


def _joined_tokens(tokens: list[Mapping[str, Any]], text: str) -> list[Span]:
    """A transformers pipeline without aggregation gives a dict for each token that is not O."""
    if any(token.get("start") is None for token in tokens):
        raise ValueError(
            'its tokenizer gives no offsets, so give the pipeline aggregation_strategy="simple"'
        )
    names = [token["entity"] for token in tokens]
    own_names = {name: name for tag in names for name in (tag, tag[2:])}
    tagged = []
    following = None
    for token, tag in zip(tokens, read_tags(names, own_names), strict=True):
        start, end = int(token["start"]), int(token["end"])
        if following not in (None, token["index"]):
            tagged.append(((start + 1, start + 1), None, 0.0))  # for the O tokens left out
        tagged.append(((start, end), tag, float(token.get("score", 1))))
        following = token["index"] + 1
    return [as_span(span, len(text)) for span in decode(text, tagged)]


def _occurrences(quoted: list[tuple[str, str, Any]], text: str) -> list[Span]:
    """Every place where the quoted words stand, whatever their width, case and spaces.

    Longer values claim their places first. One that the text does not hold gives no span.
    """
    folded = fold(text)
    taken = bytearray(len(folded.text))
    spans = []
    for value, label, confidence in sorted(quoted, key=lambda item: (-len(item[0]), *item[:2])):
        for start, end in _places(value, folded.text):
            if not all(taken[start:end]):  # a partial overlap stays, so that masking hides both
                taken[start:end] = b"\1" * (end - start)
                spans.append(as_span((*folded.original(start, end), label, confidence), len(text)))
    return spans


def _places(value: str, text: str) -> Iterator[tuple[int, int]]:
    """A match inside a longer Latin word or number counts only if there is no other."""
    characters = "".join(fold(value).text.split())
    if not characters:
        return
    pattern = re.compile(r"\s*".join(map(re.escape, characters)), re.IGNORECASE)
    places = [match.span() for match in pattern.finditer(text)]
    whole = [
        place for place in places if not any(at and WITHIN_WORD.match(text, at - 1) for at in place)
    ]
    yield from whole or places
