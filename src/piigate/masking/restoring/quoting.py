"""Tags in JSON, which must stay valid and still come back as it was written."""

import re
from collections.abc import Iterator, Sequence

from piigate.documents.json.embedded import keeping_json_valid
from piigate.spans import Span
from piigate.text.edits import Edit

_QUOTE = re.compile(r'\\*"')


def fitted_to_json(text: str, spans: Sequence[Span]) -> Iterator[tuple[Span, str]]:
    """Each span, widened to whole escapes and numbers, and the quotation mark that its tag needs.

    That is empty unless the span is a bare number. In JSON within a JSON string, it is escaped.
    """
    edits = keeping_json_valid(text, [Edit(span.start, span.end, "") for span in spans])
    number_start = None  # while within a number that holds several spans
    for span, edit in zip(spans, edits, strict=True):
        marks = edit.text.count('"')
        if number_start is None and marks == 1:
            number_start = edit.start
        elif number_start is None or marks:
            start = edit.start if number_start is None else number_start
            quote = _QUOTE.search(edit.text)
            yield Span(start, edit.end, span.label), quote[0] if quote else ""
            number_start = None
