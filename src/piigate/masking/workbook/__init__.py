"""XLSX. The output is built anew from an allow-list, so nothing unknown passes through."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO

from piigate.masking.rows import Process, Row
from piigate.masking.workbook import dropped
from piigate.masking.workbook.output import Output
from piigate.masking.workbook.package import opened
from piigate.masking.workbook.workbook import Workbook


def process_workbook(
    path: Path, process: Process, file: IO[bytes] | None, notices: set[str]
) -> Iterator[Row]:
    """With no file to write, the text of the parts that would be dropped is processed too."""
    with opened(path) as package:
        workbook = Workbook(package, notices)
        if file is None:
            yield from workbook.process(process, None)
            yield from process(dropped.rows(package))
            return
        output = Output(file)
        with output.archive:
            yield from workbook.process(process, output)
