"""Find spans in JSON Lines records with `text` and, optionally, `id` and `caption`.

Writes one line for each record, in order, with its id (else its line number) and spans.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from piigate import progress
from piigate.cli import options
from piigate.detection import batched, load_detector
from piigate.errors import InputError
from piigate.gold import jsonl


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", type=Path, help="a JSON Lines file, or - for standard input")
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
    for line, record in jsonl.read_records(path, encoding):
        try:
            name = jsonl.name_field(record, "id")
            yield str(line) if name is None else name, *jsonl.text_fields(record)
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
