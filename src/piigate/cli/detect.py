"""Find spans in JSON Lines records with `text` and, optionally, `id` and `caption`.

A file in any other gold format gives its texts, so that `score` can join the output to it.
Writes one line for each record, in order, with its id (else its line number) and spans.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from piigate import progress
from piigate.cli import options
from piigate.detection import batched, load_detector
from piigate.errors import InputError
from piigate.gold import jsonl, read_gold
from piigate.gold.dialects import as_our_record
from piigate.gold.formats import JSON_LINES, format_of
from piigate.gold.view import TEXT_ONLY


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "input", type=Path, help="JSON Lines or other gold, or - for standard input"
    )
    parser.add_argument("-o", "--output", type=Path, help="default: standard output")
    options.add_detector(parser)
    options.add_encoding(parser)


def run(args: argparse.Namespace) -> None:
    with (
        options.open_output(args.output, args.input) as output,
        progress.bar("detect", None) as advance,
    ):
        detector = load_detector(args.detector)
        for batch in batched(_inputs(args.input, args.encoding), lambda item: len(item[1])):
            ids, texts, captions = zip(*batch, strict=True)
            output.writelines(
                jsonl.dump_line({"id": name, "spans": [jsonl.span_record(s) for s in spans]})
                for name, spans in zip(ids, detector(texts, captions), strict=True)
            )
            advance(sum(map(len, texts)))


def _inputs(path: Path, encoding: str | None) -> Iterator[tuple[str | int, str, str]]:
    view = replace(TEXT_ONLY, encoding=encoding)
    if path.is_dir() or format_of(path, encoding) is not JSON_LINES:
        yield from ((d.id, d.text, d.caption) for d in read_gold(path, labels=(), view=view))
        return
    for line, record in jsonl.read_records(path, encoding):  # whose ids may repeat
        try:
            if not record.keys() & {"text", "source_text"}:
                record = as_our_record(record, view) or record
            name = jsonl.name_field(record, "id")
            yield str(line) if name is None else name, *jsonl.text_fields(record)
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
