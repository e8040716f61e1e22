"""DOCX. The output is built anew from an allow-list, so nothing unknown passes through."""

from collections.abc import Iterator

from piigate.documents.formats import Job
from piigate.documents.packaging.dropped import dropped_rows
from piigate.documents.packaging.output import Output
from piigate.documents.packaging.package import Application, opened
from piigate.documents.rows import Row
from piigate.documents.word.document import WordDocument

_WORD = Application("Word", ".docx", ".doc")


def rewrite(job: Job) -> Iterator[Row]:
    with opened(job.path, _WORD) as package:
        document = WordDocument(package)
        yield from job.process([document.row(person=job.path.stem)])
        if job.is_check:
            yield from job.process(dropped_rows(package, document.dropped_texts()))
        if job.output is None:
            return
        output = Output(job.output, "wordprocessingml", "document.main")
        with output.archive:
            document.write(output)
        job.notices.update(document.notices())
