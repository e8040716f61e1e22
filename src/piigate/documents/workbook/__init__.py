"""XLSX. The output is built anew from an allow-list, so nothing unknown passes through."""

from collections.abc import Iterator

from piigate.documents.formats import Job
from piigate.documents.packaging.dropped import dropped_rows
from piigate.documents.packaging.output import Output
from piigate.documents.packaging.package import Application, opened
from piigate.documents.rows import Row
from piigate.documents.workbook.workbook import Workbook

_EXCEL = Application("Excel", ".xlsx", ".xls")


def rewrite(job: Job) -> Iterator[Row]:
    with opened(job.path, _EXCEL) as package:
        workbook = Workbook(package, job.notices, job.dropped_columns)
        if job.output is None:
            yield from workbook.process(job.process, None)
            if job.is_check:
                yield from job.process(dropped_rows(package, workbook.dropped_texts()))
            return
        output = Output(job.output, "spreadsheetml", "sheet.main")
        with output.archive:
            yield from workbook.process(job.process, output)
