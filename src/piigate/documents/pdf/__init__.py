"""PDF. Each page is rebuilt from its picture with boxes burnt in, under a masked text layer.

No object of the input is copied, so nothing can be left under a box or in the file's other parts.
"""

from collections.abc import Iterator

from piigate.documents.formats import Job
from piigate.documents.pdf import dropped
from piigate.documents.pdf.cells import PageText
from piigate.documents.pdf.output import Output
from piigate.documents.pdf.reading import Pdf, opened
from piigate.documents.rows import Row
from piigate.errors import InputError


def rewrite(job: Job) -> Iterator[Row]:
    with opened(job.path) as pdf:
        if job.output is None:
            yield from job.process(dropped.rows(pdf))
        job.notices.update(dropped.notices(pdf))
        output = Output(job.output) if job.output else None
        for row in job.process(_rows(pdf, job)):
            if output and isinstance(row.source, PageText):
                page = row.source.page
                output.add(page, pdf.picture(page, job.notices), row.source.redaction())
            yield row
        if output:
            output.finish()


def _rows(pdf: Pdf, job: Job) -> Iterator[Row]:
    """A page's last row carries the page, which can be written once that row is processed."""
    has_text = False
    before = None
    for page in pdf.pages():
        if page.is_unreadable and job.output is None:
            raise InputError(
                f"page {page.number} is a scan or has text that cannot be read, so it cannot be "
                "checked"
            )
        has_text = has_text or bool(page.glyphs)
        text = PageText(page, before)
        if before:
            yield from before.rows(person=job.path.stem)
        before = text
    if before:
        yield from before.rows(person=job.path.stem)
    if not has_text:
        raise InputError(
            "it has no text that can be read. If it is a scan, run OCR on it and mask the result."
        )
