"""XLSX. The output is built anew from an allow-list, so nothing unknown passes through."""

from collections.abc import Iterator

from piigate.documents.formats import Job
from piigate.documents.rows import Process as Process
from piigate.documents.rows import Row
from piigate.documents.workbook import dropped
from piigate.documents.workbook.output import Output
from piigate.documents.workbook.package import opened
from piigate.documents.workbook.workbook import Workbook


def rewrite(job: Job) -> Iterator[Row]:
    with opened(job.path) as package:
        workbook = Workbook(package, job.notices)
        if job.output is None:
            yield from workbook.process(job.process, None)
            yield from job.process(dropped.rows(package))
            return
        output = Output(job.output)
        with output.archive:
            yield from workbook.process(job.process, output)
